/* One frame: each substep forms islands and runs them. It writes the state, the backup and the events. */
#ifndef CHI_STEP_FRAME_H
#define CHI_STEP_FRAME_H

#include "step/context.h"

chi_step_output chi_step_frame(step_context *step);

/* Clears the hinge loads, which describe the last frame. */
void chi_forget_output(step_context *step);

#endif
