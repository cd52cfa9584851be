#include "dynamics/neighbours.h"

enum { OBSTACLE_BATCH = 16 };

/* m: more than any rounding, so that it is a part's own test that decides what is near it. */
#define SEARCH_MARGIN 1e-6

root_state chi_glide_now(const island *place, uint32_t body) {
    root_state glide = chi_glide(place->model, place->state, body, place->stepper->substep);
    if (place->clock > 0 && place->model->bodies[body].type == CHI_BODY_KINEMATIC) {
        chi_pose pose = root_pose_after(&glide, place->clock);
        glide.position = pose.position;
        glide.rotation = pose.rotation;
    }
    return glide;
}

static transform obstacle_on(chi_pose body, const model_obstacle *obstacle) {
    transform frame = transform_from_pose(body);
    return transform_mul(&frame, &obstacle->local);
}

transform chi_obstacle_now(const island *place, const model_obstacle *obstacle) {
    if (place->model->bodies[obstacle->body].type == CHI_BODY_FIXED) {
        return obstacle->local;
    }
    root_state glide = chi_glide_now(place, obstacle->body);
    return obstacle_on(root_pose(&glide), obstacle);
}

static transform neighbour_at(const void *context, double time) {
    const neighbour *moving = context;
    return obstacle_on(root_pose_after(&moving->glide, time), moving->obstacle);
}

/* What a moving obstacle covers within `time`. */
static bounds glide_bounds(const neighbour *moving, double time) {
    const model_obstacle *obstacle = moving->obstacle;
    bounds box = obstacle->mesh ? obstacle->box : bounds_around(ZERO, obstacle->shape.half);
    double arm = norm(vec3_most(vec3_abs(obstacle->box.low), vec3_abs(obstacle->box.high)));
    double sag = arm * least(0.125 * norm_squared(moving->glide.spin) * time * time, 2);
    return bounds_grow(bounds_union(bounds_transform(&moving->start, box), bounds_transform(&moving->end, box)), sag);
}

static uint32_t find_twigs(const tree *mesh, const bounds *region, uint32_t *twigs) {
    tree_walk walk;
    chi_tree_walk_start(&walk, mesh, region, TREE_TWIGS);
    return tree_walk_next(&walk, twigs, mesh->twig_count);
}

static bool meet_neighbour(island *place, const bounds *region, double time, uint32_t first_twig, neighbour *found) {
    const model_obstacle *obstacle = found->obstacle;
    found->moving = place->model->bodies[obstacle->body].type == CHI_BODY_KINEMATIC;
    found->twigs = (range){first_twig, 0};
    if (found->moving) {
        found->glide = chi_glide_now(place, obstacle->body);
        found->start = obstacle_on(root_pose(&found->glide), obstacle);
        found->end = time > 0 ? neighbour_at(found, time) : found->start;
        found->covered = glide_bounds(found, time);
        return bounds_overlap(&found->covered, region);
    }
    if (obstacle->mesh) {
        found->twigs.count = find_twigs(&obstacle->mesh->tree, region, place->worker->twigs + first_twig);
        return found->twigs.count > 0;
    }
    return true;
}

void chi_find_neighbours(island *place, const bounds *region, double time, bool sensors) {
    const chi_model *model = place->model;
    bounds grown = bounds_grow(*region, model->settings.prediction_distance + SEARCH_MARGIN);
    tree_walk walk;
    chi_tree_walk_start(&walk, &model->obstacle_tree, &grown, TREE_ITEMS);
    place->neighbour_count = 0;
    place->twig_count = 0;
    uint32_t found[OBSTACLE_BATCH];
    for (uint32_t count = OBSTACLE_BATCH; count == OBSTACLE_BATCH;) {
        count = tree_walk_next(&walk, found, OBSTACLE_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            const model_obstacle *obstacle = &model->obstacles[found[i]];
            bool sensor = !obstacle->mesh && model->colliders[obstacle->collider].sensor;
            neighbour *next = &place->worker->neighbours[place->neighbour_count];
            next->obstacle = obstacle;
            next->index = found[i];
            if (sensor == sensors && place->state->enabled[obstacle->body] &&
                meet_neighbour(place, &grown, time, place->twig_count, next)) {
                place->neighbour_count++;
                place->twig_count += next->twigs.count;
            }
        }
    }
}

/* Seen from a frame that turns about `frame`'s origin, a part's points gain a centrifugal and a Coriolis term. */
static double bend_seen_from(const island *place, uint32_t part, const root_state *frame) {
    const part_run *run = &place->stepper->parts[part];
    double spin = norm(frame->spin);
    if (spin == 0) {
        return run->bend;
    }
    solid shape = part_solid(place, part);
    double speed =
        norm(sub(place->stepper->assemblies[place->model->parts[part].assembly].path.velocity, frame->velocity)) +
        run->swing;
    double distance = norm(sub(shape.at->origin, frame->position)) + shape.shape->circumradius + speed * place->move;
    return run->bend + spin * (spin * distance + 2 * speed);
}

uint32_t chi_probe_mesh(island *place, uint32_t part, const neighbour *mesh, bool moving) {
    const chi_model *model = place->model;
    const part_run *run = &place->stepper->parts[part];
    const tree *triangles = &mesh->obstacle->mesh->tree;
    const convex *shape = &model->parts[part].shape;
    uint32_t now = part_now(place, part);
    uint32_t end = moving ? now ^ 1U : now;
    double sag_per_bend = moving ? 0.125 * square(place->move) : 0;
    tree_probe probe = {shape,
                        &run->at[now],
                        &run->at[end],
                        moving ? &run->swept : &run->box[now],
                        &run->box[end],
                        moving ? run->bend * sag_per_bend : 0,
                        model->settings.prediction_distance,
                        core_clearance(shape, model->settings.linear_error)};
    range twigs = mesh->twigs;
    transform seen[2];
    bounds seen_boxes[2];
    if (mesh->moving) {
        seen[0] = transform_between(&mesh->start, probe.start);
        seen[1] = transform_between(&mesh->end, probe.end);
        probe.sag = moving ? bend_seen_from(place, part, &mesh->glide) * sag_per_bend : 0;
        seen_boxes[1] = solid_bounds((solid){shape, &seen[1]});
        seen_boxes[0] = bounds_grow(bounds_union(solid_bounds((solid){shape, &seen[0]}), seen_boxes[1]), probe.sag);
        probe.start = &seen[0];
        probe.end = &seen[moving];
        probe.swept = &seen_boxes[0];
        probe.final = &seen_boxes[1];
        bounds region = bounds_grow(seen_boxes[0], probe.reach);
        twigs = (range){place->twig_count, find_twigs(triangles, &region, place->worker->twigs + place->twig_count)};
    }
    return probe_twigs(place, triangles, &probe, twigs);
}

bool chi_neighbour_is_near(const neighbour *convex_obstacle, const bounds *box, double reach) {
    bounds grown = bounds_grow(*box, reach);
    return bounds_overlap(&grown,
                          convex_obstacle->moving ? &convex_obstacle->covered : &convex_obstacle->obstacle->box);
}

static double sweep_tolerance(const island *place, const convex *shape) {
    return most(0.2 * core_clearance(shape, place->model->settings.linear_error), 2 * GAP_PRECISION);
}

sweep chi_sweep_of_obstacle(const part_context *part, const neighbour *obstacle, const convex *shape) {
    const island *place = part->place;
    const transform *rest = &obstacle->obstacle->local;
    sweep result = {chi_part_mover(part),
                    {shape, rest, rest, NULL, NULL},
                    place->move,
                    place->stepper->parts[part->part].bend,
                    false,
                    0};
    result.tolerance = sweep_tolerance(place, result.a.shape);
    if (obstacle->moving) {
        result.b = (mover){shape, &obstacle->start, &obstacle->end, neighbour_at, obstacle};
        result.bend = bend_seen_from(place, part->part, &obstacle->glide);
        result.in_frame_of_b = true;
    }
    return result;
}

sweep chi_sweep_of_parts(const part_context *a, const part_context *b) {
    const island *place = a->place;
    const model_part *other = &place->model->parts[b->part];
    sweep result = {chi_part_mover(a), chi_part_mover(b), place->move, 0, false, 0};
    result.tolerance = sweep_tolerance(place, result.a.shape);
    /* The frame of a round body may spin far faster than its outline does. */
    result.in_frame_of_b = other->carrier == 0 && place->model->assemblies[other->assembly].symmetry == SYMMETRY_NONE;
    result.bend = result.in_frame_of_b
                      ? bend_seen_from(place, a->part, &place->stepper->assemblies[other->assembly].path)
                      : place->stepper->parts[a->part].bend + place->stepper->parts[b->part].bend;
    return result;
}
