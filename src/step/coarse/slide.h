/* Assemblies slide along what they hit, by changes to their straight-line velocities alone.
 *
 * Two convex shapes that only translate cannot meet while they stay on either side of a plane, so for them a hit is one
 * exact linear bound; for those that turn it is a good guess. The bounds are met by projecting onto each in turn. On
 * the state, every projection is an inelastic impact between two centres of mass, so it keeps the momentum and adds no
 * energy, whether or not they all settle.
 *
 * Reads the moves and the manifolds. Writes the restraints' planes, the paths' velocities and the state's. */
#ifndef CHI_STEP_COARSE_SLIDE_H
#define CHI_STEP_COARSE_SLIDE_H

#include "step/collide/hit.h"

/* Adds the plane of a settled hit to one of its assemblies, whose ends are posed. The oldest plane gives way.
 * False if one that still turns would have to be flung clear: it is then better stopped. */
bool chi_add_slide_plane(step_island *island, uint32_t assembly, const hit *found);

/* Marks each assembly whose path it has changed. */
void chi_slide(step_island *island);

#endif
