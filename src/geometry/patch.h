/* Where two solids touch or nearly do, as at most four points. */
#ifndef CHI_GEOMETRY_PATCH_H
#define CHI_GEOMETRY_PATCH_H

#include "geometry/distance.h"

enum { PATCH_POINTS = 4 };

/* m: a clipped point this near to the true separation stands for it. */
#define SAME_DEPTH 4e-6

/* Each point keeps its own normal, so that a patch can span the facets of a curved surface. */
typedef struct patch {
    gap points[PATCH_POINTS]; /* the deepest first */
    uint32_t count;
} patch;

/* The points within `reach`, given the solids' own gap. There is always at least that one. */
void chi_patch_between(solid a, solid b, const gap *nearest, double reach, patch *result);

/* The deepest of the points, and those that best span the rest. */
void chi_patch_of_points(const gap *points, uint32_t count, patch *result);

/* The same, and quicker, for some corners of a convex polygon in their order. */
void chi_patch_of_polygon(const gap *corners, uint32_t count, patch *result);

/* Keeps the points that best span both patches. With `keep_deepest_added`, that one stays. */
void chi_patch_merge(patch *into, const patch *added, bool keep_deepest_added);

#endif
