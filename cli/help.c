#include "help.h"

#include "chicane/base.h"
#include "options.h"

#include <string.h>

enum { LINE_WIDTH = 100, HELP_COLUMN = 28 };

static const char ABOUT[] = "a deterministic rigid-body runtime for multiplayer racing";
static const char CONVENTIONS[] =
    "Exit status 0 is success, 1 a refusal or a failed check, and 2 wrong usage. "
    "Messages and progress go to standard error. Output files appear whole or not at all.";

typedef struct phrase {
    char text[256];
} phrase;

/* As in "-o, --output FILE". */
static phrase heading_of(const option_def *entry) {
    phrase heading;
    const char short_form[] = {entry->letter ? '-' : '\0', entry->letter, ',', ' ', '\0'};
    bool has_value = entry->value && !is_positional(entry);
    snprintf(heading.text, sizeof heading.text, "%s%s%s%s", short_form, entry->name, has_value ? " " : "",
             has_value ? entry->value : "");
    return heading;
}

/* What follows the command's name: its positional words and required options. */
static phrase synopsis_of(const command *owner) {
    phrase synopsis = {""};
    for (size_t i = 0; i < owner->option_count; i++) {
        const option_def *entry = &owner->options[i];
        size_t used = strlen(synopsis.text);
        char *end = synopsis.text + used;
        if (is_positional(entry)) {
            snprintf(end, sizeof synopsis.text - used, entry->required ? "%s%s " : "[%s%s] ", entry->name,
                     entry->type == OPTION_TEXTS ? "..." : "");
        } else if (entry->required) {
            snprintf(end, sizeof synopsis.text - used, "%s %s ", entry->name, entry->value);
        }
    }
    return synopsis;
}

/* The cursor is already at `indent`. */
static void print_wrapped(FILE *stream, const char *text, int indent) {
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        }
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') {
            column = fprintf(stream, "\n%*s", indent, "") - 1;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

void cli_print_overview(FILE *stream, const command *const *commands) {
    fprintf(stream, "Chicane is %s.\n\nusage: chicane COMMAND [OPTION...]\n\n", ABOUT);
    for (; *commands; commands++) {
        fprintf(stream, "  %-14s %s\n", (*commands)->name, (*commands)->summary);
    }
    fputs("\n  COMMAND --help describe a command\n"
          "  --version      print the release and the physics version\n"
          "  --manual       print the manual page, for man -l -\n\n",
          stream);
    print_wrapped(stream, CONVENTIONS, 0);
}

void cli_print_usage(FILE *stream, const command *owner) {
    fprintf(stream, "usage: chicane %s %s[OPTION...]\n", owner->name, synopsis_of(owner).text);
}

void cli_print_help(FILE *stream, const command *owner) {
    cli_print_usage(stream, owner);
    fputc('\n', stream);
    print_wrapped(stream, owner->description ? owner->description : owner->summary, 0);
    fputc('\n', stream);
    for (size_t i = 0; i < owner->option_count; i++) {
        int column = fprintf(stream, "  %s", heading_of(&owner->options[i]).text);
        if (column + 2 > HELP_COLUMN) {
            fputc('\n', stream);
            column = 0;
        }
        fprintf(stream, "%*s", HELP_COLUMN - column, "");
        print_wrapped(stream, owner->options[i].help, HELP_COLUMN);
    }
}

/* One line of roff: a request, then text that stays text. */
static void print_roff(FILE *stream, const char *request, const char *text) {
    fprintf(stream, "%s\\&", request);
    for (; *text; text++) {
        if (*text == '-') {
            fputs("\\-", stream);
        } else if (*text == '\\') {
            fputs("\\e", stream);
        } else if (*text == '\n') {
            fputs("\n.br\n\\&", stream);
        } else {
            fputc(*text, stream);
        }
    }
    fputc('\n', stream);
}

void cli_print_manual(FILE *stream, const command *const *commands) {
    fprintf(stream, ".TH CHICANE 1 \"\" \"Chicane %s\"\n.SH NAME\nchicane \\- %s\n.SH SYNOPSIS\n", chi_version(),
            ABOUT);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, ".B chicane %s\n", (*each)->name);
        print_roff(stream, "", synopsis_of(*each).text);
        fputs("[OPTION...]\n.br\n", stream);
    }
    print_roff(stream, ".B ", "chicane --help | --version | --manual");
    print_roff(stream, ".SH DESCRIPTION\n", CONVENTIONS);
    fputs(".SH COMMANDS\n", stream);
    for (; *commands; commands++) {
        const command *owner = *commands;
        print_roff(stream, ".SS ", owner->name);
        print_roff(stream, "", owner->description ? owner->description : owner->summary);
        for (size_t i = 0; i < owner->option_count; i++) {
            print_roff(stream, ".TP\n.B ", heading_of(&owner->options[i]).text);
            print_roff(stream, "", owner->options[i].help);
        }
    }
}
