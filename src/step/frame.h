/* One frame: each substep forms islands and runs them. It writes the state, the backup and the events. */
#ifndef CHI_STEP_FRAME_H
#define CHI_STEP_FRAME_H

#include "step/context.h"

chi_step_output chi_step_frame(step_context *step);

/* Drops all that the steps so far have derived or reported, once the state has been replaced. */
void chi_forget_steps(step_context *step);

#endif
