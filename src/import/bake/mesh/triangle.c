#include "import/bake/mesh/triangle.h"

#define PARALLEL_SINE_SQUARED 1e-18 /* a line within a nanoradian of a plane does not cross it */

bool chi_line_meets_triangle(vec3 origin, vec3 direction, const triangle *target, double *along) {
    /* Neighbours compute the same value, negated, for the edge that they share, so no line slips between them. */
    vec3 a = sub(target->a, origin);
    vec3 b = sub(target->b, origin);
    vec3 c = sub(target->c, origin);
    vec3 turns = {dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))};
    if (least(turns.x, least(turns.y, turns.z)) < 0 && most(turns.x, most(turns.y, turns.z)) > 0) {
        return false;
    }
    vec3 area_normal = triangle_area_normal(*target);
    double approach = dot(area_normal, direction);
    if (square(approach) <= PARALLEL_SINE_SQUARED * norm_squared(area_normal) * norm_squared(direction)) {
        return false;
    }
    *along = dot(area_normal, a) / approach;
    return true;
}
