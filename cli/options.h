#ifndef CHI_CLI_OPTIONS_H
#define CHI_CLI_OPTIONS_H

#include "command.h"

static inline bool is_positional(const option *entry) { return entry->name[0] != '-'; }

/* Fills `arguments` from the words after the command's name. On wrong usage it says why and returns false. */
bool cli_parse_options(const command *owner, int count, char *const *words, void *arguments);

#endif
