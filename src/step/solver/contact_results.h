/* What a solved block says of its manifold. Writes the manifold's results and warm start, and who was struck or held.
 */
#ifndef CHI_STEP_SOLVER_CONTACT_RESULTS_H
#define CHI_STEP_SOLVER_CONTACT_RESULTS_H

#include "step/collide/manifold.h"
#include "step/solver/block.h"
#include "step/solver/rows.h"

/* Reads each contact's load and impact. Then, once it is known who was struck, the warm starts. */
void chi_read_contact_block(const row_set *set, const block *solved, manifold *contact);
void chi_keep_contact_block(const row_set *set, const block *solved, manifold *contact);

#endif
