#include "dynamics/ccd.h"

enum { BACKLOG_CAPACITY = 64 };

static const manifold *reference_of(const island *place, uint32_t part, uint32_t other) {
    const model_collider *colliders = place->model->colliders;
    const manifold *found = NULL;
    EACH_MANIFOLD(contact, place, part) {
        if (colliders[contact->other].surface == colliders[other].surface &&
            (!found || deepest(contact)->separation < deepest(found)->separation)) {
            found = contact;
        }
    }
    return found && deepest(found)->separation <= place->model->settings.prediction_distance ? found : NULL;
}

/* The least that the part's underside can be along a fixed axis, in the move. */
static double lowest_along(const island *place, uint32_t part, vec3 axis) {
    const part_run *run = &place->stepper->parts[part];
    const convex *shape = &place->model->parts[part].shape;
    double first = solid_extent((solid){shape, &run->at[0]}, neg(axis));
    double second = solid_extent((solid){shape, &run->at[1]}, neg(axis));
    return -most(first, second) - 0.125 * run->bend * square(place->move);
}

/* m: how far a part may go into a fixed target along this axis, without a closer look. */
static double allowed_depth(const island *place, const manifold *reference, vec3 axis) {
    const chi_settings *settings = &place->model->settings;
    bool persistent = reference && dot(axis, deepest(reference)->normal) > SAME_SURFACE_COSINE;
    return persistent ? chi_persistent_depth(settings, true) : settings->linear_error;
}

/* Most fixed targets are ruled out by the normal of a contact that hides them. */
static bool stays_hidden(const island *place, uint32_t part, const manifold *reference, solid other) {
    EACH_MANIFOLD(contact, place, part) {
        vec3 axis = deepest(contact)->normal;
        if (contact->lowest == HUGE_VALUE) {
            contact->lowest = lowest_along(place, part, axis);
        }
        double top = other.shape->type == CHI_SHAPE_MESH ? triangle_extent(other.shape->hull.vertices, axis)
                                                         : solid_extent(other, axis);
        double depth = most(allowed_depth(place, reference, axis), -deepest(contact)->separation);
        if (top - contact->lowest <= core_clearance(&place->model->parts[part].shape, depth)) {
            return true;
        }
    }
    return false;
}

/* Of a fixed triangle, up to `until`. */
static bool stays_clear(const island *place, uint32_t part, const pair_sweep *pair, const face *triangle,
                        double until) {
    const sweep *moving = &pair->moving;
    vec3 from = moving->a.start->origin;
    double radius = moving->a.shape->circumradius + 0.125 * moving->bend * square(moving->duration);
    return chi_ball_passes_beside(triangle, from, lerp(from, moving->a.end->origin, until / moving->duration),
                                  radius) ||
           dot(triangle->corner, pair->face) - lowest_along(place, part, pair->face) <=
               core_clearance(moving->a.shape, allowed_depth(place, pair->reference, pair->face));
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
static void sweep_obstacle(island *place, uint32_t part, const neighbour *near, uint32_t item, backlog *later) {
    const chi_model *model = place->model;
    const model_obstacle *obstacle = near->obstacle;
    uint32_t collider = obstacle->mesh ? obstacle->mesh->triangles[item].collider : obstacle->collider;
    vec3 corners[3];
    convex triangle;
    const convex *shape = &obstacle->shape;
    if (obstacle->mesh) {
        mesh_corners(obstacle->mesh, item, corners);
        triangle = triangle_shape(corners);
        shape = &triangle;
    }
    const manifold *reference = reference_of(place, part, collider);
    if ((!near->moving && stays_hidden(place, part, reference, (solid){shape, &obstacle->local})) ||
        !may_meet(model, model->parts[part].collider, collider)) {
        return;
    }
    part_context context = {place, part};
    pair_sweep pair = {chi_sweep_of_obstacle(&context, near, shape), ZERO, !near->moving, reference, ZERO};
    const transform *frame = pair.moving.b.start;
    vec3 centre = pair.moving.a.start->origin;
    hit *earliest = &place->stepper->assemblies[model->parts[part].assembly].earliest;
    double until = least(earliest->time, place->move);
    if (obstacle->mesh) {
        face plane = face_of(corners);
        pair.face = mat3_apply(&frame->axes, face_normal_toward(&plane, transform_unapply(frame, centre)));
        pair.hint = pair.face;
        if (pair.fixed && stays_clear(place, part, &pair, &plane, until)) {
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
static void note_near(part_run *run, targets items) {
    if (run->near_count < NEAR_CAPACITY) {
        run->near[run->near_count] = items;
        run->near_count += items.bits != 0;
    } else if (items.bits) {
        run->near_count = CHI_NONE;
    }
}

static void sweep_part(island *place, uint32_t part, backlog *later) {
    part_run *run = &place->stepper->parts[part];
    const leaf_finds *finds = place->worker->finds;
    double reach = place->model->settings.prediction_distance;
    run->near_count = 0;
    EACH_MANIFOLD(contact, place, part) { contact->lowest = HUGE_VALUE; }
    for (const neighbour *near = place->worker->neighbours; near < place->worker->neighbours + place->neighbour_count;
         near++) {
        if (near->obstacle->mesh) {
            EACH_IN_RANGE(i, 0, chi_probe_mesh(place, part, near, true)) {
                note_near(run, (targets){near->index, finds[i].first, finds[i].near});
                for (uint32_t crossed = finds[i].crossed; crossed;) {
                    sweep_obstacle(place, part, near, finds[i].first + take_lowest_bit(&crossed), later);
                }
            }
        } else if (chi_neighbour_is_near(near, &run->swept, reach)) {
            const bounds *end = &run->box[part_now(place, part) ^ 1U];
            note_near(run, (targets){near->index, 0, chi_neighbour_is_near(near, end, reach)});
            sweep_obstacle(place, part, near, 0, NULL);
        }
    }
}

static bool spheres_stay_apart(const sweep *moving, double sag) {
    vec3 start = sub(moving->a.start->origin, moving->b.start->origin);
    vec3 travel = sub(sub(moving->a.end->origin, moving->b.end->origin), start);
    double share = clamp(-dot(start, travel) / (norm_squared(travel) + 1e-30), 0, 1);
    return norm_squared(add_scaled(start, travel, share)) >
           square(moving->a.shape->circumradius + moving->b.shape->circumradius + sag);
}

static void sweep_pair(island *place, uint32_t part, uint32_t other) {
    const model_part *parts = place->model->parts;
    part_context a = {place, part};
    part_context b = {place, other};
    pair_sweep pair = {chi_sweep_of_parts(&a, &b), ZERO, false, reference_of(place, part, parts[other].collider), ZERO};
    if (spheres_stay_apart(&pair.moving, 0.125 *
                                             (place->stepper->parts[part].bend + place->stepper->parts[other].bend) *
                                             square(place->move))) {
        return;
    }
    pair.hint = pair.reference ? deepest(pair.reference)->normal
                               : unit(sub(pair.moving.a.start->origin, pair.moving.b.start->origin));
    hit *earliest[2] = {&place->stepper->assemblies[parts[part].assembly].earliest,
                        &place->stepper->assemblies[parts[other].assembly].earliest};
    hit found = {.part = part, .target = {CHI_NONE, other}};
    if (chi_sweep_by_policy(&place->model->settings, &pair,
                            least(most(earliest[0]->time, earliest[1]->time), place->move), &found)) {
        for (int i = 0; i < 2; i++) {
            *earliest[i] = found.time < earliest[i]->time ? found : *earliest[i];
        }
    }
}

static void sweep_assembly(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    assembly_run *run = &place->stepper->assemblies[assembly];
    run->earliest.time = HUGE_VALUE;
    chi_find_neighbours(place, &run->swept, place->move, false);
    run->by_moving = false;
    for (uint32_t i = 0; i < place->neighbour_count; i++) {
        run->by_moving |= place->worker->neighbours[i].moving;
    }
    backlog later;
    later.count = 0;
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) { sweep_part(place, part, &later); }
    for (const postponed *next = later.sweeps; next < later.sweeps + later.count; next++) {
        sweep_obstacle(place, next->part, next->near, next->item, NULL);
    }
}

double chi_find_hits(island *place) {
    const assembly_run *runs = place->stepper->assemblies;
    EACH_MEMBER(assembly, place) { sweep_assembly(place, assembly); }
    chi_visit_pairs(place, PAIRS_SWEPT, sweep_pair);
    double first = HUGE_VALUE;
    EACH_MEMBER(assembly, place) { first = least(first, runs[assembly].earliest.time); }
    return first;
}

/* m: how far the pair of a later hit can close in the rest of the move. It is solved now, across
 * that gap, if the gap is short and nothing is to bounce: a heap then pays for one solve, not one a hit. */
static double travel_of_hit(const island *place, const hit *later, double first) {
    const chi_model *model = place->model;
    const assembly_run *runs = place->stepper->assemblies;
    vec3 velocity = runs[model->parts[later->part].assembly].path.velocity;
    double swing = place->stepper->parts[later->part].swing;
    uint32_t material = 0;
    if (later->target.obstacle == CHI_NONE) {
        const model_part *other = &model->parts[later->target.item];
        material = model->colliders[other->collider].material;
        velocity = sub(velocity, runs[other->assembly].path.velocity);
        swing += place->stepper->parts[later->target.item].swing;
    } else {
        const model_obstacle *obstacle = &model->obstacles[later->target.obstacle];
        material = obstacle->mesh ? triangle_material(model, &obstacle->mesh->triangles[later->target.item])
                                  : model->colliders[obstacle->collider].material;
        root_state glide = chi_glide_now(place, obstacle->body);
        velocity = sub(velocity, point_velocity(&glide, part_solid(place, later->part).at->origin));
    }
    return chi_combine_materials(model, later->part, material).restitution > 0
               ? HUGE_VALUE
               : (norm(velocity) + swing) * (place->move - first);
}

/* The newest is kept last, and the oldest gives way. A pair that hits again has been solved, and so
 * curves into its contact, as on a face that turns. It is lifted off, further each time, until the arc fits. */
static void confirm(island *place, hit found) {
    assembly_run *run = &place->stepper->assemblies[place->model->parts[found.part].assembly];
    uint32_t kept = 0;
    found.lift = 0;
    for (uint32_t i = run->confirmed_count == CONFIRMED_CAPACITY; i < run->confirmed_count; i++) {
        const hit *known = &run->confirmed[i];
        if (known->part != found.part || !same_target(known->target, found.target) || known->shapes != found.shapes) {
            run->confirmed[kept++] = *known;
        } else {
            found.lift = clamp(2 * known->lift, LEAST_LIFT, MOST_LIFT);
        }
    }
    run->confirmed[kept] = found;
    run->confirmed_count = kept + 1;
    run->unsolved = true;
}

void chi_confirm_hits(island *place, double first) {
    EACH_MEMBER(assembly, place) {
        hit found = place->stepper->assemblies[assembly].earliest;
        if (found.time == HUGE_VALUE) {
            continue;
        }
        double travel = found.time == first ? 0 : travel_of_hit(place, &found, first);
        if (travel <= BATCH_TRAVEL) {
            found.reach = travel + place->model->settings.prediction_distance;
            confirm(place, found);
        }
    }
}
