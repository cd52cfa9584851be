#include "step/collide/pairs.h"

#include "model/pairing.h"
#include "step/move.h"
#include "step/poses.h"

typedef struct pair_search {
    step_island *island;
    pairing kind;
    double reach;
    void (*visit)(step_island *island, uint32_t part, uint32_t other);
} pair_search;

static const bounds *searched_box(const pair_search *search, uint32_t assembly) {
    return search->kind == PAIRS_NEAR ? assembly_box(search->island, assembly)
                                      : &search->island->step->moves[assembly].swept;
}

/* A part's box, as seen from a point that makes the move `travel`: cars in a train then stand still. */
static bounds part_box(const pair_search *search, uint32_t part, vec3 travel) {
    const step_island *island = search->island;
    const part_pose *pose = &island->step->part_poses[part];
    uint32_t now = part_now(island, part);
    if (search->kind == PAIRS_NEAR) {
        return bounds_grow(pose->box[now], 0.5 * search->reach);
    }
    bounds end = bounds_shift(pose->box[now ^ 1U], neg(travel));
    return bounds_grow(bounds_union(pose->box[now], end), part_sag(island, part));
}

static void visit_parts(const pair_search *search, uint32_t a, uint32_t b) {
    const model_part *parts = search->island->model->parts;
    if (may_meet(search->island->model, parts[a].collider, parts[b].collider)) {
        double size_a = parts[a].shape.circumradius;
        double size_b = parts[b].shape.circumradius;
        bool in_order = search->kind == PAIRS_SENSED || size_a < size_b || (size_a == size_b && a < b);
        search->visit(search->island, in_order ? a : b, in_order ? b : a);
    }
}

/* The solid parts of the first against the solid parts, or the sensors, of the second. */
static void visit_assemblies(const pair_search *search, uint32_t first, uint32_t second) {
    const step_island *island = search->island;
    const model_assembly *a = &island->model->assemblies[first];
    const model_assembly *b = &island->model->assemblies[second];
    bool sensed = search->kind == PAIRS_SENSED;
    range others =
        sensed ? (range){b->parts.first + b->solid_count, b->sensor_count} : (range){b->parts.first, b->solid_count};
    if (search->kind == PAIRS_NEAR && a->parts.count == 1 && b->parts.count == 1 && first != second) {
        if (a->solid_count && b->solid_count) {
            visit_parts(search, a->parts.first, b->parts.first);
        }
        return;
    }
    vec3 travel = search->kind == PAIRS_NEAR ? ZERO : mul(island->step->moves[second].path.velocity, island->move);
    bounds *boxes = island->worker->boxes;
    bounds all = BOUNDS_EMPTY;
    for (uint32_t j = 0; j < others.count; j++) {
        boxes[j] = part_box(search, others.first + j, travel);
        all = bounds_union(all, boxes[j]);
    }
    for (uint32_t i = 0; i < a->solid_count; i++) {
        bounds box = part_box(search, a->parts.first + i, travel);
        for (uint32_t j = first == second && !sensed ? i + 1 : 0; j < others.count && bounds_overlap(&box, &all); j++) {
            if (bounds_overlap(&box, &boxes[j])) {
                visit_parts(search, a->parts.first + i, others.first + j);
            }
        }
    }
}

void chi_visit_pairs(step_island *island, pairing kind,
                     void (*visit)(step_island *island, uint32_t part, uint32_t other)) {
    const chi_model *model = island->model;
    pair_search search = {island, kind, kind == PAIRS_NEAR ? model->settings.prediction_distance : 0, visit};
    EACH_MEMBER(assembly, island) {
        if (model->bodies[model->assemblies[assembly].tree].self_collision) {
            visit_assemblies(&search, assembly, assembly);
        }
    }
    if (island->member_count == 1) {
        return;
    }
    ranked *order = island->along_x;
    for (uint32_t i = 0; i < island->member_count; i++) {
        order[i].key = searched_box(&search, order[i].index)->low.x;
    }
    chi_rank(order, island->member_count);
    bounds *sorted = island->worker->sorted_boxes;
    for (uint32_t i = 0; i < island->member_count; i++) {
        sorted[i] = *searched_box(&search, order[i].index);
    }
    uint32_t *overlapped = island->worker->overlapped;
    for (uint32_t i = 0; i < island->member_count; i++) {
        EACH_IN_RANGE(j, 0, chi_overlaps_after(sorted, island->member_count, i, search.reach, overlapped)) {
            visit_assemblies(&search, order[i].index, order[overlapped[j]].index);
            if (kind == PAIRS_SENSED) {
                visit_assemblies(&search, order[overlapped[j]].index, order[i].index);
            }
        }
    }
}
