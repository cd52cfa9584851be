/* Where two solids touch or nearly do, as at most four points. */
#ifndef CHI_GEOMETRY_PATCH_H
#define CHI_GEOMETRY_PATCH_H

#include "geometry/gap.h"

enum { PATCH_POINTS = 4 };

/* m: a solid that is further than this behind a triangle's plane may just be reaching round its edge. */
#define FACE_DEPTH 5e-4

/* Each point keeps its own normal, so that a patch can span the facets of a curved surface. */
typedef struct patch {
    gap points[PATCH_POINTS]; /* the deepest first */
    uint32_t count;
} patch;

/* The points within `reach`, given the solids' own gap. There is always at least that one. */
void chi_patch_between(solid a, solid b, const gap *nearest, double reach, patch *result);

/* What a solid has over the face of a triangle. */
typedef struct face_view {
    gap plane;  /* of the solid from the triangle's plane, on the side of its centroid */
    bool exact; /* the patch holds that gap, so the triangle's edges do not matter */
} face_view;

/* Far cheaper than chi_gap. The points are those over the face and within `reach`, if any. */
face_view chi_patch_on_face(solid a, const vec3 corners[3], double reach, patch *result);

/* Keeps the points that best span both patches. With `keep_deepest_added`, that one stays. */
void chi_patch_merge(patch *into, const patch *added, bool keep_deepest_added);

#endif
