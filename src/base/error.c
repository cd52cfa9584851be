#include "base/error.h"

#include "base/utf8.h"

/* Messages quote names from strangers' files, and end up in terminals and JSON. */
static void mask_unprintable(char *text, size_t size) {
    for (size_t at = 0; (at += chi_printable_span(text + at, size - at)) < size;) {
        text[at] = '?';
    }
}

void chi_set_error(chi_error *error, chi_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    /* Written aside first, so that an argument may be the error's own message. */
    chi_error result = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    size_t length = chi_format_list(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    mask_unprintable(result.message, length);
    *error = result;
}
