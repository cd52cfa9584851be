/* Turns hits into contacts that the next solve has to take.
 *
 * A pair can hit again after it has been solved: it curves into its contact, or the solve left a residual, or its
 * manifold faces another way than the hit. All of these get one answer, which grows with each repeat in the substep:
 *
 *   1. The push lifts the pair apart, twice as far each time, from LEAST_LIFT to MOST_LIFT.
 *   2. From INSISTENT_REPEATS on, its contact is the very gap that the sweep found, whatever hides that.
 *   3. At MOST_REPEATS, a hit that gains no time is a stall, and the island makes a coarse move (coarse.h).
 *
 * Reads each assembly's earliest hit, and writes its confirmed ones. */
#ifndef CHI_STEP_CCD_CONFIRM_H
#define CHI_STEP_CCD_CONFIRM_H

#include "step/context.h"

/* For an island that is to stop at `now`. Later hits are solved along with those, across their gaps, if these are short
 * and nothing is to bounce: a heap then pays for one solve, not one a hit.  True on a stall.
 */
bool chi_confirm_hits(step_island *island, double now);

#endif
