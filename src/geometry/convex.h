/* A convex shape about its own centroid. */
#ifndef CHI_GEOMETRY_CONVEX_H
#define CHI_GEOMETRY_CONVEX_H

#include "geometry/hull.h"

#include "chicane/model.h"

typedef struct convex {
    chi_shape_type type; /* CHI_SHAPE_MESH stands for one triangle */
    double radius;       /* sphere, capsule, cylinder */
    double half_height;  /* capsule, cylinder */
    vec3 half;           /* of a box about the origin that holds the shape; exact but for a hull */
    double circumradius, inradius;
    double core_radius; /* min(thickness / 4, inradius / 2) */
    hull hull;          /* a triangle has its three vertices here, anywhere, and no faces */
} convex;

/* Checks a definition other than a mesh, and says where in its frame the centroid lies. */
chi_status chi_convex_make(const chi_shape *shape, arena *memory, convex *result, vec3 *centroid, chi_error *error);

/* m: how deep a part may go, up to `limit`, before its core touches. */
static inline double core_clearance(const convex *shape, double limit) {
    return least(limit, shape->inradius - shape->core_radius);
}

/* Scales the work of a search between two simple shapes to these, whose hulls are read corner by corner. */
static inline uint32_t support_work(const convex *a, const convex *b, uint32_t simple) {
    enum { SIMPLE_CORNERS = 16 };
    return simple + simple * (a->hull.vertex_count + b->hull.vertex_count) / SIMPLE_CORNERS;
}

double chi_convex_volume(const convex *shape);

/* About the centroid, per kilogram. */
mat3 chi_convex_inertia(const convex *shape);

#endif
