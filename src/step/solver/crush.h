/* Finds a body that is caught between a kinematic one and something else that cannot yield.
 *
 * Its rows then have no solution. The impulses on the rows that fight grow without end while they cancel each other,
 * which is Farkas's certificate of that. For the rest of the substep the crusher no longer meets the body, so that the
 * fixed thing wins, and all else is solved as if nothing had happened.
 *
 * Reads a solve that did not converge. Writes the body's `crusher` and its event, and makes those manifolds inactive.
 */
#ifndef CHI_STEP_SOLVER_CRUSH_H
#define CHI_STEP_SOLVER_CRUSH_H

#include "step/solver/rows.h"

/* True if the rows have to be built and solved again. */
bool chi_drop_crusher(const row_set *set, const problem *solved);

#endif
