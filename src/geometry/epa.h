/* The way out of an overlap of two skeletons, by the expanding polytope algorithm (van den Bergen 2001). */
#ifndef CHI_GEOMETRY_EPA_H
#define CHI_GEOMETRY_EPA_H

#include "geometry/solid.h"

/* Roughly the direction in which `a` leaves `b` soonest. */
vec3 chi_epa_direction(solid a, solid b, vec3 hint);

#endif
