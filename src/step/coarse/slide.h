/* Assemblies that have stopped turning slide along what they hit.
 *
 * Two convex shapes that only translate cannot meet while they stay on either side of a plane, so for them a hit is one
 * exact linear bound. The bounds are met by projecting onto each in turn. Every projection is an inelastic impact
 * between two centres of mass, so it keeps the momentum and adds no energy, whether or not they all settle.
 *
 * Reads the moves. Writes the restraints' planes, the paths' velocities and the state's. */
#ifndef CHI_STEP_COARSE_SLIDE_H
#define CHI_STEP_COARSE_SLIDE_H

#include "step/collide/hit.h"

/* Adds the plane of a hit to one of its assemblies, whose end is posed. False if that has no room, or the hit no
 * normal. */
bool chi_add_slide_plane(step_island *island, uint32_t assembly, const hit *found);

/* Marks each assembly whose path it has changed. */
void chi_slide(step_island *island);

#endif
