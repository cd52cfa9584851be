/* The two ends of creating an object that lies in its own arena. */
#ifndef CHI_PRESENT_CREATION_H
#define CHI_PRESENT_CREATION_H

#include "base/check.h"
#include "base/memory.h"

/* The object, or NULL if any allocation has failed; then the arena is released. */
static inline void *keep_if_whole(void *object, arena *memory, chi_error *error) {
    if (!memory->failed) {
        return object;
    }
    chi_arena_release(memory);
    (void)chi_out_of_memory(error);
    return NULL;
}

/* Checks that the source of the object, such as "the stage", is there, starts `memory`, and allocates the zeroed
 * object in it. NULL on failure. */
static inline void *begin_object(const char *name, const void *source, size_t size, const chi_allocator *allocator,
                                 arena *memory, chi_error *error) {
    if (check_present(name, source, error) != CHI_OK || chi_check_allocator(allocator, error) != CHI_OK) {
        return NULL;
    }
    *memory = chi_arena(allocator);
    return keep_if_whole(chi_arena_allocate(memory, 1, size), memory, error);
}

#endif
