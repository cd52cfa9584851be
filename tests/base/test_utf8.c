#include "base/utf8.h"
#include "support/expect.h"

TEST(every_character_comes_back_and_no_surrogate_does) {
    for (uint32_t code = 0; code <= 0x10ffff; code++) {
        char text[4];
        size_t size = chi_utf8_encode(code, text);
        utf8_character found = chi_utf8_decode(text, size);
        bool surrogate = code >= 0xd800 && code <= 0xdfff;
        assert_int_equal(found.size, surrogate ? 0 : size);
        assert_int_equal(found.code, surrogate ? 0 : code);
        assert_true(size == 1 || chi_utf8_decode(text, size - 1).size == 0);
    }
}

TEST(malformed_text_is_told_apart) {
    const char *malformed[] = {"\x80",  "\xc0\x80", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80",
                               "\xc3(", "\xff"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        assert_false(chi_is_utf8(malformed[i]));
    }
    assert_true(chi_is_utf8("caf\u00e9\n"));
    assert_int_equal(chi_printable_span("caf\u00e9\xc2\x9b", 7), 5);
}

RUN_TESTS(cmocka_unit_test(every_character_comes_back_and_no_surrogate_does),
          cmocka_unit_test(malformed_text_is_told_apart))
