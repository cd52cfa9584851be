/* Plans all the memory that a world's steps will ever use. */
#ifndef CHI_STEP_SCRATCH_H
#define CHI_STEP_SCRATCH_H

#include "step/context.h"

/* For a context whose model and host are set. The arena tells if memory has run out. */
void chi_reserve_scratch(step_context *step, arena *memory);

#endif
