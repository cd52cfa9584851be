/* UTF-8, and UTF-16 as Windows tools save it. */
#ifndef CHI_IMPORT_UNICODE_H
#define CHI_IMPORT_UNICODE_H

#include "base/memory.h"

/* The bytes of the character at `text`; 0 if it is cut, overlong, a surrogate or out of range. */
size_t chi_utf8_length(const char *text, size_t available);

/* Writes up to 4 bytes, and returns how many. */
size_t chi_utf8_encode(uint32_t code, char *text);

static inline bool is_high_surrogate(uint32_t unit) { return unit >> 10 == 0x36; }
static inline bool is_low_surrogate(uint32_t unit) { return unit >> 10 == 0x37; }
static inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

/* Drops a byte-order mark, and turns UTF-16 into UTF-8 in `memory`. Without a mark, UTF-16 is known by a zero byte in
 * its first character. Faults in it become invalid UTF-8. False if memory runs out. */
bool chi_text_to_utf8(const char **text, size_t *size, arena *memory);

/* The value of a hexadecimal digit, or -1. */
int chi_hex_digit(char letter);

#endif
