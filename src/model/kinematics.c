#include "model/kinematics.h"

#include "model/motion.h"

/* Carries a frame that is given relative to `parent` into what that is relative to. */
static root_state carry(const root_state *parent, root_state child) {
    vec3 position = pose_apply(root_pose(parent), child.position);
    return (root_state){position, quat_mul(parent->rotation, child.rotation),
                        add(point_velocity(parent, position), rotate(parent->rotation, child.velocity)),
                        add(parent->spin, rotate(parent->rotation, child.spin))};
}

root_state chi_link_state(const chi_model *model, const root_state *root, const hinge_state *hinges, uint32_t assembly,
                          uint32_t link) {
    uint32_t first = model->assemblies[assembly].links.first;
    root_state result = {ZERO, QUAT_IDENTITY, ZERO, ZERO};
    for (; link > 0; link = model->links[first + link].parent) {
        const model_link *plan = &model->links[first + link];
        const hinge_state *hinge = &hinges[first + link];
        root_state joint = {plan->anchor, chi_quat_about(plan->axis, hinge->angle), ZERO,
                            mul(plan->axis, hinge->speed)};
        result = carry(&joint, result);
    }
    return carry(root, result);
}

static uint32_t parent_body(const chi_model *model, uint32_t body) {
    const model_body *plan = &model->bodies[body];
    if (plan->type != CHI_BODY_DYNAMIC) {
        return body;
    }
    return model->links[model->assemblies[plan->assembly].links.first + model->links[plan->link].parent].body;
}

bool chi_may_touch_in_tree(const chi_model *model, uint32_t body, uint32_t other) {
    return body != other && parent_body(model, body) != other && parent_body(model, other) != body;
}
