#include "base/ranking.h"

#include <stdbool.h>

static bool before(ranked a, ranked b) { return a.key < b.key || (a.key == b.key && a.index < b.index); }

static void insertion_pass(ranked *items, uint32_t count, uint32_t stride) {
    for (uint32_t i = stride; i < count; i++) {
        ranked item = items[i];
        uint32_t place = i;
        for (; place >= stride && before(item, items[place - stride]); place -= stride) {
            items[place] = items[place - stride];
        }
        items[place] = item;
    }
}

void chi_rank(ranked *items, uint32_t count) {
    for (uint32_t stride = count / 5; stride > 1; stride = stride / 3 | 1U) {
        insertion_pass(items, count, stride);
    }
    insertion_pass(items, count, 1);
}

static void swap(ranked *a, ranked *b) {
    ranked held = *a;
    *a = *b;
    *b = held;
}

void chi_rank_front(ranked *items, uint32_t count, uint32_t front) {
    uint32_t scramble = count;
    while (front > 0 && front < count) {
        /* A scrambled pivot, because meshes arrive in regular orders. */
        scramble = scramble * 1664525U + 1013904223U;
        swap(&items[((uint64_t)scramble * count) >> 32U], &items[count - 1]);
        uint32_t split = 0;
        for (uint32_t i = 0; i + 1 < count; i++) {
            if (before(items[i], items[count - 1])) {
                swap(&items[i], &items[split++]);
            }
        }
        swap(&items[split], &items[count - 1]);
        if (front <= split) {
            count = split;
        } else {
            items += split + 1;
            count -= split + 1;
            front -= split + 1;
        }
    }
}
