/* Where links are and how they move, straight from a state. The step has its own faster way. */
#ifndef CHI_MODEL_KINEMATICS_H
#define CHI_MODEL_KINEMATICS_H

#include "model/model.h"

/* The link's frame in the world, with the velocity of its origin. `link` is within the assembly. */
root_state chi_link_state(const chi_model *model, const root_state *root, const hinge_state *hinges, uint32_t assembly,
                          uint32_t link);

static inline vec3 point_velocity(const root_state *frame, vec3 point) {
    return add(frame->velocity, cross(frame->spin, sub(point, frame->position)));
}

/* Two bodies of one tree with self-collision meet, unless they are one or a hinge joins them. */
bool chi_may_touch_in_tree(const chi_model *model, uint32_t body, uint32_t other);

#endif
