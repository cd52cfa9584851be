/* The two ends of creating an object that lies in its own arena. */
#ifndef CHI_BASE_CREATION_H
#define CHI_BASE_CREATION_H

#include "base/check.h"
#include "base/memory.h"

/* The object, or NULL if any allocation has failed; then the arena is released. */
void *chi_keep_if_whole(void *object, arena *memory, chi_error *error);

/* Checks that the source of the object, such as "the stage", is there, starts `memory`, and allocates the zeroed
 * object in it. NULL on failure. */
void *chi_begin_object(const char *name, const void *source, size_t size, const chi_allocator *allocator, arena *memory,
                       chi_error *error);

#endif
