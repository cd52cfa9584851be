/* The distance between two skeletons, from their Minkowski difference (Gilbert, Johnson and Keerthi 1988). */
#ifndef CHI_GEOMETRY_GJK_H
#define CHI_GEOMETRY_GJK_H

#include "geometry/distance.h"

/* With `a` moved by `shift`. False if they overlap. */
bool chi_gjk_distance(solid a, solid b, vec3 shift, vec3 hint, double reach, gap *result);

#endif
