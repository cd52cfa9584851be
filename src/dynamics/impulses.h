/* Changes an assembly's velocities. It must be placed. */
#ifndef CHI_DYNAMICS_IMPULSES_H
#define CHI_DYNAMICS_IMPULSES_H

#include "dynamics/stepper.h"

/* Impulses from outside are gathered between these two, in world axes. */
void chi_begin_impulses(island *place, uint32_t assembly);
void chi_add_impulse(island *place, uint32_t assembly, uint32_t link, vec3 point, spatial impulse);
void chi_end_impulses(island *place, uint32_t assembly);

/* Turns the worker's whitened change into one of the hinges' speeds, in place, and returns that of
 * the root, in world axes. */
spatial chi_velocity_change(island *place, uint32_t assembly);

/* Applies the worker's whitened change, within the caps. */
void chi_change_velocities(island *place, uint32_t assembly);

/* Holds the speeds to their caps, and reports it. */
void chi_cap_velocities(island *place, uint32_t assembly);

/* Starts a substep: follows a moving base, applies gravity, loads and magnets, and sets the motors. */
void chi_apply_forces(island *place, uint32_t assembly);

/* Takes the end of the move as the present, and turns the velocities as inertia does over `time`. */
void chi_advance(island *place, uint32_t assembly, double time);

/* The momentum balance behind hinge loads. These do nothing unless the assembly reports them. */
void chi_open_ledger(island *place, uint32_t assembly);
void chi_enter_in_ledger(island *place, uint32_t assembly, uint32_t link, vec3 point, spatial impulse);
void chi_close_ledger(island *place, uint32_t assembly);

#endif
