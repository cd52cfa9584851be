#include "message.h"

#include "base/utf8.h"
#include "command.h"
#include "system.h"

#include <string.h>

static const double PROGRESS_DELAY_US = 300e3, PROGRESS_INTERVAL_US = 100e3;

void cli_print_plain(FILE *stream, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        utf8_character next = chi_utf8_decode(text, (size_t)(end - text));
        bool control = next.size && is_control_code(next.code);
        size_t size = next.size ? next.size : 1; /* a file's name may be in the terminal's own encoding */
        fwrite(control ? "?" : text, 1, control ? 1 : size, stream);
        text += size;
    }
}

static void say_list(const char *format, va_list arguments) {
    char line[8192];
    vsnprintf(line, sizeof line, format, arguments);
    fputs("chicane: ", stderr);
    cli_print_plain(stderr, line);
    fputc('\n', stderr);
}

void cli_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

int cli_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    return EXIT_REFUSED;
}

int cli_refuse_file(const char *path, const chi_error *error) { return cli_refuse("%s: %s", path, error->message); }

static const char FULL_BAR[] = "##############################";
enum { BAR_WIDTH = sizeof FULL_BAR - 1 };

progress cli_progress_begin(const char *label) {
    return (progress){.label = label, .due_us = cli_now_us() + PROGRESS_DELAY_US, .enabled = cli_is_terminal(stderr)};
}

void cli_progress_update(progress *display, uint64_t done, uint64_t total) {
    if (!display->enabled || total == 0 || cli_now_us() < display->due_us) {
        return;
    }
    display->due_us = cli_now_us() + PROGRESS_INTERVAL_US;
    display->shown = true;
    double share = done < total ? (double)done / (double)total : 1;
    int filled = (int)(share * BAR_WIDTH);
    fprintf(stderr, "\r%s [%.*s%*s] %3.0f%%", display->label, filled, FULL_BAR, BAR_WIDTH - filled, "", 100 * share);
    fflush(stderr);
}

void cli_progress_end(progress *display) {
    if (display->shown) {
        fprintf(stderr, "\r%*s\r", (int)(strlen(display->label) + strlen(" [] 100%")) + BAR_WIDTH, "");
        fflush(stderr);
        display->shown = false;
    }
}
