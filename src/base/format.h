/* Formatting without stdio, which would bring the locale, and imports in WebAssembly. stb_sprintf has neither, but
 * makes the gzipped module 4 kB larger than this does. */
#ifndef CHI_BASE_FORMAT_H
#define CHI_BASE_FORMAT_H

#include <stdarg.h>
#include <stddef.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

/* As snprintf, for %s %.*s %c %d %u %zu %llu %x %g and %%, with an optional zero-padded width on
 * whole numbers. Text that does not fit is cut between characters. Returns the length written. */
size_t chi_format(char *text, size_t capacity, const char *format, ...) PRINTF_LIKE(3, 4);
size_t chi_format_list(char *text, size_t capacity, const char *format, va_list arguments);

#endif
