#include "import/json/encoding.h"

#include "base/utf8.h"

enum { BYTE_ORDER_MARK = 0xfeff, UNIT_BYTES = 2, MOST_UTF8_BYTES_A_UNIT = 3 };

#define NEVER_IN_UTF8 '\xff'

size_t chi_utf8_mark_size(const char *text, size_t size) {
    utf8_character first = size ? chi_utf8_decode(text, size) : (utf8_character){0};
    return first.code == BYTE_ORDER_MARK ? first.size : 0;
}

static uint32_t unit_at(const char *bytes, size_t index, bool big_endian) {
    const uint8_t *unit = (const uint8_t *)bytes + UNIT_BYTES * index;
    return (uint32_t)unit[!big_endian] << 8 | unit[big_endian];
}

static bool has_utf16_mark(const char *bytes, size_t size, bool big_endian) {
    return size >= UNIT_BYTES && unit_at(bytes, 0, big_endian) == BYTE_ORDER_MARK;
}

/* All that follows the mark. */
static size_t convert_utf16(const char *bytes, size_t size, bool big_endian, char *text) {
    size_t length = 0;
    for (size_t i = 1, count = size / UNIT_BYTES; i < count; i++) {
        uint32_t code = unit_at(bytes, i, big_endian);
        if (is_high_surrogate(code) && i + 1 < count && is_low_surrogate(unit_at(bytes, i + 1, big_endian))) {
            code = join_surrogates(code, unit_at(bytes, ++i, big_endian));
        }
        length += chi_utf8_encode(code, text + length);
    }
    if (size % UNIT_BYTES) {
        text[length++] = NEVER_IN_UTF8;
    }
    return length;
}

bool chi_text_to_utf8(const char **text, size_t *size, arena *memory) {
    bool big_endian = has_utf16_mark(*text, *size, true);
    if (!big_endian && !has_utf16_mark(*text, *size, false)) {
        size_t mark = chi_utf8_mark_size(*text, *size);
        *text += mark;
        *size -= mark;
        return true;
    }
    char *converted = ARENA_RESERVE(memory, char, *size / UNIT_BYTES * MOST_UTF8_BYTES_A_UNIT);
    if (!converted) {
        return false;
    }
    *size = convert_utf16(*text, *size, big_endian, converted);
    *text = converted;
    return true;
}
