#include "support/dice.h"
#include "support/expect.h"

#include <limits.h>
#include <stdio.h>

#define expect_as_printf(...)                                                                                          \
    do {                                                                                                               \
        char ours[128];                                                                                                \
        char theirs[128];                                                                                              \
        size_t length = chi_format(ours, sizeof ours, __VA_ARGS__);                                                    \
        int their_length = snprintf(theirs, sizeof theirs, __VA_ARGS__);                                               \
        assert_string_equal(ours, theirs);                                                                             \
        assert_int_equal(length, their_length);                                                                        \
    } while (0)

TEST(whole_numbers_and_text_match_printf) {
    expect_as_printf("%d %d %d %u", 0, INT_MIN, INT_MAX, UINT_MAX);
    expect_as_printf("%zu %llu %lld %lu", SIZE_MAX, ULLONG_MAX, LLONG_MIN, 7UL);
    expect_as_printf("%02x %08x %04d %04d %02u", 10U, 0xbeefU, 42, -42, 12345U);
    expect_as_printf("%s|%.*s|%.*s|%c|100%%", "text", 3, "abcdef", 9, "ab", 'z');
}

TEST(reals_match_printf) {
    const double plain[] = {0,   1,        -9.81,      0.002, 5e-5,   1e-4,     100000,    999999,
                            1e6, 999999.7, 0.99999996, 1e308, 5e-324, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        expect_as_printf("%g", plain[i]);
    }
    dice random = {1};
    for (int i = 0; i < 20000; i++) {
        double value = i % 2 ? roll_scale(&random, 1e-8, 1e8) : -roll_scale(&random, 1e-300, 1e300);
        expect_as_printf("%g", value);
    }
}

TEST(text_is_cut_between_characters) {
    const size_t kept[] = {0, 0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10};
    for (size_t capacity = 0; capacity < COUNT_OF(kept); capacity++) {
        char text[16];
        memset(text, '#', sizeof text);
        assert_int_equal(chi_format(text, capacity, "%s", "a\u00e9\u20ac\U0001f3c1"), kept[capacity]);
        assert_int_equal(text[capacity], '#');
        assert_true(capacity == 0 || text[kept[capacity]] == '\0');
    }
}

TEST(a_message_cannot_drive_a_terminal) {
    chi_error error;
    chi_set_error(&error, CHI_ERROR_FORMAT, "%s", "\x1b[2J\n\xff \xc2\x9b \xed\xa0\x80 caf\u00e9 \xe2\x82");
    assert_string_equal(error.message, "?[2J?? ?? ??? caf\u00e9 ??");
}

TEST(a_message_can_quote_itself) {
    chi_error error;
    chi_set_error(&error, CHI_ERROR_LIMIT, "too long");
    chi_set_error(&error, error.status, "line %d: %s", 3, error.message);
    expect_refusal(&error, CHI_ERROR_LIMIT, "line 3: too long");
    assert_int_equal(chi_out_of_memory(NULL), CHI_ERROR_MEMORY);
}

RUN_TESTS(cmocka_unit_test(whole_numbers_and_text_match_printf), cmocka_unit_test(reals_match_printf),
          cmocka_unit_test(text_is_cut_between_characters), cmocka_unit_test(a_message_cannot_drive_a_terminal),
          cmocka_unit_test(a_message_can_quote_itself))
