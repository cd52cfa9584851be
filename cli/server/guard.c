#include "server/guard.h"

#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

static bool is_listed(const text_list *list, const char *text, size_t size) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (strlen(list->items[i]) == size && strncasecmp(list->items[i], text, size) == 0) {
            return true;
        }
    }
    return false;
}

/* Nobody can register such a name, so it cannot have been pointed here. */
static bool is_numeric(const char *name, size_t size) {
    if (name[0] == '[') {
        return size > 2 && strspn(name + 1, DIGITS "abcdefABCDEF:.") == size - 2 && name[size - 1] == ']';
    }
    return size > 0 && strspn(name, DIGITS ".") == size;
}

static bool is_our_host(const site_guard *guard, const char *host) {
    static const text_list always = {{"localhost"}, 1};
    const char *colon = strrchr(host, ':');
    bool has_port = colon && colon[1 + strspn(colon + 1, DIGITS)] == 0;
    size_t size = has_port ? (size_t)(colon - host) : strlen(host);
    return is_numeric(host, size) || is_listed(&always, host, size) || is_listed(&guard->hosts, host, size);
}

static bool is_origin_of(const char *origin, const char *scheme, const char *host) {
    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0;
}

const char *cli_guard_objection(const site_guard *guard, const char *host, const char *origin) {
    if (!is_our_host(guard, host)) {
        return "This server does not answer to that host name. Start it with --allow-host NAME.\n";
    }
    bool welcome = !origin[0] || is_origin_of(origin, "http://", host) || is_origin_of(origin, "https://", host) ||
                   is_listed(&guard->origins, origin, strlen(origin));
    return welcome ? NULL
                   : "This server does not answer to pages of that origin. Start it with --allow-origin ORIGIN.\n";
}
