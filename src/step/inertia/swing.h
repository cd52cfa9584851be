/* The motion of a tree whose mass matrix changes as its hinges turn.
 *
 * The state of a tree that falls on a base holds gravity's impulse for the rest of the substep, as the solver needs it.
 * That is taken out for a move, in which gravity acts all the time, and what is left of it is put back afterwards. */
#ifndef CHI_STEP_INERTIA_SWING_H
#define CHI_STEP_INERTIA_SWING_H

#include "step/context.h"

/* The velocity of a free tree's root, as seen from its centre of mass. None on a base. */
vec3 chi_root_velocity_in_tree(step_island *island, uint32_t assembly);

/* Reads the state. Sets the path and the hinges' rates to those that end where free flight does, if the move is
 * `flown` or has to be, and keeps the velocities of that end. */
void chi_plan_swing(step_island *island, uint32_t assembly);

/* Adds gravity's impulse over `time` to the state of a tree on a base. It is in doubles, so that taking it out again
 * leaves nothing behind. */
void chi_add_weight(step_island *island, uint32_t assembly, double time);

/* The same, if it is such a tree and falls. An impact has the impulse taken out by a negative time, and then put back.
 */
void chi_shift_swing(step_island *island, uint32_t assembly, double time);

/* For a move in which an assembly is only to translate. Until the end of that, the velocities of a free tree's root and
 * of its path are those of its centre of mass, so that they can be changed as a particle's are. One on a base is about
 * to be stopped, and no longer falls. */
void chi_stop_swing(step_island *island, uint32_t assembly);

/* Gives the state the velocities that it has after `time` along the path. Its pose is still that of the start. */
void chi_finish_swing(step_island *island, uint32_t assembly, double time);

#endif
