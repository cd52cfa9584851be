#include "base/utf8.h"

#include <string.h>

enum { LAST_CODE = 0x10ffff };

utf8_character chi_utf8_decode(const char *text, size_t available) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const utf8_character malformed = {0};
    uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80) {
        return (utf8_character){lead, 1};
    }
    uint32_t size = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || size > available) {
        return malformed;
    }
    uint32_t code = lead & (0x7fU >> size);
    for (uint32_t i = 1; i < size; i++) {
        if (!is_continuation_byte(text[i])) {
            return malformed;
        }
        code = code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    bool valid = code >= least_code[size] && code <= LAST_CODE && !is_high_surrogate(code) && !is_low_surrogate(code);
    return valid ? (utf8_character){code, size} : malformed;
}

size_t chi_utf8_encode(uint32_t code, char *text) {
    static const uint8_t lead_bits[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = 1U + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, code >>= 6) {
        text[i] = (char)(0x80 | (code & 0x3f));
    }
    text[0] = (char)(lead_bits[size] | code);
    return size;
}

bool chi_is_utf8(const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        utf8_character next = chi_utf8_decode(text, (size_t)(end - text));
        if (!next.size) {
            return false;
        }
        text += next.size;
    }
    return true;
}

size_t chi_printable_span(const char *text, size_t size) {
    size_t span = 0;
    while (span < size) {
        utf8_character next = chi_utf8_decode(text + span, size - span);
        if (!next.size || is_control_code(next.code)) {
            break;
        }
        span += next.size;
    }
    return span;
}
