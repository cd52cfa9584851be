#include "base/bytes.h"
#include "base/hash.h"
#include "support/dice.h"
#include "support/expect.h"

TEST(values_are_stored_lowest_byte_first) {
    const uint8_t expected[] = {1, 2, 3, 4, 5, 6, 7, 0, 0, 0x80, 0x3f, 0, 0, 0, 0, 0, 0, 0, 0xc0, 0xac, 2};
    uint8_t bytes[sizeof expected];
    byte_writer writer = writer_over(bytes, sizeof bytes);
    write_u8(&writer, 1);
    write_u16(&writer, 0x0302);
    write_u32(&writer, 0x07060504);
    write_float(&writer, 1);
    write_double(&writer, -2);
    chi_write_varint(&writer, 300);
    assert_false(writer.failed);
    assert_memory_equal(bytes, expected, sizeof expected);

    byte_reader reader = reader_over(expected, sizeof expected);
    assert_int_equal(read_u8(&reader), 1);
    assert_int_equal(read_u16(&reader), 0x0302);
    assert_int_equal(read_u32(&reader), 0x07060504);
    assert_true(read_float(&reader) == 1 && read_double(&reader) == -2);
    assert_int_equal(chi_read_varint(&reader), 300);
    assert_true(reader_finished(&reader));
}

TEST(failure_is_sticky) {
    uint8_t bytes[3] = {9, 9, 9};
    byte_writer writer = writer_over(bytes, sizeof bytes);
    write_u32(&writer, 0);
    write_u8(&writer, 0);
    assert_true(writer.failed && writer.size == 5 && bytes[0] == 9);
    assert_null(write_space(&writer, SIZE_MAX));
    assert_true(writer.size == SIZE_MAX);

    byte_reader reader = reader_over(bytes, sizeof bytes);
    assert_int_equal(read_u32(&reader), 0);
    assert_int_equal(read_u8(&reader), 0);
    assert_true(reader_left(&reader) == 0 && !reader_finished(&reader));
}

TEST(varints_come_back) {
    dice random = {2};
    for (unsigned i = 0; i < 6400; i++) {
        uint64_t value = i ? roll_bits(&random) >> (i % 64) : UINT64_C(1) << 63U;
        uint8_t bytes[20];
        byte_writer writer = writer_over(bytes, sizeof bytes);
        chi_write_varint(&writer, value);
        byte_reader reader = reader_over(bytes, writer.size);
        assert_true(chi_read_varint(&reader) == value);
        assert_true(reader_finished(&reader));
    }
}

TEST(cut_padded_and_overlong_varints_fail) {
    const byte_reader bad[] = {reader_over("\x80", 1), reader_over("\x81\x00", 2),
                               reader_over("\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02", 10)};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        byte_reader reader = bad[i];
        assert_int_equal(chi_read_varint(&reader), 0);
        assert_true(reader.failed);
    }
}

TEST(hashes_are_xxh3) {
    hasher stream;
    uint8_t digest[16];
    chi_hasher_start(&stream);
    chi_hasher_digest(&stream, digest);
    assert_memory_equal(digest, "\x99\xaa\x06\xd3\x01\x47\x98\xd8\x60\x01\xc3\x24\x46\x8d\x49\x7f", 16);
    assert_true(chi_hash("", 0) == UINT64_C(0x2d06800538d394c2));
}

TEST(a_hash_does_not_depend_on_where_it_is_cut) {
    dice random = {3};
    uint8_t bytes[3000];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)roll_bits(&random);
    }
    for (uint32_t size = 1; size < sizeof bytes; size++) {
        uint32_t cut = roll_below(&random, size);
        hasher stream;
        chi_hasher_start(&stream);
        chi_hasher_add(&stream, bytes, cut);
        chi_hasher_add(&stream, bytes + cut, size - cut);
        assert_true(chi_hasher_value(&stream) == chi_hash(bytes, size));
    }
}

RUN_TESTS(cmocka_unit_test(values_are_stored_lowest_byte_first), cmocka_unit_test(failure_is_sticky),
          cmocka_unit_test(varints_come_back), cmocka_unit_test(cut_padded_and_overlong_varints_fail),
          cmocka_unit_test(hashes_are_xxh3), cmocka_unit_test(a_hash_does_not_depend_on_where_it_is_cut))
