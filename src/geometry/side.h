/* The gap between a cylinder's side and an edge, where a general search is at its slowest. */
#ifndef CHI_GEOMETRY_SIDE_H
#define CHI_GEOMETRY_SIDE_H

#include "geometry/distance.h"

/* False unless it finds the gap, and can prove that to within GAP_PRECISION. */
bool chi_side_gap(solid cylinder, solid other, vec3 hint, gap *result);

#endif
