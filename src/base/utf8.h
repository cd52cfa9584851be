/* UTF-8 (RFC 3629), for the library and the program alike. */
#ifndef CHI_BASE_UTF8_H
#define CHI_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct utf8_character {
    uint32_t code;
    uint32_t size; /* in bytes; 0 if it is cut, overlong, a surrogate or out of range */
} utf8_character;

/* The character at `text`, of which at least one byte is `available`. */
utf8_character chi_utf8_decode(const char *text, size_t available);

/* Writes up to 4 bytes, and returns how many. */
size_t chi_utf8_encode(uint32_t code, char *text);

bool chi_is_utf8(const char *text);

/* How many bytes come before the first malformed or control character. */
size_t chi_printable_span(const char *text, size_t size);

static inline bool is_continuation_byte(char byte) { return ((uint8_t)byte & 0xc0U) == 0x80; }

/* C0, delete and C1: what a terminal may obey. */
static inline bool is_control_code(uint32_t code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

static inline bool is_high_surrogate(uint32_t code) { return code >= 0xd800 && code < 0xdc00; }
static inline bool is_low_surrogate(uint32_t code) { return code >= 0xdc00 && code < 0xe000; }
static inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

#endif
