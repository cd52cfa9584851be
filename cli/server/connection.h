/* What the files that use libwebsockets share. */
#ifndef CHI_CLI_SERVER_CONNECTION_H
#define CHI_CLI_SERVER_CONNECTION_H

#include "server/server.h"
#include "system.h"

#include <libwebsockets.h>

struct server {
    const server_arguments *arguments;
    const site *pages;
    host *race;
    struct lws_context *context;
    lws_sorted_usec_list_t alarm;
    char address[320];
    struct lws **sockets; /* one for each of the host's guests */
    uint8_t *buffer;      /* for what is being written, after LWS_PRE bytes that the library fills */
};

/* The state of one HTTP response. */
typedef struct download {
    const uint8_t *bytes;
    size_t left;
} download;

/* The state of one WebSocket. */
typedef struct socket_state {
    guest *visitor;
    uint8_t message[MAX_REQUEST_BYTES + 1]; /* one more, so that the host sees a message that is too large */
    size_t size;
    bool closing;
} socket_state;

enum { HTTP_CHUNK_BYTES = 65536 };

#define SUBPROTOCOL "chicane"

lws_callback_function cli_on_http;
lws_callback_function cli_on_websocket;

/* Asks to write to each guest that is owed a message. */
void cli_wake_guests(server *self);

static inline server *server_of(struct lws *socket) { return lws_context_user(lws_get_context(socket)); }
static inline double seconds_now(void) { return 1e-6 * cli_now_us(); }

#endif
