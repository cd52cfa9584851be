/* Convex hulls of points. */
#ifndef CHI_GEOMETRY_HULL_H
#define CHI_GEOMETRY_HULL_H

#include "base/memory.h"
#include "base/vector.h"

enum { HULL_MAX_VERTICES = 256 };

#define MIN_SHAPE_SIZE 1e-6 /* m */
#define MAX_SHAPE_SIZE 1e6  /* m */

/* Coplanar triangles are one face. Its corners go counter-clockwise, seen from outside. */
typedef struct hull_face {
    vec3 normal;
    double offset; /* dot(normal, p) for p on the face */
    uint32_t first_corner, corner_count;
} hull_face;

typedef struct hull {
    vec3 *vertices;
    hull_face *faces;
    uint16_t *corners; /* indices of vertices */
    uint32_t vertex_count, face_count;
} hull;

/* Builds the hull in `memory`; the order of the points does not matter. Refuses a flat hull with
 * CHI_ERROR_ARGUMENT, and one of more than HULL_MAX_VERTICES vertices with CHI_ERROR_LIMIT. */
chi_status chi_hull_build(const vec3 *points, uint32_t count, arena *memory, hull *result, chi_error *error);

/* The same, but it stops at the `vertex_limit` points that stand out furthest. */
chi_status chi_hull_approximate(const vec3 *points, uint32_t count, uint32_t vertex_limit, arena *memory, hull *result,
                                chi_error *error);

#endif
