/* The bake's own triangle arithmetic. Like the box tree, it must keep giving the same manifest. */
#ifndef CHI_IMPORT_BAKE_MESH_TRIANGLE_H
#define CHI_IMPORT_BAKE_MESH_TRIANGLE_H

#include "base/vector.h"

typedef struct triangle {
    vec3 a, b, c;
} triangle;

/* Along the normal, and twice the area long. */
static inline vec3 triangle_area_normal(triangle t) { return cross(sub(t.b, t.a), sub(t.c, t.a)); }
static inline double triangle_area(triangle t) { return norm(triangle_area_normal(t)) / 2; }
static inline vec3 triangle_centre(triangle t) { return mul(add(add(t.a, t.b), t.c), 1.0 / 3); }
static inline bounds triangle_bounds(triangle t) {
    return (bounds){vec3_least(vec3_least(t.a, t.b), t.c), vec3_most(vec3_most(t.a, t.b), t.c)};
}

/* Where the line through `origin` meets the triangle or its edges, in lengths of `direction`; false if it does not. */
bool chi_line_meets_triangle(vec3 origin, vec3 direction, const triangle *target, double *along);

#endif
