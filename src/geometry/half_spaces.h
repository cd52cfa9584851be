/* The point nearest to a target that lies in all of some half spaces.
 *
 * They are taken one at a time. If the answer so far is outside the next one, the new answer lies on its plane, which
 * is the same problem in one dimension fewer (Seidel 1991). */
#ifndef CHI_GEOMETRY_HALF_SPACES_H
#define CHI_GEOMETRY_HALF_SPACES_H

#include "base/vector.h"

/* The points p with dot(normal, p) >= offset. The normal is a unit. */
typedef struct half_space {
    vec3 normal;
    double offset;
} half_space;

/* Moves `point` to the answer. False, with `point` as it was, if the half spaces have nothing in common. */
bool chi_nearest_in_half_spaces(const half_space *spaces, uint32_t count, vec3 *point);

#endif
