/* Seeded random values for property tests. */
#ifndef CHI_TESTS_DICE_H
#define CHI_TESTS_DICE_H

#include "base/vector.h"

typedef struct dice {
    uint64_t state; /* start it at any seed */
} dice;

uint64_t roll_bits(dice *random);
uint32_t roll_below(dice *random, uint32_t limit);
double roll(dice *random, double low, double high);
/* Evenly over the orders of magnitude. */
double roll_scale(dice *random, double low, double high);
/* Within a cube of this half size. */
vec3 roll_vector(dice *random, double half);
vec3 roll_direction(dice *random);
quat roll_rotation(dice *random);

#endif
