/* Memory from the caller's allocator. */
#ifndef CHI_BASE_MEMORY_H
#define CHI_BASE_MEMORY_H

#include "chicane/base.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A copy of `allocator`, or malloc and free for NULL. */
chi_allocator chi_allocator_or_default(const chi_allocator *allocator);

/* Zeroed. NULL only on failure or overflow, never for a count of 0. */
void *chi_allocate(const chi_allocator *allocator, size_t count, size_t size);
void chi_release(const chi_allocator *allocator, void *memory);

/* Owns many allocations that end together. After any failure `failed` stays set, so that a run
 * of allocations needs one check. */
typedef struct arena {
    chi_allocator allocator;
    struct arena_block *blocks;
    bool failed;
} arena;

arena chi_arena(const chi_allocator *allocator);
/* Zeroed, and aligned to a cache line. Each call is one allocation, so ask for whole arrays. */
void *chi_arena_allocate(arena *memory, size_t count, size_t size);
/* The same without zeroing, so that pages which are never used are never touched. */
void *chi_arena_reserve(arena *memory, size_t count, size_t size);
/* The arena may itself lie in memory that it owns. */
void chi_arena_release(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)chi_arena_allocate(memory, count, sizeof(type)))
#define ARENA_RESERVE(memory, type, count) ((type *)chi_arena_reserve(memory, count, sizeof(type)))

/* A growing array. Start it zeroed, and end it by releasing `items`. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Makes room for `needed` items. `items` is the address of the array's pointer. */
bool chi_grow(const chi_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size);

/* Both are false when memory runs out, and leave the list as it was. */
#define LIST_RESERVE(allocator, list, needed)                                                                          \
    chi_grow(allocator, (void *)&(list)->items, &(list)->capacity, needed, sizeof *(list)->items)
#define LIST_PUSH(allocator, list, ...)                                                                                \
    (LIST_RESERVE(allocator, list, (list)->count + 1) &&                                                               \
     ((list)->items[(list)->count] = (__VA_ARGS__), ++(list)->count))

#endif
