#include "files/inputs.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>
#include <sys/stat.h>

typedef struct file_id {
    uint64_t device, number;
} file_id;

static LIST(file_id) inputs;

/* False for what no output replaces: a device, a pipe, or nothing. */
static bool identify(const char *path, file_id *id) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode)) {
        return false;
    }
    /* Windows numbers no files, so there only the names can tell. */
    *id = (file_id){(uint64_t)about.st_dev, about.st_ino ? (uint64_t)about.st_ino : chi_hash(path, strlen(path))};
    return true;
}

static file_id *find(const char *path) {
    file_id id;
    for (size_t i = 0, count = identify(path, &id) ? inputs.count : 0; i < count; i++) {
        if (inputs.items[i].device == id.device && inputs.items[i].number == id.number) {
            return &inputs.items[i];
        }
    }
    return NULL;
}

bool cli_note_input(const char *path) {
    file_id id;
    return find(path) || !identify(path, &id) || LIST_PUSH(NULL, &inputs, id);
}

void cli_forget_input(const char *path) {
    file_id *found = find(path);
    if (found) {
        *found = inputs.items[--inputs.count];
    }
}

bool cli_is_input(const char *path) { return find(path) != NULL; }
