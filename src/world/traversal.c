#include "world/traversal.h"

#include "world/query_index.h"

enum { BATCH = 64, MAX_STRETCHES = 64 };

/* m: keeps rounding from hiding a box that is only grazed, or has no thickness. It is more than a shape cast stops
 * short by, so no hit comes before its box is entered, and the order of the search does not matter. */
#define MARGIN 4e-6
/* Relative: more than a float rounds by. */
#define FLOAT_ERROR 2e-7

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
    for (uint32_t count = BATCH; count == BATCH && search->until >= 0;) {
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

static void traverse_obstacle(traversal *search, const path *way, uint32_t index) {
    const model_obstacle *obstacle = &search->world->model->obstacles[index];
    if (!body_is_enabled(search->world, obstacle->body)) {
        return;
    }
    transform at = chi_world_obstacle_transform(search->world, obstacle);
    if (obstacle->mesh) {
        traverse_mesh(search, obstacle, &at);
    } else {
        traverse_solid(search, way, obstacle->collider, (solid){&obstacle->shape, &at});
    }
}

/* An item of the query index. */
static void traverse_item(traversal *search, const path *way, const box_index *index, uint32_t item) {
    const chi_model *model = search->world->model;
    bounds box = index->boxes[item];
    if (bounds_is_empty(box) || !path_meets(way, box, search->until)) {
        return;
    }
    if (item >= model->part_count) {
        traverse_obstacle(search, way, item - model->part_count + model->obstacle_tree.item_count);
    } else if (is_seen(search, model->parts[item].collider)) {
        transform at = chi_world_part_transform(search->world, item);
        search->visit(search, model->parts[item].collider, (solid){&model->parts[item].shape, &at});
    }
}

typedef struct descent {
    traversal *search;
    const path *way;
    const tree *tree;
    const box_index *index; /* whose tree that is, or NULL for the model's tree of obstacles */
} descent;

/* In the world, and grown by what its floats may have lost. */
static bounds lane_bounds(const tree *searched, const tree_node *node, uint32_t lane) {
    vec3 low = {node->low[0].at[lane], node->low[1].at[lane], node->low[2].at[lane]};
    vec3 high = {node->high[0].at[lane], node->high[1].at[lane], node->high[2].at[lane]};
    bounds box = {add_scaled(low, vec3_abs(low), -FLOAT_ERROR), add_scaled(high, vec3_abs(high), FLOAT_ERROR)};
    return bounds_shift(box, searched->origin);
}

/* Takes the nearest lanes first, so that a hit rules out those behind it. */
static void descend(const descent *walk, uint32_t level, uint32_t node) {
    bounds region = path_bounds(walk->way, 0, walk->search->until);
    ranked entered[LANE_COUNT];
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        bounds box = lane_bounds(walk->tree, &walk->tree->levels[level][node], lane);
        double enter = 0;
        double leave = walk->search->until;
        if (bounds_overlap(&region, &box) && clip_path(walk->way, box, &enter, &leave)) {
            entered[count++] = (ranked){enter, node * LANE_COUNT + lane};
        }
    }
    chi_rank(entered, count);
    for (const ranked *next = entered; next < entered + count && next->key <= walk->search->until; next++) {
        if (level > 0) {
            descend(walk, level - 1, next->index);
        } else if (walk->index) {
            traverse_item(walk->search, walk->way, walk->index, walk->index->order[next->index].index);
        } else {
            traverse_obstacle(walk->search, walk->way, next->index);
        }
    }
}

void chi_traverse(traversal *search) {
    const chi_model *model = search->world->model;
    path way = path_in(search, &TRANSFORM_IDENTITY);
    descend(&(descent){search, &way, &model->obstacle_tree, NULL}, model->obstacle_tree.level_count - 1, 0);
    /* A game that asks only about its level has no need of the index. */
    if (!(search->mask & model->mobile_categories)) {
        return;
    }
    const box_index *index = chi_query_boxes(search->world);
    if (index->count > FEW_BOXES) {
        descend(&(descent){search, &way, &index->tree, index}, index->tree.level_count - 1, 0);
        return;
    }
    for (uint32_t item = 0; item < index->count; item++) {
        traverse_item(search, &way, index, item);
    }
}
