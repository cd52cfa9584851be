#include "world/query_index.h"

#include "model/motion.h"
#include "step/collide/roaming.h"
#include "world/world.h"

enum { OUTDATED, ONE_MOVED, UPDATING, UP_TO_DATE };

static uint32_t item_count(const chi_model *model) { return model->part_count + roaming_obstacle_count(model); }

query_index *chi_query_index_create(const chi_model *model, arena *memory) {
    query_index *queries = ARENA_NEW(memory, query_index, 1);
    if (queries) {
        chi_index_reserve(&queries->index, memory, item_count(model), model->avx2);
        queries->known = ARENA_NEW(memory, bool, model->assembly_count);
        queries->poses = ARENA_RESERVE(memory, chi_pose, model->assembly_count);
    }
    return queries;
}

void chi_outdate_queries(chi_world *world) {
    atomic_store_explicit(&world->queries->status, OUTDATED, memory_order_relaxed);
}

static bounds part_bounds(const chi_world *world, uint32_t part) {
    const model_part *plan = &world->model->parts[part];
    const model_assembly *owner = &world->model->assemblies[plan->assembly];
    if (!world->state.enabled[owner->tree] || part >= owner->parts.first + owner->solid_count) {
        return BOUNDS_EMPTY;
    }
    transform at = chi_world_part_transform(world, part);
    return solid_bounds((solid){&plan->shape, &at});
}

static bounds obstacle_bounds(const chi_world *world, const model_obstacle *obstacle) {
    if (!world->state.enabled[obstacle->body]) {
        return BOUNDS_EMPTY;
    }
    transform at = chi_world_obstacle_transform(world, obstacle);
    return obstacle->mesh ? bounds_transform(&at, obstacle->box) : solid_bounds((solid){&obstacle->shape, &at});
}

/* Whether its boxes may have changed since the last call. */
static bool take_pose(const chi_world *world, uint32_t assembly) {
    query_index *queries = world->queries;
    const model_assembly *plan = &world->model->assemblies[assembly];
    chi_pose pose = root_pose(&world->state.roots[assembly]);
    bool was_known = queries->known[assembly];
    queries->known[assembly] = plan->one_outline && world->state.enabled[plan->tree];
    bool same = was_known && queries->known[assembly] && is_same_pose(pose, queries->poses[assembly]);
    queries->poses[assembly] = pose;
    return !same;
}

static void update(const chi_world *world) {
    const chi_model *model = world->model;
    box_index *index = &world->queries->index;
    bool changed = roaming_obstacle_count(model) > 0;
    for (uint32_t assembly = 0; assembly < model->assembly_count; assembly++) {
        range parts = model->assemblies[assembly].parts;
        if (take_pose(world, assembly)) {
            changed = true;
            EACH_IN_RANGE(part, parts.first, parts.count) { index->boxes[part] = part_bounds(world, part); }
        }
    }
    const model_obstacle *obstacles = model->obstacles + model->obstacle_tree.item_count;
    EACH_IN_RANGE(i, 0, roaming_obstacle_count(model)) {
        index->boxes[model->part_count + i] = obstacle_bounds(world, &obstacles[i]);
    }
    if (changed) {
        chi_index_update(index, item_count(model));
    }
}

static void update_moved(const chi_world *world) {
    query_index *queries = world->queries;
    if (take_pose(world, queries->moved)) {
        range parts = world->model->assemblies[queries->moved].parts;
        EACH_IN_RANGE(part, parts.first, parts.count) {
            chi_index_move(&queries->index, part, part_bounds(world, part));
        }
    }
}

void chi_note_moved_body(chi_world *world, uint32_t body) {
    query_index *queries = world->queries;
    uint32_t assembly = world->model->bodies[body].assembly;
    unsigned status = atomic_load_explicit(&queries->status, memory_order_relaxed);
    if (assembly == CHI_NONE || status == OUTDATED) {
        chi_outdate_queries(world);
        return;
    }
    if (status == ONE_MOVED && queries->moved != assembly) {
        update_moved(world);
    }
    queries->moved = assembly;
    atomic_store_explicit(&queries->status, ONE_MOVED, memory_order_relaxed);
}

const box_index *chi_query_boxes(const chi_world *world) {
    atomic_uint *status = &world->queries->status;
    /* One thread updates, and any others wait for it. */
    for (unsigned seen; (seen = atomic_load_explicit(status, memory_order_acquire)) != UP_TO_DATE;) {
        if (seen != UPDATING && atomic_compare_exchange_strong(status, &seen, UPDATING)) {
            (seen == ONE_MOVED ? update_moved : update)(world);
            atomic_store_explicit(status, UP_TO_DATE, memory_order_release);
        }
    }
    return &world->queries->index;
}
