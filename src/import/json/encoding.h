/* Text files as Windows tools save them. */
#ifndef CHI_IMPORT_JSON_ENCODING_H
#define CHI_IMPORT_JSON_ENCODING_H

#include "base/memory.h"

/* The size of the UTF-8 byte-order mark that `text` starts with, or 0. */
size_t chi_utf8_mark_size(const char *text, size_t size);

/* Drops a byte-order mark. If it is that of UTF-16, the text is converted, in `memory`. Text with no mark is UTF-8.
 * Nothing is checked or replaced: a fault in the UTF-16 stays a fault, for the parser to refuse with its place.
 * False if memory runs out. */
bool chi_text_to_utf8(const char **text, size_t *size, arena *memory);

#endif
