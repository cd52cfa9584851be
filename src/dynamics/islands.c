#include "dynamics/islands.h"

#include "dynamics/placement.h"

static uint32_t leader_of(claim *claims, uint32_t assembly) {
    while (claims[assembly].leader != assembly) {
        claims[assembly].leader = claims[claims[assembly].leader].leader;
        assembly = claims[assembly].leader;
    }
    return assembly;
}

static void stake_claim(chi_world *world, uint32_t assembly) {
    const chi_model *model = world->model;
    const model_assembly *plan = &model->assemblies[assembly];
    claim *space = &world->stepper->claims[assembly];
    root_state root = plan->base == CHI_NONE ? world->state.roots[assembly]
                                             : chi_glide(model, &world->state, plan->base, world->stepper->substep);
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
    space->stray = false;
}

/* Whether an axis of the first one's box shows that the two stay more than `margin` apart. */
static bool parted_by_faces(const claim *a, vec3 half_a, const claim *b, vec3 half_b, double margin) {
    vec3 half_travel = mat3_unapply(&a->axes, mul(sub(b->travel, a->travel), 0.5));
    vec3 offset = add(mat3_unapply(&a->axes, sub(b->centre, a->centre)), half_travel);
    mat3 turned = {mat3_unapply(&a->axes, b->axes.x), mat3_unapply(&a->axes, b->axes.y),
                   mat3_unapply(&a->axes, b->axes.z)};
    vec3 room = sub(vec3_abs(offset), add(add(half_a, rotated_half(&turned, half_b)), vec3_abs(half_travel)));
    return most(most(room.x, room.y), room.z) > margin;
}

/* Joins their islands if they may meet, and says whether it did. */
static bool join_if_near(chi_world *world, uint32_t first, uint32_t second) {
    claim *claims = world->stepper->claims;
    const claim *a = &claims[first];
    const claim *b = &claims[second];
    uint32_t leader_a = leader_of(claims, first);
    uint32_t leader_b = leader_of(claims, second);
    vec3 half_a = bounds_half(world->model->assemblies[first].box);
    vec3 half_b = bounds_half(world->model->assemblies[second].box);
    double margin = a->margin + b->margin;
    if (leader_a == leader_b || parted_by_faces(a, half_a, b, half_b, margin) ||
        parted_by_faces(b, half_b, a, half_a, margin)) {
        return false;
    }
    uint32_t leader = leader_a < leader_b ? leader_a : leader_b;
    claims[leader_a].leader = leader;
    claims[leader_b].leader = leader;
    claims[leader].due = true;
    return true;
}

static range *due_island(const stepper *work, uint32_t assembly) {
    uint32_t leader = work->claims[assembly].leader;
    return work->claims[leader].due ? &work->islands[work->island_of[leader]] : NULL;
}

/* Lists the islands that are due, each with its assemblies in order. */
static void list_islands(chi_world *world) {
    stepper *work = world->stepper;
    work->island_count = 0;
    EACH_ENABLED(assembly, work) {
        uint32_t leader = leader_of(work->claims, assembly);
        work->claims[assembly].leader = leader;
        if (leader == assembly && work->claims[leader].due) {
            work->island_of[leader] = work->island_count;
            work->islands[work->island_count++] = (range){0, 0};
        }
        if (work->claims[leader].due) {
            work->islands[work->island_of[leader]].count++;
        }
    }
    for (uint32_t i = 0, first = 0; i < work->island_count; i++) {
        work->islands[i].first = first;
        first += work->islands[i].count;
    }
    /* One list is filled from its end and the other from its start, so that the counts end as they were. */
    for (uint32_t i = work->enabled_count; i-- > 0;) {
        range *members = due_island(work, work->along_x[i].index);
        if (members) {
            work->members_along_x[members->first + --members->count] = work->along_x[i];
        }
    }
    EACH_ENABLED(assembly, work) {
        range *members = due_island(work, assembly);
        if (members) {
            work->members[members->first + members->count++] = assembly;
        }
    }
    EACH_ENABLED(assembly, work) { work->claims[assembly].due = false; }
}

/* Sweeps along X. With `only_strays`, pairs that both kept within their margins are known to be apart. */
static bool join_overlapping(chi_world *world, bool only_strays) {
    stepper *work = world->stepper;
    ranked *order = work->along_x;
    bounds *boxes = work->workers[0].sorted_boxes;
    for (uint32_t i = 0; i < work->enabled_count; i++) {
        order[i].key = work->claims[order[i].index].box.low.x;
    }
    chi_rank(order, work->enabled_count);
    for (uint32_t i = 0; i < work->enabled_count; i++) {
        boxes[i] = work->claims[order[i].index].box;
    }
    bool joined = false;
    for (uint32_t i = 0; i < work->enabled_count; i++) {
        uint32_t *overlapped = work->workers[0].overlapped;
        EACH_IN_RANGE(j, 0, chi_overlaps_after(boxes, work->enabled_count, i, 0, overlapped)) {
            uint32_t other = order[overlapped[j]].index;
            if (!only_strays || work->claims[order[i].index].stray || work->claims[other].stray) {
                joined |= join_if_near(world, order[i].index, other);
            }
        }
    }
    return joined;
}

void chi_form_islands(chi_world *world) {
    EACH_ENABLED(assembly, world->stepper) { stake_claim(world, assembly); }
    join_overlapping(world, false);
    list_islands(world);
}

bool chi_mend_islands(chi_world *world) {
    stepper *work = world->stepper;
    bool any_stray = false;
    EACH_ENABLED(assembly, work) {
        claim *space = &work->claims[assembly];
        space->stray |= space->strayed > space->margin;
        space->margin = space->strayed;
        any_stray |= space->stray;
    }
    if (!any_stray || !join_overlapping(world, true)) {
        return false;
    }
    list_islands(world);
    const range *last = &work->islands[work->island_count - 1];
    for (uint32_t i = 0; i < last->first + last->count; i++) {
        uint32_t assembly = work->members[i];
        chi_state_copy_assembly(world->model, assembly, &world->state, &world->spare);
        work->claims[assembly].event_count = work->claims[assembly].events_before;
        work->assemblies[assembly].placed = false;
    }
    return true;
}
