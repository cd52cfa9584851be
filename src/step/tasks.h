/* Shares the islands among the host's threads. Results never depend on how. */
#ifndef CHI_STEP_TASKS_H
#define CHI_STEP_TASKS_H

#include "step/context.h"

/* Runs each island that is due, and returns when all have. */
void chi_run_islands(step_context *step);

#endif
