/* A part against the triangles and convex colliders of fixed and kinematic bodies.
 *
 * Reads the part's pose, the neighbours and the confirmed hits. Writes one manifold for each surface,
 * or for each plane where there are many. */
#ifndef CHI_STEP_COLLIDE_SURFACES_H
#define CHI_STEP_COLLIDE_SURFACES_H

#include "step/context.h"

/* Unless the obstacles near the part are known, the neighbours must have been found. */
void chi_collide_with_obstacles(step_island *island, uint32_t part);

#endif
