/* How fixed and kinematic bodies move. Within a substep each has one velocity and one spin. */
#ifndef CHI_DYNAMICS_GLIDE_H
#define CHI_DYNAMICS_GLIDE_H

#include "base/trigonometry.h"
#include "dynamics/model.h"

/* A body on a motion curve. Its velocity and spin are those that carry it through the next substep. */
root_state chi_follow_curve(chi_pose rest, const chi_motion *motion, double substeps_done, double substeps_a_second);

/* A body that is not dynamic, at the start of a substep of the state's frame. */
root_state chi_glide(const chi_model *model, const world_state *state, uint32_t body, uint32_t substep);

static inline chi_pose root_pose(const root_state *root) { return (chi_pose){root->position, root->rotation}; }

/* Where a root that keeps its velocity and spin is after `time`. */
static inline chi_pose root_pose_after(const root_state *root, double time) {
    quat turned = quat_mul(chi_quat_from_turn(mul(root->spin, time)), root->rotation);
    /* One Newton step keeps a length that is within rounding of 1 there. */
    double s = 1.5 - 0.5 * quat_dot(turned, turned);
    return (chi_pose){add_scaled(root->position, root->velocity, time),
                      {turned.x * s, turned.y * s, turned.z * s, turned.w * s}};
}

/* Holds all that a box in a fixed or kinematic body can ever cover. */
bounds chi_glide_range(const model_body *body, bounds box);

#endif
