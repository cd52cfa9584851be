#include "step/collide/footprint.h"

bool chi_find_footprint(const manifold *contact, solid part, double tolerance, footprint *found) {
    const gap *points = contact->patch.points;
    vec3 up = points[0].normal;
    double lowest = dot(points[0].point, up);
    if (contact->patch.count < PATCH_POINTS || -solid_extent(part, neg(up)) < lowest - tolerance) {
        return false;
    }
    found->normals[0] = up;
    found->offsets[0] = lowest - points[0].separation + tolerance;
    /* A merged patch lists the ends of a diagonal first, and then a point on each side of it. In any other order, what
     * lies behind all of these planes is still among the points. */
    const int around[PATCH_POINTS] = {0, 2, 1, 3};
    double turn = dot(cross(sub(points[1].point, points[0].point), sub(points[3].point, points[2].point)), up);
    for (int i = 0; i < PATCH_POINTS; i++) {
        vec3 from = points[around[i]].point;
        vec3 outward = cross(sub(points[around[(i + 1) % PATCH_POINTS]].point, from), up);
        found->normals[1 + i] = unit(turn > 0 ? outward : neg(outward));
        found->offsets[1 + i] = dot(from, found->normals[1 + i]);
    }
    return true;
}
