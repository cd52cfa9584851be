#include "step/solver/curves.h"

#include "step/move.h"

/* The share of a rim's slip that is turned round. With all of it, an error in the slip would never die out. */
#define RIM_REBOUND 0.9
/* In what its wobble gives a rim in one move: a faster slip is a real one. */
#define MOST_RIM_SLIP 4.0

/* It makes up the depth that the last chord left, as in SHAKE (Ryckaert and others 1977). */
void chi_leave_along_chord(const row_set *set, block *rows, uint32_t row, const manifold *contact) {
    double depth = -contact->patch.points[row].separation;
    float leaving = (float)most(least(depth * set->inverse_move, contact->approach[row]), 0);
    rows->excess.at[row] -= leaving;
    rows->push[row] -= leaving;
    rows->alarm[row] -= leaving;
}

/* The rim of a wobbling body starts to slip in each move. If friction only stopped that, the rim would creep, and
 * friction would work on the creep. Turned round as in Moreau's rule, its mean is nearly none. */
vec3 chi_rim_rebound(const step_island *island, const manifold *contact, spatial velocity, vec3 fall) {
    uint32_t assembly = island->model->parts[contact->part].assembly;
    const gap *rim = deepest(contact);
    vec3 at_rim = add(velocity.linear, cross(velocity.angular, sub(rim->point, contact->anchor)));
    vec3 slip = reject(add_scaled(at_rim, fall, -island->left), rim->normal);
    double wobble = square(chi_fastest_turn_rate(island, assembly)) * island->model->assemblies[assembly].radius;
    return mul(slip, least(RIM_REBOUND, MOST_RIM_SLIP * wobble * island->move / (norm(slip) + 1e-30)));
}
