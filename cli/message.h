/* What the program tells a person, on standard error. */
#ifndef CHI_CLI_MESSAGE_H
#define CHI_CLI_MESSAGE_H

#include "base/error.h"

#include <stdio.h>

/* Writes text from a user or a file, with whatever a terminal would obey replaced by '?'. */
void cli_print_plain(FILE *stream, const char *text);

/* One line, after "chicane: ", as plain text. */
void cli_say(const char *format, ...) PRINTF_LIKE(1, 2);

/* As cli_say, and returns EXIT_REFUSED. */
int cli_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Says "PATH: message", and returns EXIT_REFUSED. */
int cli_refuse_file(const char *path, const chi_error *error);

/* One line that rewrites itself. It shows only on a terminal, and only for work that is slow. */
typedef struct progress {
    const char *label;
    double due_us;
    bool enabled, shown;
} progress;

progress cli_progress_begin(const char *label);
void cli_progress_update(progress *display, uint64_t done, uint64_t total);
void cli_progress_end(progress *display);

#endif
