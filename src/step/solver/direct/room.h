/* Scratch that one solve shares out among its arrays, as it learns their sizes. */
#ifndef CHI_STEP_SOLVER_DIRECT_ROOM_H
#define CHI_STEP_SOLVER_DIRECT_ROOM_H

#include <stddef.h>

typedef struct room {
    unsigned char *next; /* NULL once anything has not fitted, so that a run of requests needs one check */
    size_t left;
} room;

/* Not zeroed. */
static inline void *take_room(room *memory, size_t count, size_t size) {
    size_t bytes = (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (!memory->next || bytes > memory->left) {
        *memory = (room){NULL, 0};
        return NULL;
    }
    memory->next += bytes;
    memory->left -= bytes;
    return memory->next - bytes;
}

#define TAKE_ROOM(memory, type, count) ((type *)take_room(memory, count, sizeof(type)))

#endif
