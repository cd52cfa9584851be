/* A stable sort: unlike qsort, it orders ties alike on every platform. */
#ifndef CHI_BASE_SORT_H
#define CHI_BASE_SORT_H

#include "base/memory.h"

/* Whether item `a` must come before item `b`. */
typedef bool (*sort_precedes)(const void *context, uint32_t a, uint32_t b);

/* Sorts indices of items. False, with the order unchanged, if memory runs out. */
bool chi_sort_indices(const chi_allocator *allocator, uint32_t *indices, size_t count, sort_precedes precedes,
                      const void *context);

/* The indices 0 to count - 1 in sorted order, in `memory`. NULL if memory runs out. */
uint32_t *chi_sorted_order(arena *memory, size_t count, sort_precedes precedes, const void *context);

/* The same in linear time, for items that `bucket_of` spreads thinly over buckets; `precedes` orders each bucket. */
uint32_t *chi_bucketed_order(arena *memory, size_t count, size_t bucket_count,
                             uint32_t (*bucket_of)(const void *context, uint32_t item), sort_precedes precedes,
                             const void *context);

#endif
