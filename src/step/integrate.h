/* The integrator.
 *
 * Reads the move. Writes the state's poses and velocities, and turns the poses over so that the end is the present. */
#ifndef CHI_STEP_INTEGRATE_H
#define CHI_STEP_INTEGRATE_H

#include "step/context.h"

/* Takes the end of the move as the present, and turns the velocities as inertia does over `time`. */
void chi_integrate(step_island *island, uint32_t assembly, double time);

#endif
