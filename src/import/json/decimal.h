/* Decimal numbers, exactly and without the C library, whose conversions follow the locale. */
#ifndef CHI_IMPORT_JSON_DECIMAL_H
#define CHI_IMPORT_JSON_DECIMAL_H

#include "chicane/base.h"

enum { DECIMAL_CAPACITY = 32 };

/* Reads [sign] digits [. digits] [e [sign] digits] from the start of `text`, to the nearest double; digits may be
 * missing on one side of the point. Returns the bytes used: 0 if there is no number, or one too large for a double. */
size_t chi_decimal_parse(const char *text, size_t length, double *number);

/* Writes the finite `number` with no more digits than it needs to read back, and a terminator. Returns the length. */
size_t chi_decimal_print(double number, char text[DECIMAL_CAPACITY]);

#endif
