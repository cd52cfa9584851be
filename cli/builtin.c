#include "builtin.h"

#include <string.h>

const builtin_track *builtin_track_named(const char *name) {
    for (size_t i = 0; builtin_track_at(i); i++) {
        if (strcmp(builtin_track_at(i)->name, name) == 0) {
            return builtin_track_at(i);
        }
    }
    return NULL;
}
