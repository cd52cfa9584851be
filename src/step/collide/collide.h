/* The narrow phase.
 *
 * Reads the poses, the confirmed hits and the state's contacts. Writes the manifolds, and each link's `touched`. */
#ifndef CHI_STEP_COLLIDE_COLLIDE_H
#define CHI_STEP_COLLIDE_COLLIDE_H

#include "step/context.h"

/* Finds every manifold, and makes those active that the solver needs. */
void chi_collide(step_island *island);

#endif
