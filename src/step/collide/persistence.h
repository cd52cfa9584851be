/* What lasts of a contact from one solve to the next.
 *
 * Reads and writes the state's contacts and the manifolds' `memory`. Writes the contact events. */
#ifndef CHI_STEP_COLLIDE_PERSISTENCE_H
#define CHI_STEP_COLLIDE_PERSISTENCE_H

#include "step/context.h"

/* A unit guess at the normal: the remembered one, or the way from `other_centre` to the part. */
vec3 chi_guess_normal(const step_island *island, uint32_t part, uint32_t other, vec3 other_centre);

/* Matches an assembly's manifolds with the contacts in its state. */
void chi_recall_contacts(step_island *island, uint32_t assembly);

/* Reports what began, struck and ended, and stores the contacts that last. */
void chi_remember_contacts(step_island *island, uint32_t assembly);

/* Readies manifolds that have been solved and stored for a further solve, as a new collision would. */
void chi_reopen_manifolds(step_island *island);

/* For an assembly that has been disabled. */
void chi_end_contacts(step_island *island, uint32_t assembly);

#endif
