/* Rays against shapes, in the shape's own frame. */
#ifndef CHI_GEOMETRY_RAY_H
#define CHI_GEOMETRY_RAY_H

#include "geometry/convex.h"

/* The segment from `origin` to `origin + translation`. */
typedef struct ray {
    vec3 origin, translation;
} ray;

typedef struct ray_hit {
    double fraction; /* of the translation */
    vec3 normal;     /* out of the shape, and against the ray if that starts inside */
} ray_hit;

/* Shapes are solid: a ray that starts inside hits at 0. A triangle is hit from either side, and no
 * ray slips between triangles that share an edge or a vertex. */
bool chi_ray_convex(const ray *line, const convex *shape, ray_hit *hit);
bool chi_ray_triangle(const ray *line, const vec3 corners[3], ray_hit *hit);

#endif
