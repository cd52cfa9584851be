#ifndef CHI_CLI_OPTIONS_H
#define CHI_CLI_OPTIONS_H

#include "command.h"

static inline bool is_positional(const option_def *entry) { return entry->name[0] != '-'; }

/* Fills `arguments` from `words`, of which the first is the command's name. On wrong usage it says why and returns
 * false. It uses getopt_long's state, so a process calls it once. */
bool cli_parse_options(const command *owner, int count, char *const *words, void *arguments);

#endif
