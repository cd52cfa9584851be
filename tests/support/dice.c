#include "support/dice.h"

#include "base/hash.h"

uint64_t roll_bits(dice *random) {
    random->state = chi_hash(&random->state, sizeof random->state);
    return random->state;
}

uint32_t roll_below(dice *random, uint32_t limit) { return (uint32_t)(roll_bits(random) % limit); }

double roll(dice *random, double low, double high) {
    return low + (high - low) * (double)(roll_bits(random) >> 11U) * 0x1p-53;
}

double roll_scale(dice *random, double low, double high) { return exp(roll(random, log(low), log(high))); }

vec3 roll_vector(dice *random, double half) {
    double x = roll(random, -half, half);
    double y = roll(random, -half, half);
    return (vec3){x, y, roll(random, -half, half)};
}

vec3 roll_direction(dice *random) {
    double y = roll(random, -1, 1);
    double angle = roll(random, -PI, PI);
    return (vec3){sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)};
}

quat roll_rotation(dice *random) {
    vec3 axis = roll_direction(random);
    return quat_unit((quat){axis.x, axis.y, axis.z, roll(random, -1.5, 1.5)});
}
