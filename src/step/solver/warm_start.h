/* Starts a contact's block from the forces that it had in the last substep.
 *
 * Reads the manifold's memory and frame, and the block's offsets. Writes the block's impulses. */
#ifndef CHI_STEP_SOLVER_WARM_START_H
#define CHI_STEP_SOLVER_WARM_START_H

#include "step/collide/manifold.h"
#include "step/solver/block.h"

/* `rolls` says that the contact has a block for rolling resistance as well. */
void chi_warm_start(const step_island *island, const manifold *contact, bool rolls, block *filled);

#endif
