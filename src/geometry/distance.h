/* The signed distance between two solids. */
#ifndef CHI_GEOMETRY_DISTANCE_H
#define CHI_GEOMETRY_DISTANCE_H

#include "geometry/solid.h"

/* m: how far a reported separation may lie below the true one, where the solids are apart. */
#define GAP_PRECISION 2e-7

/* m: an overlap of less than this is found from the hint and the solids' own axes, and so may be
 * overstated up to this depth. A deeper one is searched for in every direction. */
#define SHALLOW_OVERLAP 3e-4

typedef struct gap {
    double separation; /* along the normal; negative in overlap */
    vec3 normal;       /* from b toward a */
    vec3 point;        /* on a; the one on b is `separation` further down the normal */
} gap;

/* `hint` is a unit guess at the normal. Once the separation is known to exceed `reach`, the search
 * ends with an axis that shows so, and no point. */
gap chi_distance(solid a, solid b, vec3 hint, double reach);

/* Whether that separation is at most 0. It does not search for the way out, which costs several times as much. */
bool chi_solids_overlap(solid a, solid b);

/* In units of work: what it took to find this gap, if a shallow one between simple shapes takes `simple`. */
static inline uint32_t distance_work(solid a, solid b, const gap *found, uint32_t simple) {
    enum { DEEP_WORK = 100 };
    return support_work(a.shape, b.shape, simple + (found->separation < -SHALLOW_OVERLAP ? DEEP_WORK : 0));
}

#endif
