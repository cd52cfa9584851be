/* The part of a solid that faces a direction: a point, a segment or a convex polygon. */
#ifndef CHI_GEOMETRY_OUTLINE_H
#define CHI_GEOMETRY_OUTLINE_H

#include "geometry/solid.h"

/* Larger faces are thinned to this many corners. Clipping one outline by another can double it. */
enum { OUTLINE_CORNERS = 12, OUTLINE_CAPACITY = 2 * OUTLINE_CORNERS };

typedef struct outline {
    uint32_t count;
    vec3 normal; /* outward, if it is a polygon; its corners go counter-clockwise about this */
    vec3 points[OUTLINE_CAPACITY];
} outline;

/* It always holds the solid's furthest point along the unit direction. */
void chi_outline_toward(solid a, vec3 direction, outline *result);

/* Keeps the p for which dot(p - point, inward) >= level. */
void chi_outline_clip(outline *subject, vec3 point, vec3 inward, double level);

#endif
