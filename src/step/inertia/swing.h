/* The motion of a tree whose mass matrix changes as its hinges turn.
 *
 * The state of a tree that falls on a base holds gravity's impulse for the rest of the substep, as the solver needs it.
 * That is taken out for a move, in which gravity acts all the time, and what is left of it is put back afterwards. */
#ifndef CHI_STEP_INERTIA_SWING_H
#define CHI_STEP_INERTIA_SWING_H

#include "step/context.h"

/* Reads the state. Sets the path and the hinges' rates to those that end where free flight does, if the move is
 * `flown` or has to be, and keeps the velocities of that end. */
void chi_plan_swing(step_island *island, uint32_t assembly);

/* Adds to the state gravity's impulse over `time`, if the tree falls on a base. An impact has it taken out, by a
 * negative time, and then put back. */
void chi_shift_swing(step_island *island, uint32_t assembly, double time);

/* Gives the state the velocities that it has after `time` along the path. Its pose is still that of the start. */
void chi_finish_swing(step_island *island, uint32_t assembly, double time);

#endif
