#include "step/wake.h"

#include "model/motion.h"
#include "step/budget.h"
#include "step/poses.h"

/* m/s: more than any that is calm, so that being quiet is enough. */
#define UNKNOWN_PACE 1

void chi_list_awake(step_context *step) {
    const chi_model *model = step->model;
    const world_state *state = step->state;
    uint32_t count = 0;
    uint32_t asleep = 0;
    step->own_budget = step->spare_shares = 0;
    for (uint32_t assembly = 0; assembly < model->assembly_count; assembly++) {
        if (state->rests[assembly].asleep) {
            asleep++;
        } else if (state->enabled[model->assemblies[assembly].tree]) {
            step->awake[count++] = assembly;
            step->own_budget += own_budget(&model->assemblies[assembly]);
            step->spare_shares += spare_shares(&model->assemblies[assembly]);
        }
    }
    step->awake_count = count;
    step->sleepers->current &= 2 * asleep >= step->sleepers->index.count;
    step->asleep_count = asleep;
}

void chi_wake(step_context *step, uint32_t assembly) {
    const model_assembly *plan = &step->model->assemblies[assembly];
    rest_state *rest = &step->state->rests[assembly];
    step->poses[assembly].posed &= !rest->asleep;
    EACH_IN_RANGE(link, plan->links.first, rest->asleep && plan->reports_loads ? plan->links.count : 0) {
        step->state->held[link] = (load_state){ZERO, ZERO};
    }
    *rest = (rest_state){0};
}

void chi_stir(step_context *step, uint32_t assembly) {
    chi_wake(step, assembly);
    step->state->rests[assembly] = (rest_state){.anchor = root_pose(&step->state->roots[assembly]),
                                                .anchor_spin = step->state->roots[assembly].spin,
                                                .last_pace = UNKNOWN_PACE,
                                                .calm_frames = CALM_FRAMES - PERIOD_FRAMES};
}

/* Holds the assembly at any hinge angles, and all that it can have a contact with. */
static bounds resting_box(const step_context *step, uint32_t assembly) {
    const model_assembly *plan = &step->model->assemblies[assembly];
    transform root = transform_from_pose(root_pose(&step->state->roots[assembly]));
    bounds box = bounds_transform(&root, plan->box);
    bounds ball = bounds_around(root.origin, splat(plan->radius));
    bounds both = {vec3_most(box.low, ball.low), vec3_least(box.high, ball.high)};
    return bounds_grow(plan->symmetry == SYMMETRY_SPHERICAL ? ball : both, step->model->settings.prediction_distance);
}

static void list_sleepers(step_context *step) {
    sleeper_list *list = step->sleepers;
    uint32_t count = 0;
    for (uint32_t assembly = 0; assembly < step->model->assembly_count; assembly++) {
        if (step->state->rests[assembly].asleep) {
            list->assemblies[count] = assembly;
            list->index.boxes[count++] = resting_box(step, assembly);
        }
    }
    chi_index_update(&list->index, count);
    list->current = true;
}

uint32_t chi_find_sleepers(step_context *step, const bounds *region) {
    sleeper_list *list = step->sleepers;
    if (!list->current) {
        list_sleepers(step);
    }
    uint32_t count = 0;
    EACH_IN_RANGE(i, 0, index_search(&list->index, region, 0, list->found)) {
        uint32_t assembly = list->assemblies[list->found[i]];
        list->found[count] = assembly;
        /* Only a forged snapshot has a sleeper that is disabled. */
        count += step->state->rests[assembly].asleep && step->state->enabled[step->model->assemblies[assembly].tree];
    }
    return count;
}

/* True if it woke any. */
static bool wake_within(step_context *step, bounds region, bool only_susceptible) {
    bool woke = false;
    EACH_IN_RANGE(i, 0, chi_find_sleepers(step, &region)) {
        uint32_t assembly = step->sleepers->found[i];
        if (!only_susceptible || step->model->assemblies[assembly].susceptible) {
            chi_wake(step, assembly);
            woke = true;
        }
    }
    return woke;
}

static bool wake_in_reach(step_context *step, const model_body *body, const frame_motion *motion) {
    bool touched = !bounds_is_empty(body->reach) && wake_within(step, chi_frame_range(motion, body->reach), false);
    bool drawn = !bounds_is_empty(body->field) && wake_within(step, chi_frame_range(motion, body->field), true);
    return touched || drawn;
}

void chi_wake_around(step_context *step, uint32_t body) {
    const model_body *plan = &step->model->bodies[body];
    if (!step->state->enabled[body]) {
        return;
    }
    if (plan->type == CHI_BODY_DYNAMIC) {
        wake_within(step, resting_box(step, plan->assembly), false);
        chi_wake(step, plan->assembly);
    } else {
        frame_motion motion = chi_frame_motion(step->model, step->state, body);
        wake_in_reach(step, plan, &motion);
    }
}

bool chi_wake_for_kinematics(step_context *step) {
    bool woke = false;
    EACH_LISTED(body, step->model->kinematic_bodies, step->model->kinematic_count) {
        if (step->state->enabled[body]) {
            frame_motion motion = chi_frame_motion(step->model, step->state, body);
            woke |= motion.moves && wake_in_reach(step, &step->model->bodies[body], &motion);
        }
    }
    return woke;
}
