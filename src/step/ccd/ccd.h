/* Continuous collision: how much of a move an island may make.
 *
 * Reads the moves and the manifolds. Writes the hits, and what is near each part at the move's end. */
#ifndef CHI_STEP_CCD_CCD_H
#define CHI_STEP_CCD_CCD_H

#include "step/context.h"

/* Sweeps the move whose end is posed. Returns the time of the first hit, or HUGE_VALUE. */
double chi_find_hits(step_island *island);

/* How many different hits are the earliest of some assembly. */
uint32_t chi_count_hits(const step_island *island);

#endif
