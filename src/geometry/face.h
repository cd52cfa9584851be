/* A solid over the face of a triangle. All of this is far cheaper than chi_distance. */
#ifndef CHI_GEOMETRY_FACE_H
#define CHI_GEOMETRY_FACE_H

#include "base/octet.h"
#include "geometry/outline.h"
#include "geometry/patch.h"

/* m: a solid that is further than this behind a triangle's plane may just be reaching round its edge. */
#define FACE_DEPTH 5e-4

typedef struct face {
    vec3 corner;
    vec3 front;     /* the normal x twice the area */
    vec3 inward[2]; /* from the two edges at the corner; they give barycentric weights out of `whole` */
    double whole;
} face;

static inline face face_of(const vec3 corners[3]) {
    vec3 first = sub(corners[1], corners[0]);
    vec3 second = sub(corners[2], corners[0]);
    vec3 front = cross(first, second);
    return (face){corners[0], front, {cross(second, front), cross(front, first)}, norm_squared(front)};
}

/* A bit for each edge that the point lies beyond. With none, it is over the face. */
static inline uint32_t edges_passed(const face *triangle, vec3 point) {
    vec3 offset = sub(point, triangle->corner);
    double u = dot(offset, triangle->inward[0]);
    double v = dot(offset, triangle->inward[1]);
    return (uint32_t)(u < 0) | (uint32_t)(v < 0) << 1U | (uint32_t)(u + v > triangle->whole) << 2U;
}

/* The unit normal on the point's side. */
static inline vec3 face_normal_toward(const face *triangle, vec3 point) {
    return mul(triangle->front,
               copysign(1 / sqrt(triangle->whole), dot(sub(point, triangle->corner), triangle->front)));
}

/* Whether a ball that goes straight from one point to another stays beyond one edge for as long as it meets the plane.
 */
bool chi_ball_passes_beside(const face *triangle, vec3 from, vec3 to, double radius);

/* What a solid turns toward the plane of a face, on the side of its centroid. */
typedef struct underside {
    gap plane; /* of its lowest point */
    outline outline;
    double separations[OUTLINE_CORNERS];
    uint32_t within; /* a bit for each point within reach */
    double reach;
} underside;

void chi_find_underside(solid a, const face *triangle, double reach, underside *result);

/* Of the points that `points` has bits for, those that are not over the face. */
static inline uint32_t points_beside(const face *triangle, const underside *below, uint32_t points) {
    uint32_t beside = 0;
    while (points) {
        uint32_t point = take_lowest_bit(&points);
        beside |= (uint32_t)(edges_passed(triangle, below->outline.points[point]) != 0) << point;
    }
    return beside;
}

/* The patch with the plane as if it had no edges. Some point must be within reach. */
void chi_patch_on_plane(const underside *below, patch *result);

/* The points over the face and within reach, if any. True if they hold the gap from the plane, so
 * that the triangle's edges do not matter. It uses up the outline. */
bool chi_patch_on_face(solid a, const face *triangle, underside *below, patch *result);

#endif
