/* Puts an assembly's links and parts where they are, and where a move would take them. */
#ifndef CHI_DYNAMICS_PLACEMENT_H
#define CHI_DYNAMICS_PLACEMENT_H

#include "dynamics/stepper.h"
#include "geometry/sweep.h"

/* From the state. It also factors the mass matrix. */
void chi_place(island *place, uint32_t assembly);

/* For the state's hinge angles, unless the assembly is constant. */
void chi_refactor(island *place, uint32_t assembly);

/* rad/s: how fast a spin of the root turns the assembly's outline. */
double chi_root_turn_rate(const model_assembly *plan, const mat3 *axes, vec3 spin);

/* rad/s: the same for its fastest link, at the state's velocities. A rotor that touches nothing counts for less. */
double chi_fastest_turn_rate(const island *place, uint32_t assembly);

/* m/s: the fastest that it is lifted off a contact. One that turns fast curves into it faster than PUSH_SPEED. */
double chi_lift_speed(const island *place, uint32_t assembly);

/* Sets the velocities of the next move, which is `place->move` long, and what follows from them. */
void chi_aim(island *place, uint32_t assembly);

/* Places the end of that move, or of its first `time`. */
void chi_place_end(island *place, uint32_t assembly, double time);

/* A part on its move. The mover borrows `context`. */
typedef struct part_context {
    const island *place;
    uint32_t part;
} part_context;

mover chi_part_mover(const part_context *context);

/* The spin of a link, and the velocity of its material at a point of the world. */
spatial chi_link_velocity(const island *place, uint32_t assembly, uint32_t link, vec3 point);

#endif
