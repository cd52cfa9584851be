/* The files that this process has read, so that no output takes the place of one. For the main thread only. */
#ifndef CHI_CLI_FILES_INPUTS_H
#define CHI_CLI_FILES_INPUTS_H

#include <stdbool.h>

/* False if memory runs out. */
bool cli_note_input(const char *path);

/* For an input that an output is meant to replace. */
void cli_forget_input(const char *path);

/* Under any of its names. */
bool cli_is_input(const char *path);

#endif
