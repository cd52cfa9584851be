/* One island's substep: forces once, then collide, solve, sweep and integrate until the time is used.
 *
 * Through those stages it writes the state and the records of its own members, and of nothing else. */
#ifndef CHI_STEP_SUBSTEP_H
#define CHI_STEP_SUBSTEP_H

#include "step/context.h"

void chi_run_island(step_context *step, worker *scratch, range members);

#endif
