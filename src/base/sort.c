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
