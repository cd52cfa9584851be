#include "model/motion.h"

#include "model/limits.h"

static double triangle_wave(double cycle) {
    double shifted = cycle - 0.25;
    return 1 - 4 * fabs(shifted - chi_round(shifted));
}

static double amplitude_share(chi_curve curve, double cycle) {
    if (curve == CHI_CURVE_LINEAR) {
        return triangle_wave(cycle);
    }
    if (curve == CHI_CURVE_STEP) {
        double ramp = clamp(2 * triangle_wave(cycle), -1, 1);
        return 0.5 * ramp * (3 - ramp * ramp);
    }
    return chi_sine_cosine(2 * PI * cycle).sine;
}

root_state chi_follow_curve(chi_pose rest, const chi_motion *motion, double substeps_done, double substeps_a_second) {
    double substeps_a_period = substeps_a_second * motion->period;
    double cycle = substeps_done / substeps_a_period + motion->phase;
    cycle -= chi_floor(cycle);
    double share = amplitude_share(motion->curve, cycle);
    double share_rate = (amplitude_share(motion->curve, cycle + 1 / substeps_a_period) - share) * substeps_a_second;
    double angle = motion->turn * share;
    double angle_rate = motion->turn * share_rate;
    if (motion->curve == CHI_CURVE_CONTINUOUS) {
        double full_turn = motion->turn < 0 ? -2 * PI : 2 * PI;
        angle = full_turn * cycle;
        angle_rate = full_turn / motion->period;
    }
    vec3 axis = rotate(rest.rotation, motion->axis);
    return (root_state){add_scaled(rest.position, axis, motion->travel * share),
                        quat_mul(chi_quat_about(axis, angle), rest.rotation), mul(axis, motion->travel * share_rate),
                        mul(axis, angle_rate)};
}

root_state chi_scripted_state(const chi_model *model, const world_state *state, uint32_t body, uint32_t substep) {
    const model_body *plan = &model->bodies[body];
    if (plan->type == CHI_BODY_FIXED) {
        return (root_state){plan->pose.position, plan->pose.rotation, ZERO, ZERO};
    }
    double substeps = model->settings.substeps;
    if (plan->root == CHI_NONE) {
        return chi_follow_curve(plan->pose, &plan->motion, (double)state->frame * substeps + substep,
                                substeps * CHI_FRAMES_PER_SECOND);
    }
    root_state root = state->roots[plan->root];
    if (substep > 0) {
        chi_pose pose = root_pose_after(&root, substep / (substeps * CHI_FRAMES_PER_SECOND));
        root.position = pose.position;
        root.rotation = pose.rotation;
    }
    return root;
}

bounds chi_motion_range(const model_body *body, bounds box) {
    const chi_motion *motion = &body->motion;
    if (body->type == CHI_BODY_FIXED) {
        return box;
    }
    if (motion->curve == CHI_CURVE_NONE) {
        return bounds_around(ZERO, splat(10 * MAX_COORDINATE));
    }
    transform rest = transform_from_pose(body->pose);
    vec3 axis = mat3_apply(&rest.axes, motion->axis);
    bounds covered = bounds_transform(&rest, box);
    if (motion->turn != 0 || motion->curve == CHI_CURVE_CONTINUOUS) {
        covered = bounds_around(rest.origin, splat(norm(vec3_most(vec3_abs(box.low), vec3_abs(box.high)))));
    }
    vec3 travel = vec3_abs(mul(axis, motion->travel));
    return (bounds){sub(covered.low, travel), add(covered.high, travel)};
}
