/* Removes half-written files when a signal ends the process. Windows cannot remove an open file, and WASI has no
 * signals, so there these calls do nothing. */
#ifndef CHI_CLI_FILES_LITTER_H
#define CHI_CLI_FILES_LITTER_H

/* `path` must last until it is taken off again. */
void cli_litter_add(const char *path);

/* Takes one that was never added too. */
void cli_litter_remove(const char *path);

#endif
