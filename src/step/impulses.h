/* Changes an assembly's velocities. Reads its poses and mass matrix, and writes its state. */
#ifndef CHI_STEP_IMPULSES_H
#define CHI_STEP_IMPULSES_H

#include "step/context.h"

/* Impulses from outside are gathered between these two, in world axes. */
void chi_begin_impulses(step_island *island, uint32_t assembly);
void chi_add_impulse(step_island *island, uint32_t assembly, uint32_t link, vec3 point, spatial impulse);
void chi_end_impulses(step_island *island, uint32_t assembly);

/* Turns the worker's whitened change into one of the hinges' speeds, in place, and returns that of
 * the root, in world axes. */
spatial chi_velocity_change(step_island *island, uint32_t assembly);

/* Applies such a change of the root and the hinges, within the caps. */
void chi_change_velocities(step_island *island, uint32_t assembly, spatial change);

/* Holds the speeds to their caps, and reports it. */
void chi_cap_velocities(step_island *island, uint32_t assembly);

#endif
