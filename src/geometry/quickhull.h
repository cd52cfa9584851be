/* A convex hull as triangles. Which side of a triangle a point lies on is decided exactly, on a grid
 * of 2^30 steps across the points, so no input can tangle the surface. */
#ifndef CHI_GEOMETRY_QUICKHULL_H
#define CHI_GEOMETRY_QUICKHULL_H

#include "geometry/hull.h"

enum { QUICKHULL_MAX_VERTICES = 2 * HULL_MAX_VERTICES };

typedef struct grid_point {
    int64_t x, y, z;
} grid_point;

typedef struct hull_triangle {
    uint32_t corners[3];    /* counter-clockwise from outside */
    uint32_t neighbours[3]; /* across the edge that starts at each corner */
    grid_point normal;      /* exact; its length is twice the area */
    double normal_length;
    bool removed;
} hull_triangle;

typedef struct quickhull {
    vec3 vertices[QUICKHULL_MAX_VERTICES]; /* some may since have been buried */
    grid_point on_grid[QUICKHULL_MAX_VERTICES];
    uint32_t vertex_count;
    LIST(hull_triangle) triangles; /* the caller releases these, also after a failure */
    double tolerance;              /* m: points nearer than this to the hull were left out */
    bool complete;                 /* false if the vertex limit left out others */
} quickhull;

static inline vec3 grid_vector(grid_point p) { return (vec3){(double)p.x, (double)p.y, (double)p.z}; }

/* Takes up to `vertex_limit` of the finite points, the most prominent first. `result` starts zeroed
 * or holds an earlier hull. */
chi_status chi_quickhull(const vec3 *points, uint32_t count, uint32_t vertex_limit, const chi_allocator *allocator,
                         quickhull *result, chi_error *error);

#endif
