/* Seen along its axis, a cylinder is a circle. Of the edges between the planes of its caps, the one
 * that comes nearest to that bounds the distance from above, and gives an axis that bounds it from below. */
#include "geometry/side.h"

#include "geometry/outline.h"

/* A hint that leans further than this toward the axis is of a cap. */
#define CAP_COSINE 0.5

/* In the cylinder's frame. */
typedef struct approach {
    double squared; /* distance from the axis */
    vec3 point;
    vec3 along; /* the edge, unless the point is an end of it */
} approach;

static void try_edge(vec3 from, vec3 to, double half_height, approach *best) {
    vec3 along = sub(to, from);
    if (least(from.y, to.y) > half_height || most(from.y, to.y) < -half_height) {
        return;
    }
    double inverse = 1 / copysign(most(fabs(along.y), 1e-30), along.y);
    double lower = (-half_height - from.y) * inverse;
    double upper = (half_height - from.y) * inverse;
    double wanted = -(from.x * along.x + from.z * along.z) / (square(along.x) + square(along.z) + 1e-60);
    double share = clamp(wanted, most(least(lower, upper), 0), least(most(lower, upper), 1));
    vec3 point = add_scaled(from, along, share);
    double squared = square(point.x) + square(point.z);
    if (squared < best->squared) {
        *best = (approach){squared, point, share > 0 && share < 1 ? along : ZERO};
    }
}

/* Rollers meet with parallel axes, and then the line between those is a better guess than any hint. */
static vec3 guess_normal(solid cylinder, solid other, vec3 hint) {
    vec3 axis = other.at->axes.y;
    bool parallel = other.shape->type == CHI_SHAPE_CYLINDER && fabs(dot(axis, cylinder.at->axes.y)) > 0.9;
    return parallel ? unit_or(reject(sub(cylinder.at->origin, other.at->origin), axis), hint) : hint;
}

bool chi_side_gap(solid cylinder, solid other, vec3 hint, gap *result) {
    if (rounding(other.shape) > 0 || fabs(dot(hint, cylinder.at->axes.y)) > CAP_COSINE) {
        return false;
    }
    outline facing;
    chi_outline_toward(other, guess_normal(cylinder, other, hint), &facing);
    approach best = {HUGE_VALUE, ZERO, ZERO};
    vec3 last = transform_unapply(cylinder.at, facing.points[facing.count - 1]);
    for (uint32_t i = 0; i < (facing.count > 2 ? facing.count : 1); i++) {
        vec3 next = transform_unapply(cylinder.at, facing.points[i]);
        try_edge(last, next, cylinder.shape->half_height, &best);
        last = next;
    }
    double upper_bound = sqrt(best.squared) - cylinder.shape->radius;
    if (best.squared == HUGE_VALUE || upper_bound < -least(SHALLOW_OVERLAP, 0.5 * cylinder.shape->radius)) {
        return false;
    }
    vec3 inward = {-best.point.x, 0, -best.point.z};
    vec3 normal = unit(add_scaled(inward, best.along, -dot(inward, best.along) / (norm_squared(best.along) + 1e-60)));
    result->normal = mat3_apply(&cylinder.at->axes, normal);
    result->separation = separation_along(cylinder, other, result->normal);
    result->point = add_scaled(transform_apply(cylinder.at, best.point), result->normal, result->separation);
    return fabs(upper_bound - result->separation) <= GAP_PRECISION;
}
