/* Gravity, loads and magnets.
 *
 * Reads the state's loads. Writes the state's velocities and the move's `acceleration`, and brings the poses up to
 * date. */
#ifndef CHI_STEP_FORCES_H
#define CHI_STEP_FORCES_H

#include "step/context.h"

/* Follows a moving base, and gives the impulses of one whole substep. */
void chi_apply_forces(step_island *island, uint32_t assembly);

/* Before a bounce in the middle of a substep: takes back what the forces were to give a supported assembly in the rest
 * of it, and lets it fall freely instead. */
void chi_resume_fall(step_island *island, uint32_t assembly);

#endif
