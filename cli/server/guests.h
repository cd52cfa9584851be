/* Guests' comings and goings. */
#ifndef CHI_CLI_SERVER_GUESTS_H
#define CHI_CLI_SERVER_GUESTS_H

#include "base/error.h"
#include "server/host_state.h"

/* NULL if there is no room. The guest is valid until it leaves. */
guest *cli_host_enter(host *self, double now);
void cli_host_leave(host *self, guest *visitor);
void cli_host_refuse(host *self, guest *visitor, refusal_code code, const char *reason);

/* Refuses the guests that are silent or too far behind. */
void cli_host_refuse_laggards(host *self, double now);

/* Passes a line of news to the definition's `tell`, if it has one. */
void cli_host_tell(const host *self, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
