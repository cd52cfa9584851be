#include "files/builtin.h"

#include "import/words.h"

const builtin_track *builtin_track_named(const char *name) {
    for (size_t i = 0; builtin_track_at(i); i++) {
        if (chi_same_word(builtin_track_at(i)->name, name)) {
            return builtin_track_at(i);
        }
    }
    return NULL;
}
