/* Carries messages between WebSockets and the host. */
#include "server/server.h"

#ifdef CHICANE_HAVE_WEBSOCKETS
#include "server/connection.h"
#include "server/guests.h"
#include "server/inbound.h"
#include "server/outbound.h"

#include <sys/socket.h>

/* The system would otherwise hold megabytes for a client that reads nothing, and hide that from the host. */
enum { SEND_BUFFER_BYTES = 32768 };

/* That a refused client has to take the reason. */
enum { PARTING_SECONDS = 2 };

enum { MOST_WRITES_IN_A_TURN = 16 };

static int enter(server *self, struct lws *socket, socket_state *state) {
    state->visitor = cli_host_enter(self->race, seconds_now());
    if (!state->visitor) {
        return -1;
    }
    self->sockets[state->visitor - self->race->guests] = socket;
    int size = SEND_BUFFER_BYTES;
    setsockopt(lws_get_socket_fd(socket), SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
    return 0;
}

static void leave(server *self, socket_state *state) {
    if (state && state->visitor) {
        self->sockets[state->visitor - self->race->guests] = NULL;
        cli_host_leave(self->race, state->visitor);
        state->visitor = NULL;
    }
}

static void wake(server *self, struct lws *socket) {
    socket_state *state = lws_wsi_user(socket);
    if (state->visitor->role == GUEST_REFUSED && !state->closing) {
        state->closing = true;
        lws_set_timeout(socket, PENDING_TIMEOUT_CLOSE_SEND, PARTING_SECONDS);
    }
    if (cli_host_has_message(self->race, state->visitor)) {
        lws_callback_on_writable(socket);
    }
}

void cli_wake_guests(server *self) {
    for (uint32_t i = 0; i < self->race->guest_capacity; i++) {
        if (self->sockets[i]) {
            wake(self, self->sockets[i]);
        }
    }
}

/* A message may come in many parts. One that is too large is handed over as soon as that shows. */
static void receive(server *self, struct lws *socket, socket_state *state, const uint8_t *bytes, size_t size) {
    size_t room = sizeof state->message - state->size;
    size_t taken = size < room ? size : room;
    if (taken) {
        memcpy(state->message + state->size, bytes, taken);
        state->size += taken;
    }
    if (!lws_frame_is_binary(socket)) {
        cli_host_refuse(self->race, state->visitor, REFUSAL_GARBLED, "messages are binary, not text");
    } else if (lws_is_final_fragment(socket) || state->size > MAX_REQUEST_BYTES) {
        cli_host_receive(self->race, state->visitor, state->message, state->size, seconds_now());
        state->size = 0;
    }
    wake(self, socket);
}

static int send_owed(server *self, struct lws *socket, const socket_state *state) {
    for (int i = 0; i < MOST_WRITES_IN_A_TURN && cli_host_has_message(self->race, state->visitor); i++) {
        if (i > 0 && lws_send_pipe_choked(socket)) {
            break;
        }
        byte_writer message = cli_host_take_message(self->race, state->visitor, seconds_now());
        memcpy(self->buffer + LWS_PRE, message.bytes, message.size);
        if (lws_write(socket, self->buffer + LWS_PRE, message.size, LWS_WRITE_BINARY) < 0) {
            return -1;
        }
        if (message.bytes[0] == MESSAGE_REFUSAL) {
            lws_close_reason(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION, NULL, 0);
            return -1;
        }
    }
    wake(self, socket);
    return 0;
}

int cli_on_websocket(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t len) {
    socket_state *state = user;
    bool entered = state && state->visitor;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return state ? enter(server_of(wsi), wsi, state) : -1;
    case LWS_CALLBACK_RECEIVE:
        if (entered) {
            receive(server_of(wsi), wsi, state, in, len);
        }
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return entered ? send_owed(server_of(wsi), wsi, state) : 0;
    case LWS_CALLBACK_CLOSED:
        leave(server_of(wsi), state);
        return 0;
    default:
        return 0;
    }
}
#endif
