/* Writes the next message that a guest is owed, at the moment when it can be sent. */
#ifndef CHI_CLI_SERVER_OUTBOUND_H
#define CHI_CLI_SERVER_OUTBOUND_H

#include "base/bytes.h"
#include "server/host_state.h"

bool cli_host_has_message(const host *self, const guest *visitor);

/* Only if it has one. The bytes are the host's, until it is next called. A refusal is a guest's last message. */
byte_writer cli_host_take_message(host *self, guest *visitor, double now);

#endif
