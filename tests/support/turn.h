#ifndef CHI_TESTS_TURN_H
#define CHI_TESTS_TURN_H

#include "base/vector.h"

/* The shortest vector that chi_quat_from_turn makes this rotation of. */
static inline vec3 turn_from_quat(quat rotation) {
    vec3 vector = rotation.w < 0 ? neg(quat_vector(rotation)) : quat_vector(rotation);
    double sine = norm(vector);
    return sine > 0 ? mul(vector, 2 * atan2(sine, fabs(rotation.w)) / sine) : ZERO;
}

#endif
