/* Orders indices by a key, in place and without memory. Ties go by index, so there is one answer. */
#ifndef CHI_BASE_RANKING_H
#define CHI_BASE_RANKING_H

#include "base/vector.h"

#include <stdint.h>

typedef struct ranked {
    double key;
    uint32_t index;
} ranked;

/* Fastest when the items are nearly in order. */
void chi_rank(ranked *items, uint32_t count);

/* Moves the `front` first of that order to the front, in linear time. */
void chi_rank_front(ranked *items, uint32_t count, uint32_t front);

#endif
