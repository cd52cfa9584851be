/* The two searches behind chi_gap. Both work on skeletons, through their Minkowski difference. */
#ifndef CHI_GEOMETRY_SIMPLEX_H
#define CHI_GEOMETRY_SIMPLEX_H

#include "geometry/gap.h"

/* Gilbert, Johnson and Keerthi's distance, with `a` moved by `shift`. False if they overlap. */
bool chi_skeleton_distance(solid a, solid b, vec3 shift, vec3 hint, double reach, gap *result);

/* Roughly the direction in which `a` leaves `b` soonest, by an expanding polytope. */
vec3 chi_skeleton_exit(solid a, solid b, vec3 hint);

#endif
