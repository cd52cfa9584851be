/* Contacts across a gap, for hits that a coarse move will not stop for. Each lets its pair close as far as touching.
 *
 * Reads the hits and the moves. Adds manifolds, and marks their groups as unsolved. */
#ifndef CHI_STEP_COARSE_SPECULATIVE_H
#define CHI_STEP_COARSE_SPECULATIVE_H

#include "step/context.h"

/* For the earliest hit of each assembly. False if none could be added. */
bool chi_add_speculative_contacts(step_island *island);

#endif
