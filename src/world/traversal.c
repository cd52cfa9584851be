#include "world/traversal.h"

enum { BATCH = 64, MAX_STRETCHES = 64 };

/* m: keeps rounding from hiding a box that is only grazed, or has no thickness. */
#define MARGIN 1e-6

/* The moving box in some frame. */
typedef struct path {
    vec3 origin, translation, half;
} path;

static path path_in(const traversal *search, const transform *frame) {
    mat3 inverse = mat3_transpose(&frame->axes);
    return (path){transform_unapply(frame, search->origin), mat3_apply(&inverse, search->translation),
                  add(rotated_half(&inverse, search->half), splat(MARGIN))};
}

/* Narrows the shares of the move from *enter to *leave to those at which it overlaps `box`. */
static bool clip_path(const path *way, bounds box, double *enter, double *leave) {
    vec3 low = sub(sub(box.low, way->half), way->origin);
    vec3 high = sub(add(box.high, way->half), way->origin);
    for (int axis = 0; axis < 3; axis++) {
        double rate = component(way->translation, axis);
        double from = component(low, axis);
        double to = component(high, axis);
        if (rate != 0) {
            *enter = most(*enter, least(from / rate, to / rate));
            *leave = least(*leave, most(from / rate, to / rate));
        } else if (from > 0 || to < 0) {
            return false;
        }
    }
    return *enter <= *leave;
}

static bool path_meets(const path *way, bounds box, double until) {
    double enter = 0;
    return clip_path(way, box, &enter, &until);
}

static bounds path_bounds(const path *way, double from, double to) {
    return bounds_union(bounds_around(add_scaled(way->origin, way->translation, from), way->half),
                        bounds_around(add_scaled(way->origin, way->translation, to), way->half));
}

static bool is_seen(const traversal *search, uint32_t collider) {
    const model_collider *plan = &search->world->model->colliders[collider];
    return (plan->filter.category & search->mask) && !plan->sensor && !plan->mass_only;
}

static void traverse_triangles(traversal *search, const model_mesh *mesh, const transform *at, const path *way,
                               bounds region) {
    tree_walk walk;
    chi_tree_walk_start(&walk, &mesh->tree, &region, TREE_ITEMS);
    uint32_t found[BATCH];
    for (uint32_t count = BATCH; count == BATCH;) {
        count = tree_walk_next(&walk, found, BATCH);
        for (uint32_t i = 0; i < count; i++) {
            vec3 corners[3];
            mesh_corners(mesh, found[i], corners);
            bounds box = bounds_include(bounds_include((bounds){corners[0], corners[0]}, corners[1]), corners[2]);
            uint32_t collider = mesh->triangles[found[i]].collider;
            if (path_meets(way, box, search->until) && is_seen(search, collider)) {
                convex triangle = triangle_shape(corners);
                search->visit(search, collider, (solid){&triangle, at});
            }
        }
    }
}

/* The box round a long, slanting move would hold most of a mesh. So the move is cut into
 * stretches, and those beyond a hit are never looked at. */
static void traverse_mesh(traversal *search, const model_obstacle *obstacle, const transform *at) {
    path way = path_in(search, at);
    double enter = 0;
    double leave = search->until;
    if (!clip_path(&way, obstacle->box, &enter, &leave)) {
        return;
    }
    double length = norm(way.translation) * (leave - enter);
    double stride = most(norm(bounds_half(obstacle->box)) * 2 / MAX_STRETCHES, 4 * norm(way.half));
    uint32_t count = 1 + (uint32_t)least(length / stride, MAX_STRETCHES);
    double share = (leave - enter) / count;
    for (uint32_t i = 0; i < count && enter + i * share <= search->until; i++) {
        traverse_triangles(search, obstacle->mesh, at, &way,
                           path_bounds(&way, enter + i * share, enter + (i + 1) * share));
    }
}

static void traverse_solid(traversal *search, const path *way, uint32_t collider, solid target) {
    if (path_meets(way, solid_bounds(target), search->until) && is_seen(search, collider)) {
        search->visit(search, collider, target);
    }
}

static void traverse_obstacles(traversal *search, const path *way) {
    const chi_model *model = search->world->model;
    bounds region = path_bounds(way, 0, search->until);
    tree_walk walk;
    chi_tree_walk_start(&walk, &model->obstacle_tree, &region, TREE_ITEMS);
    uint32_t found[BATCH];
    for (uint32_t count = BATCH; count == BATCH;) {
        count = tree_walk_next(&walk, found, BATCH);
        for (uint32_t i = 0; i < count; i++) {
            const model_obstacle *obstacle = &model->obstacles[found[i]];
            if (!body_is_enabled(search->world, obstacle->body)) {
                continue;
            }
            transform at = chi_world_obstacle_transform(search->world, obstacle);
            if (obstacle->mesh) {
                traverse_mesh(search, obstacle, &at);
            } else {
                traverse_solid(search, way, obstacle->collider, (solid){&obstacle->shape, &at});
            }
        }
    }
}

static void traverse_assembly(traversal *search, const path *way, uint32_t assembly) {
    const chi_world *world = search->world;
    const model_assembly *plan = &world->model->assemblies[assembly];
    bounds box = bounds_around(world->state.roots[assembly].position, splat(plan->radius));
    if (!world->state.enabled[plan->tree] || (plan->base == CHI_NONE && !path_meets(way, box, search->until))) {
        return;
    }
    for (uint32_t index = plan->parts.first; index < plan->parts.first + plan->solid_count; index++) {
        const model_part *part = &world->model->parts[index];
        transform at = chi_world_part_transform(world, index);
        traverse_solid(search, way, part->collider, (solid){&part->shape, &at});
    }
}

void chi_traverse(traversal *search) {
    path way = path_in(search, &TRANSFORM_IDENTITY);
    traverse_obstacles(search, &way);
    for (uint32_t assembly = 0; assembly < search->world->model->assembly_count; assembly++) {
        traverse_assembly(search, &way, assembly);
    }
}
