#include "step/collide/neighbours.h"

#include "step/budget.h"
#include "step/collide/roaming.h"
#include "step/move.h"
#include "step/poses.h"

/* In the units of step/budget.h: for each search, and for each obstacle that it looks at. */
enum { SEARCH_WORK = 6, OBSTACLE_WORK = 6 };

/* m: more than any rounding, so that it is a part's own test that decides what is near it. */
#define SEARCH_MARGIN 1e-6

/* What a moving obstacle covers within `time`. */
static bounds moving_bounds(const neighbour *moving, double time) {
    const model_obstacle *obstacle = moving->obstacle;
    bounds box = obstacle->mesh ? obstacle->box : bounds_around(ZERO, obstacle->shape.half);
    double arm = norm(vec3_most(vec3_abs(obstacle->box.low), vec3_abs(obstacle->box.high)));
    double sag = arm * least(chord_sag(norm_squared(moving->carrier.spin), time), 2);
    return bounds_grow(bounds_union(bounds_transform(&moving->start, box), bounds_transform(&moving->end, box)), sag);
}

static uint32_t find_twigs(const tree *mesh, const bounds *region, uint32_t *twigs) {
    tree_walk walk;
    chi_tree_walk_start(&walk, mesh, region, TREE_TWIGS);
    return tree_walk_next(&walk, twigs, mesh->twig_count);
}

static void follow_obstacle(const step_island *island, double time, neighbour *found) {
    const model_obstacle *obstacle = found->obstacle;
    found->moving = island->model->bodies[obstacle->body].type == CHI_BODY_KINEMATIC;
    if (found->moving) {
        found->carrier = chi_scripted_state_now(island, obstacle->body);
        found->start = obstacle_on(root_pose(&found->carrier), obstacle);
        found->end = time > 0 ? neighbour_after(found, time) : found->start;
        found->covered = moving_bounds(found, time);
    }
}

neighbour chi_neighbour_of(const step_island *island, uint32_t obstacle, double time) {
    neighbour found = {.obstacle = &island->model->obstacles[obstacle], .index = obstacle};
    follow_obstacle(island, time, &found);
    return found;
}

static bool meet_neighbour(step_island *island, const bounds *region, double time, uint32_t first_twig,
                           neighbour *found) {
    const model_obstacle *obstacle = found->obstacle;
    follow_obstacle(island, time, found);
    found->twigs = (range){first_twig, 0};
    if (found->moving) {
        return bounds_overlap(&found->covered, region);
    }
    if (obstacle->mesh) {
        found->twigs.count = find_twigs(&obstacle->mesh->tree, region, island->worker->twigs + first_twig);
        return found->twigs.count > 0;
    }
    return true;
}

static inline void consider(step_island *island, const bounds *region, double time, bool sensors, uint32_t index) {
    const model_obstacle *obstacle = &island->model->obstacles[index];
    bool sensor = !obstacle->mesh && island->model->colliders[obstacle->collider].sensor;
    neighbour *next = &island->worker->neighbours[island->neighbour_count];
    next->obstacle = obstacle;
    next->index = index;
    if (sensor == sensors && island->state->enabled[obstacle->body] &&
        meet_neighbour(island, region, time, island->twig_count, next)) {
        island->neighbour_count++;
        island->twig_count += next->twigs.count;
    }
}

void chi_find_neighbours(step_island *island, const bounds *region, double time, bool sensors) {
    const chi_model *model = island->model;
    bounds grown = bounds_grow(*region, model->settings.prediction_distance + SEARCH_MARGIN);
    uint32_t *found = island->worker->found;
    tree_walk walk;
    chi_tree_walk_start(&walk, &model->obstacle_tree, &grown, TREE_ITEMS);
    uint32_t ranged = tree_walk_next(&walk, found, model->obstacle_tree.item_count);
    uint32_t count = ranged + index_search(&island->step->roaming->obstacles, &grown, 0, found + ranged);
    island->neighbour_count = 0;
    island->twig_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        consider(island, &grown, time, sensors, found[i] + (i < ranged ? 0 : model->obstacle_tree.item_count));
    }
    /* Whether a search at one instant is needed depends on what the last sweep left behind, so the sweeps pay for it.
     */
    island->work += time > 0 ? SEARCH_WORK + OBSTACLE_WORK * count + weigh_twigs(island->twig_count) : 0;
}

uint32_t chi_probe_moving_mesh(step_island *island, uint32_t part, const neighbour *mesh, const tree_probe *probe) {
    const tree *triangles = &mesh->obstacle->mesh->tree;
    bool moving = probe->start != probe->end;
    const transform seen[2] = {transform_between(&mesh->start, probe->start),
                               transform_between(&mesh->end, probe->end)};
    double sag = moving ? chord_sag(chi_acceleration_seen_from(island, part, &mesh->carrier), island->move) : 0;
    bounds final = solid_bounds((solid){probe->shape, &seen[1]});
    bounds swept = bounds_grow(bounds_union(solid_bounds((solid){probe->shape, &seen[0]}), final), sag);
    tree_probe relative = {probe->shape, &seen[0], &seen[moving], &swept, &final, sag, probe->reach, probe->depth};
    bounds region = bounds_grow(swept, probe->reach);
    range twigs = {island->twig_count, find_twigs(triangles, &region, island->worker->twigs + island->twig_count)};
    return pay_from_ration(island, MOVING_MESH_WORK + TWIG_WORK * weigh_twigs(twigs.count))
               ? probe_twigs(island, triangles, &relative, twigs)
               : CHI_NONE;
}

bool chi_neighbour_is_near(const neighbour *convex_obstacle, const bounds *box, double reach) {
    bounds grown = bounds_grow(*box, reach);
    return bounds_overlap(&grown,
                          convex_obstacle->moving ? &convex_obstacle->covered : &convex_obstacle->obstacle->box);
}
