#include "step/ccd/ccd.h"

#include "geometry/face.h"
#include "model/pairing.h"
#include "step/budget.h"
#include "step/ccd/movers.h"
#include "step/ccd/policy.h"
#include "step/ccd/restraint.h"
#include "step/collide/hit.h"
#include "step/collide/manifold.h"
#include "step/collide/neighbours.h"
#include "step/collide/pairs.h"
#include "step/move.h"
#include "step/poses.h"

enum { BACKLOG_CAPACITY = 64 };

static const manifold *reference_of(const step_island *island, uint32_t part, uint32_t other) {
    const model_collider *colliders = island->model->colliders;
    const manifold *found = NULL;
    EACH_MANIFOLD(contact, island, part) {
        if (colliders[contact->other].surface == colliders[other].surface &&
            (!found || deepest(contact)->separation < deepest(found)->separation)) {
            found = contact;
        }
    }
    return found && deepest(found)->separation <= island->model->settings.prediction_distance ? found : NULL;
}

/* The least that the part's underside can be along a fixed axis, in the move. */
static double lowest_along(const step_island *island, uint32_t part, vec3 axis) {
    const part_pose *pose = &island->step->part_poses[part];
    const convex *shape = &island->model->parts[part].shape;
    double first = solid_extent((solid){shape, &pose->at[0]}, neg(axis));
    double second = solid_extent((solid){shape, &pose->at[1]}, neg(axis));
    return -most(first, second) - part_sag(island, part);
}

/* m: how far a part may go into a fixed target along this axis, without a closer look. */
static double allowed_depth(const step_island *island, const manifold *reference, vec3 axis) {
    const chi_settings *settings = &island->model->settings;
    bool persistent = reference && dot(axis, deepest(reference)->normal) > SAME_SURFACE_COSINE;
    return persistent ? chi_persistent_depth(settings, true) : settings->linear_error;
}

/* Most fixed targets are ruled out by the normal of a contact that hides them. */
static bool stays_hidden(const step_island *island, uint32_t part, const manifold *reference, solid other) {
    EACH_MANIFOLD(contact, island, part) {
        vec3 axis = deepest(contact)->normal;
        if (contact->lowest == HUGE_VALUE) {
            contact->lowest = lowest_along(island, part, axis);
        }
        double top = other.shape->type == CHI_SHAPE_MESH ? triangle_extent(other.shape->hull.vertices, axis)
                                                         : solid_extent(other, axis);
        double depth = most(allowed_depth(island, reference, axis), -deepest(contact)->separation);
        if (top - contact->lowest <= core_clearance(&island->model->parts[part].shape, depth)) {
            return true;
        }
    }
    return false;
}

/* Of a fixed triangle, up to `until`. */
static bool stays_clear(const step_island *island, uint32_t part, const pair_sweep *pair, const face *triangle,
                        double until) {
    const sweep *moving = &pair->moving;
    vec3 from = moving->a.start->origin;
    double radius = moving->a.shape->circumradius + chord_sag(moving->max_acceleration, moving->duration);
    return chi_ball_passes_beside(triangle, from, lerp(from, moving->a.end->origin, until / moving->duration),
                                  radius) ||
           dot(triangle->corner, pair->face) - lowest_along(island, part, pair->face) <=
               core_clearance(moving->a.shape, allowed_depth(island, pair->reference, pair->face));
}

typedef struct postponed {
    const neighbour *near;
    uint32_t part, item;
} postponed;

/* A hit on a face is found in a step or two, and one on an edge in dozens. So sweeps that head for an edge are put off
 * until an assembly's others are done, as an earlier hit on a face rules most of them out. */
typedef struct backlog {
    postponed sweeps[BACKLOG_CAPACITY];
    uint32_t count;
} backlog;

static bool heads_for_face(const pair_sweep *pair, const face *triangle) {
    const mover *part = &pair->moving.a;
    double height = separation_along((solid){part->shape, part->start},
                                     (solid){pair->moving.b.shape, pair->moving.b.start}, pair->face);
    vec3 travel = sub(part->end->origin, part->start->origin);
    double share = clamp(height / most(-dot(travel, pair->face), 1e-30), 0, 1);
    return !edges_passed(triangle, add_scaled(part->start->origin, travel, share));
}

/* With no backlog, it is never put off. */
static void sweep_obstacle(step_island *island, uint32_t part, const neighbour *near, uint32_t item, backlog *later) {
    const chi_model *model = island->model;
    const model_obstacle *obstacle = near->obstacle;
    uint32_t collider = obstacle_collider(obstacle, item);
    island->work += TARGET_WORK;
    vec3 corners[3];
    convex triangle;
    const convex *shape = &obstacle->shape;
    if (obstacle->mesh) {
        mesh_corners(obstacle->mesh, item, corners);
        triangle = triangle_shape(corners);
        shape = &triangle;
    }
    const manifold *reference = reference_of(island, part, collider);
    if ((!near->moving && stays_hidden(island, part, reference, (solid){shape, &obstacle->local})) ||
        !may_meet(model, model->parts[part].collider, collider)) {
        return;
    }
    island->work += PREPARING_WORK;
    part_context context = {island, part};
    pair_sweep pair = {
        chi_sweep_of_obstacle(&context, near, shape), ZERO, !near->moving, reference, ZERO, !island->coarse};
    const transform *frame = pair.moving.b.start;
    vec3 centre = pair.moving.a.start->origin;
    hit *earliest = &island->step->hits[model->parts[part].assembly].earliest;
    double until = least(earliest->time, island->move);
    if (obstacle->mesh) {
        face plane = face_of(corners);
        pair.face = mat3_apply(&frame->axes, face_normal_toward(&plane, transform_unapply(frame, centre)));
        pair.hint = pair.face;
        if (pair.fixed && stays_clear(island, part, &pair, &plane, until)) {
            return;
        }
        if (pair.fixed && later && later->count < BACKLOG_CAPACITY && !heads_for_face(&pair, &plane)) {
            later->sweeps[later->count++] = (postponed){near, part, item};
            return;
        }
    } else {
        pair.hint = reference ? deepest(reference)->normal : unit(sub(centre, frame->origin));
    }
    hit found = {.part = part, .target = {near->index, item}};
    if (chi_sweep_by_policy(&model->settings, &pair, until, &found) && found.time < earliest->time) {
        *earliest = found;
    }
}

/* The same search tells what is near the part at the end of the move, for the next collision. */
static void note_near(part_pose *pose, targets items) {
    if (pose->near_count < NEAR_CAPACITY) {
        pose->near[pose->near_count] = items;
        pose->near_count += items.bits != 0;
    } else if (items.bits) {
        pose->near_count = CHI_NONE;
    }
}

/* False if the ration ran out. */
static bool sweep_neighbour(step_island *island, uint32_t part, const neighbour *near, backlog *later) {
    part_pose *pose = &island->step->part_poses[part];
    double reach = island->model->settings.prediction_distance;
    if (!near->obstacle->mesh) {
        if (chi_neighbour_is_near(near, &island->step->part_moves[part].swept, reach)) {
            const bounds *end = &pose->box[part_now(island, part) ^ 1U];
            note_near(pose, (targets){near->index, 0, chi_neighbour_is_near(near, end, reach)});
            sweep_obstacle(island, part, near, 0, NULL);
        }
        return ration_allows(island, 0);
    }
    const leaf_finds *finds = island->worker->finds;
    uint32_t count = probe_mesh(island, part, near, true);
    for (uint32_t i = 0; i < count && count != CHI_NONE && ration_allows(island, 0); i++) {
        note_near(pose, (targets){near->index, finds[i].first, finds[i].near});
        for (uint32_t crossed = finds[i].crossed; crossed;) {
            sweep_obstacle(island, part, near, finds[i].first + take_lowest_bit(&crossed), later);
        }
    }
    return count != CHI_NONE && ration_allows(island, 0);
}

static bool give_up(const step_island *island, uint32_t part, const neighbour *near) {
    island->step->part_poses[part].near_count = CHI_NONE;
    island->step->hits[island->model->parts[part].assembly].earliest = (hit){.part = part, .target = {near->index, 0}};
    return false;
}

static bool sweep_part(step_island *island, uint32_t part, backlog *later) {
    part_pose *pose = &island->step->part_poses[part];
    uint32_t assembly = island->model->parts[part].assembly;
    pose->near_count = island->twig_count > FEW_TWIGS ? CHI_NONE : 0;
    EACH_MANIFOLD(contact, island, part) { contact->lowest = HUGE_VALUE; }
    const neighbour *end = island->worker->neighbours + island->neighbour_count;
    for (const neighbour *near = island->worker->neighbours; near < end; near++) {
        if ((near->moving && is_crushed_by(island, assembly, near->obstacle->body)) ||
            (island->coarse && ignores_body(island, assembly, near->obstacle->body))) {
            pose->near_count = CHI_NONE;
        } else if (!sweep_neighbour(island, part, near, later)) {
            return give_up(island, part, near);
        }
    }
    return true;
}

static bool spheres_stay_apart(const sweep *moving, double sag) {
    vec3 start = sub(moving->a.start->origin, moving->b.start->origin);
    vec3 travel = sub(sub(moving->a.end->origin, moving->b.end->origin), start);
    double share = clamp(-dot(start, travel) / (norm_squared(travel) + 1e-30), 0, 1);
    return norm_squared(add_scaled(start, travel, share)) >
           square(moving->a.shape->circumradius + moving->b.shape->circumradius + sag);
}

static bool find_pair_hit(step_island *island, double until, hit *found) {
    const model_part *parts = island->model->parts;
    uint32_t part = found->part;
    uint32_t other = found->target.item;
    part_context a = {island, part};
    part_context b = {island, other};
    pair_sweep pair = {chi_sweep_of_parts(&a, &b),
                       ZERO,
                       false,
                       reference_of(island, part, parts[other].collider),
                       ZERO,
                       !island->coarse};
    if (spheres_stay_apart(&pair.moving, part_sag(island, part) + part_sag(island, other))) {
        return false;
    }
    pair.hint = pair.reference ? deepest(pair.reference)->normal
                               : unit(sub(pair.moving.a.start->origin, pair.moving.b.start->origin));
    return chi_sweep_by_policy(&island->model->settings, &pair, until, found);
}

static bool sweep_pair(step_island *island, uint32_t part, uint32_t other) {
    uint32_t a = island->model->parts[part].assembly;
    uint32_t b = island->model->parts[other].assembly;
    if (island->coarse && ignore_each_other(island, a, b)) {
        return false;
    }
    hit *earliest[2] = {&island->step->hits[a].earliest, &island->step->hits[b].earliest};
    double until = least(most(earliest[0]->time, earliest[1]->time), island->move);
    hit found = {.part = part, .target = {CHI_NONE, other}};
    uint64_t before = island->work;
    island->work += TARGET_WORK;
    bool affordable = open_pair_ration(island, a, b);
    if (!affordable || find_pair_hit(island, until, &found)) {
        for (int i = 0; i < 2; i++) {
            *earliest[i] = found.time < earliest[i]->time ? found : *earliest[i];
        }
    }
    charge_pair(island, a, b, before);
    return affordable;
}

/* False if the work has run out. */
static bool sweep_parts(step_island *island, range parts, const bounds *swept, assembly_pose *pose) {
    chi_find_neighbours(island, swept, island->move, false);
    for (uint32_t i = 0; i < island->neighbour_count; i++) {
        pose->by_moving |= island->worker->neighbours[i].moving;
    }
    backlog later;
    later.count = 0;
    EACH_IN_RANGE(part, parts.first, parts.count) {
        if (!sweep_part(island, part, &later)) {
            return false;
        }
    }
    for (const postponed *next = later.sweeps; next < later.sweeps + later.count; next++) {
        sweep_obstacle(island, next->part, next->near, next->item, NULL);
        if (!ration_allows(island, 0)) {
            return give_up(island, next->part, next->near);
        }
    }
    return true;
}

static void sweep_obstacles(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    assembly_pose *pose = &island->step->poses[assembly];
    pose->by_moving = false;
    if (!searches_by_part(plan)) {
        sweep_parts(island, (range){plan->parts.first, plan->solid_count}, &island->step->moves[assembly].swept, pose);
        return;
    }
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        if (!sweep_parts(island, (range){part, 1}, &island->step->part_moves[part].swept, pose)) {
            return;
        }
    }
}

static void sweep_assembly(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const assembly_restraint *restrained = &island->step->restraints[assembly];
    island->step->hits[assembly].earliest.time = HUGE_VALUE;
    if (island->coarse && !restrained->changed) {
        return;
    }
    island->work += (uint64_t)PART_WORK * plan->parts.count + (uint64_t)LINK_WORK * plan->links.count;
    open_ration(island, assembly);
    uint64_t rationed = island->ration_end;
    /* To give up on one that already slides would hold it still. */
    island->ration_end += island->coarse && restrained->level >= RESTRAINT_SLIDING ? island->last_resort : 0;
    sweep_obstacles(island, assembly);
    draw_last_resort(island, island->work > rationed ? island->work - rationed : 0);
}

double chi_find_hits(step_island *island) {
    EACH_MEMBER(assembly, island) { sweep_assembly(island, assembly); }
    clear_pair_work(island);
    chi_visit_pairs(island, PAIRS_SWEPT, sweep_pair);
    double first = HUGE_VALUE;
    EACH_MEMBER(assembly, island) { first = least(first, island->step->hits[assembly].earliest.time); }
    return first;
}

uint32_t chi_count_hits(const step_island *island) {
    uint32_t count = 0;
    EACH_MEMBER(assembly, island) {
        const assembly_hits *hits = &island->step->hits[assembly];
        count += was_hit(hits) && !is_copy(island, assembly, &hits->earliest);
    }
    return count;
}
