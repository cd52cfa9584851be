#include "step/islands.h"

#include "model/motion.h"
#include "step/events.h"
#include "step/move.h"
#include "step/poses.h"

static uint32_t leader_of(envelope *envelopes, uint32_t assembly) {
    while (envelopes[assembly].leader != assembly) {
        envelopes[assembly].leader = envelopes[envelopes[assembly].leader].leader;
        assembly = envelopes[assembly].leader;
    }
    return assembly;
}

static void open_envelope(step_context *step, uint32_t assembly) {
    const chi_model *model = step->model;
    const model_assembly *plan = &model->assemblies[assembly];
    envelope *space = &step->envelopes[assembly];
    root_state root = plan->base == CHI_NONE ? step->state->roots[assembly]
                                             : chi_scripted_state(model, step->state, plan->base, step->substep);
    double time = substep_time(model);
    space->axes = plan->symmetry == SYMMETRY_SPHERICAL ? TRANSFORM_IDENTITY.axes : mat3_from_quat(root.rotation);
    space->origin = root.position;
    space->travel = mul(root.velocity, time);
    space->centre = add(root.position, mat3_apply(&space->axes, bounds_centre(plan->box)));
    double turn = least(1.25 * chi_root_turn_rate(plan, &space->axes, root.spin) * time, 2);
    space->margin = ISLAND_SLACK + turn * plan->radius + norm(model->settings.gravity) * time * time;
    vec3 half = add(rotated_half(&space->axes, bounds_half(plan->box)), mul(vec3_abs(space->travel), 0.5));
    space->box = bounds_around(add_scaled(space->centre, space->travel, 0.5), add(half, splat(space->margin)));
    space->leader = assembly;
    space->due = true;
    space->counts.work = 0;
    space->stray = false;
}

/* Whether an axis of the first one's box shows that the two stay more than `margin` apart. */
static bool parted_by_faces(const envelope *a, vec3 half_a, const envelope *b, vec3 half_b, double margin) {
    vec3 half_travel = mat3_unapply(&a->axes, mul(sub(b->travel, a->travel), 0.5));
    vec3 offset = add(mat3_unapply(&a->axes, sub(b->centre, a->centre)), half_travel);
    mat3 turned = {mat3_unapply(&a->axes, b->axes.x), mat3_unapply(&a->axes, b->axes.y),
                   mat3_unapply(&a->axes, b->axes.z)};
    vec3 room = sub(vec3_abs(offset), add(add(half_a, rotated_half(&turned, half_b)), vec3_abs(half_travel)));
    return most(most(room.x, room.y), room.z) > margin;
}

/* Joins their islands if they may meet, and says whether it did. */
static bool join_if_near(step_context *step, uint32_t first, uint32_t second) {
    envelope *envelopes = step->envelopes;
    const envelope *a = &envelopes[first];
    const envelope *b = &envelopes[second];
    uint32_t leader_a = leader_of(envelopes, first);
    uint32_t leader_b = leader_of(envelopes, second);
    vec3 half_a = bounds_half(step->model->assemblies[first].box);
    vec3 half_b = bounds_half(step->model->assemblies[second].box);
    double margin = a->margin + b->margin;
    if (leader_a == leader_b || parted_by_faces(a, half_a, b, half_b, margin) ||
        parted_by_faces(b, half_b, a, half_a, margin)) {
        return false;
    }
    uint32_t leader = leader_a < leader_b ? leader_a : leader_b;
    envelopes[leader_a].leader = leader;
    envelopes[leader_b].leader = leader;
    envelopes[leader].due = true;
    return true;
}

static range *due_island(const step_context *step, uint32_t assembly) {
    uint32_t leader = step->envelopes[assembly].leader;
    return step->envelopes[leader].due ? &step->islands->ranges[step->islands->index_of[leader]] : NULL;
}

/* Lists the islands that are due, each with its assemblies in order. */
static void list_islands(step_context *step) {
    step->islands->count = 0;
    EACH_ENABLED(assembly, step) {
        uint32_t leader = leader_of(step->envelopes, assembly);
        step->envelopes[assembly].leader = leader;
        if (leader == assembly && step->envelopes[leader].due) {
            step->islands->index_of[leader] = step->islands->count;
            step->islands->ranges[step->islands->count++] = (range){0, 0};
        }
        if (step->envelopes[leader].due) {
            step->islands->ranges[step->islands->index_of[leader]].count++;
        }
    }
    for (uint32_t i = 0, first = 0; i < step->islands->count; i++) {
        step->islands->ranges[i].first = first;
        first += step->islands->ranges[i].count;
        step->islands->ranges[i].count = 0;
    }
    EACH_ENABLED(assembly, step) {
        range *members = due_island(step, assembly);
        if (members) {
            step->islands->members[members->first + members->count++] = assembly;
        }
    }
    EACH_ENABLED(assembly, step) { step->envelopes[assembly].due = false; }
}

/* With `only_strays`, pairs that both kept within their margins are known to be apart. */
static bool join_overlapping(step_context *step, bool only_strays) {
    box_index *index = &step->islands->envelopes;
    for (uint32_t i = 0; i < step->enabled_count; i++) {
        index->boxes[i] = step->envelopes[step->enabled[i]].box;
    }
    chi_index_update(index, step->enabled_count);
    bool joined = false;
    uint32_t *found = step->workers[0].found_members;
    for (uint32_t i = 0; i < step->enabled_count; i++) {
        if (!only_strays || step->envelopes[step->enabled[i]].stray) {
            EACH_IN_RANGE(j, 0, index_search(index, &index->boxes[i], only_strays ? 0 : i + 1, found)) {
                joined |= join_if_near(step, step->enabled[i], step->enabled[found[j]]);
            }
        }
    }
    return joined;
}

void chi_form_islands(step_context *step) {
    EACH_ENABLED(assembly, step) { open_envelope(step, assembly); }
    join_overlapping(step, false);
    list_islands(step);
}

bool chi_merge_strays(step_context *step) {
    bool any_stray = false;
    EACH_ENABLED(assembly, step) {
        envelope *space = &step->envelopes[assembly];
        space->stray |= space->strayed > space->margin;
        space->margin = space->strayed;
        any_stray |= space->stray;
    }
    if (!any_stray || !join_overlapping(step, true)) {
        return false;
    }
    list_islands(step);
    const range *last = &step->islands->ranges[step->islands->count - 1];
    for (uint32_t i = 0; i < last->first + last->count; i++) {
        uint32_t assembly = step->islands->members[i];
        chi_state_copy_assembly(step->model, assembly, step->state, step->backup);
        step->events->counts[assembly] = step->events->restarts[assembly];
        step->poses[assembly].posed = false;
    }
    return true;
}
