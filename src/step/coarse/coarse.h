/* A move that is made whole, whatever it hits. It is how an island goes on when it cannot afford to stop for each hit.
 *
 * The paths are swept and changed, without any time passing, until a sweep finds nothing. Each pass looks only at what
 * the last one changed, and the remedies get cruder:
 *
 *   1. What would hit is solved across its gap (speculative.h), for as long as the island's reserve of work lasts.
 *   2. What still hits slides along that (slide.h), and stops turning if it keeps on hitting.
 *   3. What still hits is welded to what it meets (zones.h). This cannot fail.
 *
 * None of them adds energy. So nothing passes through, but for a body that is crushed: it stays on its side of the
 * fixed thing, and the moving one passes into it.
 *
 * Through those and the solver, it writes the members' velocities, moves, manifolds and events. */
#ifndef CHI_STEP_COARSE_COARSE_H
#define CHI_STEP_COARSE_COARSE_H

#include "step/context.h"

/* For an island whose contacts have been solved for all of `island->move`. Leaves safe paths, with their ends posed. */
void chi_find_coarse_move(step_island *island);

#endif
