/* What the host makes of its guests' messages. */
#ifndef CHI_CLI_SERVER_INBOUND_H
#define CHI_CLI_SERVER_INBOUND_H

#include "server/host_state.h"

/* Seats the guest, notes its inputs or checks its hash. A message that breaks the protocol gets it refused. */
void cli_host_receive(host *self, guest *visitor, const uint8_t *bytes, size_t size, double now);

#endif
