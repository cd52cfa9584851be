#include "server/guests.h"

void cli_host_tell(const host *self, const char *format, ...) {
    char news[2 * TEXT_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    chi_format_list(news, sizeof news, format, arguments);
    va_end(arguments);
    if (self->def.tell) {
        self->def.tell(self->def.context, news);
    }
}

guest *cli_host_enter(host *self, double now) {
    for (uint32_t i = 0; i < self->guest_capacity; i++) {
        guest *visitor = &self->guests[i];
        if (visitor->role == GUEST_ABSENT) {
            *visitor = (guest){.role = GUEST_STRANGER, .car = NO_CAR, .heard_at = now, .allowance = HOST_MESSAGE_BURST};
            self->guest_count++;
            return visitor;
        }
    }
    return NULL;
}

/* In the race the computer takes the car over, until a player with the token joins again. */
static void give_up_role(host *self, guest *visitor, guest_role next) {
    if (visitor->role == GUEST_PLAYER && self->phase != PHASE_OVER) {
        seat *place = &self->seats[visitor->car];
        place->driver = self->phase == PHASE_LOBBY ? DRIVER_AWAITED : DRIVER_COMPUTER;
        self->roster_edition++;
        cli_host_tell(self, "%s has left car %u", place->name, visitor->car + 1);
    }
    self->spectator_count -= visitor->role == GUEST_SPECTATOR;
    visitor->role = next;
}

void cli_host_leave(host *self, guest *visitor) {
    give_up_role(self, visitor, GUEST_ABSENT);
    self->guest_count--;
}

void cli_host_refuse(host *self, guest *visitor, refusal_code code, const char *reason) {
    if (visitor->role == GUEST_REFUSED) {
        return;
    }
    cli_host_tell(self, "turned away %s: %s",
                  visitor->role == GUEST_PLAYER ? self->seats[visitor->car].name : "a client", reason);
    give_up_role(self, visitor, GUEST_REFUSED);
    visitor->refusal = code;
    chi_format(visitor->reason, sizeof visitor->reason, "%s", reason);
    self->figures.refusals++;
}

void cli_host_refuse_laggards(host *self, double now) {
    for (uint32_t i = 0; i < self->guest_capacity; i++) {
        guest *visitor = &self->guests[i];
        bool admitted = guest_is_admitted(visitor);
        if (visitor->role == GUEST_STRANGER && now - visitor->heard_at > HOST_HELLO_SECONDS) {
            cli_host_refuse(self, visitor, REFUSAL_SLOW, "the client never said hello");
        } else if (admitted && now - visitor->heard_at > HOST_SILENT_SECONDS) {
            cli_host_refuse(self, visitor, REFUSAL_SLOW, "the client has fallen silent");
        } else if (admitted && visitor->next_frame + HOST_MAX_BACKLOG < self->frame) {
            cli_host_refuse(self, visitor, REFUSAL_SLOW, "the client takes its messages too slowly");
        }
    }
}
