/* Clients connect, send anything, read or do not, and leave, while the host's clock runs. */
#include "support/fuzz.h"
#include "support/yard.h"

#include "server/guests.h"
#include "server/host.h"
#include "server/inbound.h"
#include "server/outbound.h"

enum { CLIENTS = 4, MOST_TICKS = 8 };
enum { ACT_SEND, ACT_SEND_LONG, ACT_GREET, ACT_READ, ACT_LEAVE, ACT_WAIT, ACT_SEND_TRUE_HASH, ACT_COUNT };

static void write_text(byte_writer *writer, const char *text) {
    write_u8(writer, (uint8_t)strlen(text));
    write_raw(writer, text, strlen(text));
}

/* What a fuzzer would never guess, and then a name of its choice. */
static void write_hello(byte_writer *writer, const host *server, bool player, uint8_t name_size) {
    write_raw(writer, (uint8_t[]){MESSAGE_HELLO, PROTOCOL_VERSION, player}, 3);
    write_text(writer, chi_physics_version());
    write_text(writer, server->def.cid);
    write_text(writer, server->def.token);
    write_u8(writer, name_size);
}

static void send_message(host *server, guest *visitor, int act, byte_reader *script, double now) {
    uint8_t bytes[2 * MAX_REQUEST_BYTES];
    byte_writer writer = writer_over(bytes, sizeof bytes);
    uint8_t choice = read_u8(script);
    size_t size = act == ACT_SEND_LONG ? 5 * (size_t)choice : choice;
    if (act == ACT_GREET) {
        size = choice / 2;
        write_hello(&writer, server, choice % 2, (uint8_t)size);
    } else if (act == ACT_SEND_TRUE_HASH) {
        size = 0;
        write_u8(&writer, MESSAGE_HASH);
        write_u32(&writer, choice);
        write_u64(&writer, host_past(server, choice)->hash);
    }
    read_raw(script, write_space(&writer, size), size);
    cli_host_receive(server, visitor, bytes, writer.size, now);
}

static void read_all(host *server, guest *visitor, double now) {
    while (cli_host_has_message(server, visitor)) {
        byte_writer message = cli_host_take_message(server, visitor, now);
        FUZZ_REQUIRE(!message.failed && message.size > 1 && message.bytes[0] >= MESSAGE_REFUSAL);
    }
}

static void require_order(const host *server, guest *const *clients) {
    uint32_t roles[GUEST_REFUSED + 1] = {0};
    for (int i = 0; i < CLIENTS; i++) {
        const guest *visitor = clients[i];
        roles[visitor ? visitor->role : GUEST_ABSENT]++;
        FUZZ_REQUIRE(!visitor || visitor->role != GUEST_PLAYER || server->seats[visitor->car].driver == DRIVER_PLAYER);
    }
    FUZZ_REQUIRE(roles[GUEST_PLAYER] <= server->def.players && roles[GUEST_SPECTATOR] == server->spectator_count);
    FUZZ_REQUIRE(server->guest_count == CLIENTS - roles[GUEST_ABSENT]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    host_def def = {fuzz_yard()->stage, "cid", "token", .players = 1, .max_spectators = 2, .last_frame = 12};
    chi_error error;
    host *server = cli_host_create(&def, fuzz_allocator(), &error);
    FUZZ_REQUIRE(server);
    guest *clients[CLIENTS] = {0};
    double now = 0;
    int ticks = 0;
    for (byte_reader script = reader_over(bytes, size); reader_left(&script);) {
        uint8_t order = read_u8(&script);
        guest **client = &clients[order % CLIENTS];
        int act = order / CLIENTS % ACT_COUNT;
        *client = *client ? *client : cli_host_enter(server, now);
        if (act == ACT_READ) {
            read_all(server, *client, now);
        } else if (act == ACT_LEAVE) {
            cli_host_leave(server, *client);
            *client = NULL;
        } else if (act != ACT_WAIT) {
            send_message(server, *client, act, &script, now);
        } else if (ticks++ < MOST_TICKS) {
            uint8_t wait = read_u8(&script);
            now += wait * wait / 1000.0;
            FUZZ_REQUIRE(cli_host_tick(server, now, &error) == CHI_OK);
        }
        require_order(server, clients);
    }
    cli_host_destroy(server);
    return 0;
}
