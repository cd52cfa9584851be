/* --help and the manual page, both made from the commands' tables. */
#ifndef CHI_CLI_HELP_H
#define CHI_CLI_HELP_H

#include "command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void cli_print_overview(FILE *stream, const command *const *commands);
void cli_print_manual(FILE *stream, const command *const *commands);

void cli_print_usage(FILE *stream, const command *owner);
void cli_print_help(FILE *stream, const command *owner);

#endif
