/* Threads for chi_workers. */
#ifndef CHI_CLI_POOL_H
#define CHI_CLI_POOL_H

#include "chicane/world.h"

enum { MOST_THREADS = 64 };

/* `threads` counts the caller, which works too. Where there are no threads, as in WebAssembly, the caller does
 * every task. The pool must outlive its worlds, which must not step at the same time. */
chi_status cli_pool_start(chi_workers *pool, uint32_t threads, chi_error *error);
/* Does nothing to a pool that is zeroed. */
void cli_pool_stop(chi_workers *pool);

#endif
