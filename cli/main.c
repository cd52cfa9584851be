#include "command.h"
#include "help.h"
#include "message.h"
#include "options.h"
#include "system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const command *const COMMANDS[] = {
#define COMMAND(name) &cli_##name##_command,
#include "commands/commands.def"
#undef COMMAND
    NULL};

static bool asks_for_help(const char *word) { return !strcmp(word, "--help") || !strcmp(word, "-h"); }

static int run_command(const command *chosen, int count, char *const *words) {
    for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
        if (asks_for_help(words[i])) {
            cli_print_help(stdout, chosen);
            return EXIT_OK;
        }
    }
    void *arguments = malloc(chosen->arguments_size);
    if (!arguments) {
        return cli_refuse("out of memory");
    }
    int status = cli_parse_options(chosen, count, words, arguments) ? chosen->run(arguments) : EXIT_USAGE;
    free(arguments);
    if (status == EXIT_USAGE) {
        cli_print_usage(stderr, chosen);
        fprintf(stderr, "See chicane %s --help.\n", chosen->name);
    }
    return status;
}

static int run(int count, char *const *words) {
    if (count < 1) {
        cli_print_overview(stderr, COMMANDS);
        return EXIT_USAGE;
    }
    for (const command *const *each = COMMANDS; *each; each++) {
        if (!strcmp(words[0], (*each)->name)) {
            return run_command(*each, count, words);
        }
    }
    if (asks_for_help(words[0]) || !strcmp(words[0], "help")) {
        cli_print_overview(stdout, COMMANDS);
    } else if (!strcmp(words[0], "--version")) {
        printf("chicane %s\nphysics %s\n", chi_version(), chi_physics_version());
    } else if (!strcmp(words[0], "--manual")) {
        cli_print_manual(stdout, COMMANDS);
    } else {
        cli_say("there is no command \"%s\"; see chicane --help", words[0]);
        return EXIT_USAGE;
    }
    return EXIT_OK;
}

int main(int count, char **words) {
    cli_start_process();
    int status = run(count - 1, words + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return cli_refuse("cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
