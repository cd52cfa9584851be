/* Volume, centre and inertia of solids that are bounded by triangles. */
#ifndef CHI_GEOMETRY_MOMENTS_H
#define CHI_GEOMETRY_MOMENTS_H

#include "base/vector.h"

/* The integrals of 1, p and p p' over a solid, with p measured from some origin. */
typedef struct moments {
    double volume;
    vec3 first;
    mat3 second;
} moments;

/* Over the tetrahedron of the origin, a, b and c, the mean of p p' is the sum of v v' over a, b, c
 * and a + b + c, divided by 20. */
static inline void add_tetrahedron(moments *total, vec3 a, vec3 b, vec3 c) {
    double volume = dot(a, cross(b, c)) / 6;
    vec3 sum = add(add(a, b), c);
    mat3 squares =
        mat3_add(mat3_add(mat3_outer(a, a), mat3_outer(b, b)), mat3_add(mat3_outer(c, c), mat3_outer(sum, sum)));
    total->volume += volume;
    total->first = add_scaled(total->first, sum, volume / 4);
    total->second = mat3_add(total->second, mat3_scale(squares, volume / 20));
}

/* From the mean of p p' about the centroid. */
static inline mat3 inertia_from_covariance(mat3 c) {
    return (mat3){{c.y.y + c.z.z, -c.x.y, -c.x.z}, {-c.y.x, c.x.x + c.z.z, -c.y.z}, {-c.z.x, -c.z.y, c.x.x + c.y.y}};
}

#endif
