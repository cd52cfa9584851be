#include "import/unicode.h"

#include <string.h>

size_t chi_utf8_length(const char *text, size_t available) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        return 1;
    }
    size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || length > available) {
        return 0;
    }
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    bool valid = code >= least_code[length] && code <= 0x10ffff && !is_high_surrogate(code) && !is_low_surrogate(code);
    return valid ? length : 0;
}

size_t chi_utf8_encode(uint32_t code, char *text) {
    static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        text[i] = (char)(0x80 | (code & 0x3f));
    }
    text[0] = (char)(lead_bits[length] | code);
    return length;
}

static uint32_t utf16_unit(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static size_t convert_utf16(const uint8_t *bytes, size_t size, bool big_endian, char *text) {
    size_t length = 0;
    for (size_t at = utf16_unit(bytes, big_endian) == 0xfeff ? 2 : 0; at + 1 < size; at += 2) {
        uint32_t code = utf16_unit(bytes + at, big_endian);
        if (is_high_surrogate(code) && at + 3 < size && is_low_surrogate(utf16_unit(bytes + at + 2, big_endian))) {
            at += 2;
            code = join_surrogates(code, utf16_unit(bytes + at, big_endian));
        }
        length += chi_utf8_encode(code, text + length);
    }
    if (size % 2) {
        text[length++] = '\xff';
    }
    return length;
}

bool chi_text_to_utf8(const char **text, size_t *size, arena *memory) {
    const uint8_t *bytes = (const uint8_t *)*text;
    if (*size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        *text += 3;
        *size -= 3;
        return true;
    }
    bool big_endian = *size >= 2 && (!bytes[0] || utf16_unit(bytes, true) == 0xfeff);
    bool little_endian = *size >= 2 && (!bytes[1] || utf16_unit(bytes, false) == 0xfeff);
    if (big_endian == little_endian) {
        return true;
    }
    char *converted = ARENA_RESERVE(memory, char, *size / 2 * 3 + 1);
    if (!converted) {
        return false;
    }
    *size = convert_utf16(bytes, *size, big_endian, converted);
    *text = converted;
    return true;
}

int chi_hex_digit(char letter) {
    if (letter >= '0' && letter <= '9') {
        return letter - '0';
    }
    int small = letter | 0x20;
    return small >= 'a' && small <= 'f' ? small - 'a' + 10 : -1;
}
