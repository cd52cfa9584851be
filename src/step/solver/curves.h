/* Lasting contacts whose points follow curves: a marble in a loop, the tip of a top, the rim of a coin.
 *
 * Such a point goes along the chords of its curve, and so meets each tangent at an angle. A row that stopped it there
 * would take the square of that angle out of the energy in each step. These rows let it leave as it came, and never
 * faster, so they add no energy either. Reads the manifold, and writes its rows. */
#ifndef CHI_STEP_SOLVER_CURVES_H
#define CHI_STEP_SOLVER_CURVES_H

#include "step/collide/manifold.h"
#include "step/solver/rows.h"

/* Between two bodies, or under a car, friction and knocks take far more than the chords do. */
static inline bool may_curve(const step_island *island, const manifold *contact) {
    const model_assembly *plan = &island->model->assemblies[island->model->parts[contact->part].assembly];
    return (plan->links.count == 1 || !plan->constant) && contact->memory.force > 0 &&
           other_assembly(island->model, contact) == CHI_NONE;
}

/* For pushing rows that have been set. */
void chi_leave_along_chord(const row_set *set, block *rows, const manifold *contact);

/* What to add to the slip that a round body's friction sees. `velocity` is at the anchor, and holds `fall` for the rest
 * of the substep. */
vec3 chi_rim_rebound(const step_island *island, const manifold *contact, spatial velocity, vec3 fall);

#endif
