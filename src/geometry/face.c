#include "geometry/face.h"

bool chi_ball_passes_beside(const face *triangle, vec3 from, vec3 to, double radius) {
    vec3 start = sub(from, triangle->corner);
    vec3 travel = sub(to, from);
    double height = dot(start, triangle->front);
    double rise = dot(travel, triangle->front);
    double inverse = 1 / copysign(most(fabs(rise), 1e-60), rise);
    double slab = radius * sqrt(triangle->whole);
    vec3 first = add_scaled(start, travel, clamp((slab - height) * inverse, 0, 1));
    vec3 second = add_scaled(start, travel, clamp((-slab - height) * inverse, 0, 1));
    const vec3 inward[3] = {triangle->inward[0], triangle->inward[1],
                            neg(add(triangle->inward[0], triangle->inward[1]))};
    for (int edge = 0; edge < 3; edge++) {
        double inside = most(dot(first, inward[edge]), dot(second, inward[edge])) + (edge == 2 ? triangle->whole : 0);
        if (inside < 0 && square(inside) > square(radius) * norm_squared(inward[edge])) {
            return true;
        }
    }
    return false;
}

void chi_find_underside(solid a, const face *triangle, double reach, underside *result) {
    vec3 normal = face_normal_toward(triangle, a.at->origin);
    chi_outline_toward(a, neg(normal), &result->outline);
    uint32_t lowest = 0;
    uint32_t within = 0;
    double least_separation = HUGE_VALUE;
    for (uint32_t i = 0; i < result->outline.count; i++) {
        double separation = dot(sub(result->outline.points[i], triangle->corner), normal);
        result->separations[i] = separation;
        within |= (uint32_t)(separation <= reach) << i;
        lowest = separation < least_separation ? i : lowest;
        least_separation = least(separation, least_separation);
    }
    result->plane = (gap){least_separation, normal, result->outline.points[lowest]};
    result->within = within;
    result->reach = reach;
}

static gap gap_at(const underside *below, uint32_t point) {
    return (gap){below->separations[point], below->plane.normal, below->outline.points[point]};
}

void chi_patch_on_plane(const underside *below, patch *result) {
    if (below->outline.count == 2 && below->within == 3) {
        /* A wheel's line. */
        uint32_t lowest = below->separations[1] < below->separations[0];
        result->points[0] = gap_at(below, lowest);
        result->points[1] = gap_at(below, lowest ^ 1U);
        result->count = 2;
        return;
    }
    gap points[OUTLINE_CORNERS];
    uint32_t count = 0;
    for (uint32_t within = below->within; within;) {
        points[count++] = gap_at(below, take_lowest_bit(&within));
    }
    chi_patch_of_polygon(points, count, result);
}

static void clip_to_face(const face *triangle, uint32_t edges, outline *subject) {
    for (uint32_t edge = 0; edge < 2; edge++) {
        if (edges >> edge & 1U) {
            chi_outline_clip(subject, triangle->corner, triangle->inward[edge], 0);
        }
    }
    if (edges >> 2U) {
        chi_outline_clip(subject, triangle->corner, neg(add(triangle->inward[0], triangle->inward[1])),
                         -triangle->whole);
    }
}

bool chi_patch_on_face(solid a, const face *triangle, underside *below, patch *result) {
    const gap *plane = &below->plane;
    outline *subject = &below->outline;
    gap points[OUTLINE_CAPACITY + 1];
    uint32_t count = 0;
    result->count = 0;
    if (plane->separation < -FACE_DEPTH) {
        /* It is a face contact only if the way from the centroid to the deepest point pierces the face. */
        double height = dot(sub(a.at->origin, triangle->corner), plane->normal);
        if (edges_passed(triangle, lerp(a.at->origin, plane->point, height / (height - plane->separation)))) {
            return false;
        }
        points[count++] = *plane;
    }
    uint32_t by_all = ~0U;
    uint32_t by_any = 0;
    for (uint32_t i = 0; i < subject->count; i++) {
        uint32_t edges = edges_passed(triangle, subject->points[i]);
        by_all &= edges;
        by_any |= edges;
    }
    if (by_all && count == 0) {
        return false;
    }
    clip_to_face(triangle, by_any, subject);
    for (uint32_t i = 0; i < subject->count; i++) {
        double separation = dot(sub(subject->points[i], triangle->corner), plane->normal);
        if (separation <= below->reach) {
            points[count++] = (gap){separation, plane->normal, subject->points[i]};
        }
    }
    chi_patch_of_points(points, count, result);
    return count > 0 && result->points[0].separation <= plane->separation + SAME_DEPTH;
}
