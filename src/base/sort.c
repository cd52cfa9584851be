#include "base/sort.h"

#include <string.h>

enum { INSERTION_RUN = 8 };

typedef struct sorter {
    sort_precedes precedes;
    const void *context;
    uint32_t *scratch; /* room for half of the indices */
} sorter;

static void insertion_sort(const sorter *order, uint32_t *indices, size_t count) {
    for (size_t i = 1; i < count; i++) {
        uint32_t moving = indices[i];
        size_t place = i;
        for (; place > 0 && order->precedes(order->context, moving, indices[place - 1]); place--) {
            indices[place] = indices[place - 1];
        }
        indices[place] = moving;
    }
}

static void merge_sort(const sorter *order, uint32_t *indices, size_t count) {
    if (count <= INSERTION_RUN) {
        insertion_sort(order, indices, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(order, indices, half);
    merge_sort(order, indices + half, count - half);
    if (!order->precedes(order->context, indices[half], indices[half - 1])) {
        return;
    }
    memcpy(order->scratch, indices, half * sizeof *indices);
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool from_right = right < count && order->precedes(order->context, indices[right], order->scratch[left]);
        indices[out] = from_right ? indices[right++] : order->scratch[left++];
    }
}

bool chi_sort_indices(const chi_allocator *allocator, uint32_t *indices, size_t count, sort_precedes precedes,
                      const void *context) {
    sorter order = {precedes, context, NULL};
    if (count <= INSERTION_RUN) {
        insertion_sort(&order, indices, count);
        return true;
    }
    order.scratch = chi_allocate(allocator, count / 2, sizeof *indices);
    if (!order.scratch) {
        return false;
    }
    merge_sort(&order, indices, count);
    chi_release(allocator, order.scratch);
    return true;
}

uint32_t *chi_sorted_order(arena *memory, size_t count, sort_precedes precedes, const void *context) {
    uint32_t *indices = ARENA_RESERVE(memory, uint32_t, count);
    if (!indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)i;
    }
    return chi_sort_indices(&memory->allocator, indices, count, precedes, context) ? indices : NULL;
}

uint32_t *chi_bucketed_order(arena *memory, size_t count, size_t bucket_count,
                             uint32_t (*bucket_of)(const void *context, uint32_t item), sort_precedes precedes,
                             const void *context) {
    uint32_t *indices = ARENA_RESERVE(memory, uint32_t, count);
    arena scratch = chi_arena(&memory->allocator);
    uint32_t *ends = ARENA_NEW(&scratch, uint32_t, bucket_count + 1);
    sorter order = {precedes, context, ARENA_RESERVE(&scratch, uint32_t, count / 2)};
    if (!indices || !ends || !order.scratch) {
        chi_arena_release(&scratch);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        ends[bucket_of(context, i) + 1]++;
    }
    for (size_t bucket = 1; bucket < bucket_count; bucket++) {
        ends[bucket] += ends[bucket - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        indices[ends[bucket_of(context, i)]++] = i;
    }
    for (size_t bucket = 0, start = 0; bucket < bucket_count; start = ends[bucket++]) {
        merge_sort(&order, indices + start, ends[bucket] - start);
    }
    chi_arena_release(&scratch);
    return indices;
}
