/* The loads that hinges report, from a balance of momentum.
 *
 * Whatever a link's momentum gained that did not come from outside came through hinges. Summed
 * over all that hangs from a hinge, the inner ones cancel and that hinge's own impulse is left.
 *
 * Reads the state, and writes the records below. All of this does nothing unless the assembly reports loads. */
#ifndef CHI_STEP_JOINTS_LOADS_H
#define CHI_STEP_JOINTS_LOADS_H

#include "step/context.h"

typedef struct link_balance {
    spatial momentum;       /* at the start of the substep, plus all that has acted on the link from outside */
    spatial substep, frame; /* the impulse through its hinge, about the anchor */
} link_balance;

void chi_open_balance(step_island *island, uint32_t assembly);
void chi_add_to_balance(step_island *island, uint32_t assembly, uint32_t link, vec3 point, spatial impulse);
void chi_close_balance(step_island *island, uint32_t assembly);

#endif
