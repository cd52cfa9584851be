/* The free turning of an assembly whose mass matrix is constant: a rigid body, or a gyrostat such as a car.
 *
 * Along any path, of any length, the kinetic energy is kept exactly. Along the planned path, so is the angular
 * momentum. */
#ifndef CHI_STEP_INERTIA_SPIN_H
#define CHI_STEP_INERTIA_SPIN_H

#include "step/context.h"

/* Reads the state. Sets the path's spin, and its twist, to those that end where free motion does. Unless the body
 * is round, the move has to be `flown`. */
void chi_plan_spin(step_island *island, uint32_t assembly);

/* Gives the state the spins that it has after `time` along the path. The poses have been turned over to that moment. */
void chi_finish_spin(step_island *island, uint32_t assembly, double time);

#endif
