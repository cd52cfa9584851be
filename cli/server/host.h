/* Hosts one race, with no sockets and no clock of its own: the caller carries messages and says what time it is, in
 * seconds on a clock that never goes back. */
#ifndef CHI_CLI_SERVER_HOST_H
#define CHI_CLI_SERVER_HOST_H

#include "server/host_state.h"

/* What the definition points to must outlive the host. NULL on failure; `error` is not NULL. */
host *cli_host_create(const host_def *def, const chi_allocator *allocator, chi_error *error);
void cli_host_destroy(host *self);

/* Simulates the frames that are due, and turns away guests that are silent or too far behind. */
chi_status cli_host_tick(host *self, double now, chi_error *error);
double cli_host_next_tick(const host *self, double now);

/* Ends the race at this frame, and gives the guests `linger` seconds at most to leave. */
void cli_host_end(host *self, double now, double linger);
bool cli_host_is_done(const host *self, double now);

#endif
