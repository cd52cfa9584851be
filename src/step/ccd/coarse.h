/* A move that is made whole, whatever it hits. It is how an island goes on when it cannot afford to stop for each hit.
 *
 * The paths are swept, and each assembly that hits something is restrained one step further (restraint.h), until a
 * sweep finds nothing. First it stops turning and slides (slide.h). If that does not settle, those that still collide
 * are welded into rigid zones, which keep their momentum or move with the obstacle that they have met (Provot 1997;
 * Harmon and others 2008). Every step is inelastic, and the last ones cannot fail. So nothing passes through and no
 * energy is added, but for a body that is crushed: it stays on its side of the fixed thing, and the moving one passes
 * into it.
 *
 * Reads the hits. Writes the restraints, the moves, the state's velocities and the events of crushes. */
#ifndef CHI_STEP_CCD_COARSE_H
#define CHI_STEP_CCD_COARSE_H

#include "step/context.h"

/* Plans paths for all of `island->move`. What would turn too far to be followed keeps its angle, and its speed. */
void chi_plan_coarse_move(step_island *island);

/* After those paths have been swept: changes them until they are safe, and leaves their ends posed. */
void chi_restrain(step_island *island);

#endif
