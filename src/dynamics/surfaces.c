/* A part against the triangles and convex colliders of fixed and kinematic bodies.
 *
 * No triangle knows its neighbours. What makes a seam smooth is one rule: the part lies wholly in
 * front of the plane of each contact, so what is on or behind that plane cannot be hit while that
 * contact holds, and is hidden by it. That covers shared edges, T-junctions, hairline gaps and
 * buried faces alike. Should a hidden edge matter after all, the sweep hits it and confirms it. */
#include "dynamics/contacts.h"

/* A triangle within 11 degrees of a face that is touched, and no deeper, is more of that surface. */
#define NEIGHBOUR_COSINE 0.98
/* In allowed linear errors: a triangle whose corners are this near to a plane lies in it. */
#define FLUSH_ERRORS 0.4

typedef struct gathering {
    island *place;
    uint32_t part;
    solid shape;
    double reach, tolerance;
    touch *touches;
    uint32_t count;
    uint32_t admitted;            /* the last collider that passed the filters */
    const model_obstacle *placed; /* the obstacle that `frame` is of */
    transform frame;
} gathering;

static const gap *nearest(const touch *found) { return &found->patch.points[0]; }

/* How far the touched thing stands out of the plane of a contact. */
static double height_over(const touch *found, const gap *contact) {
    vec3 normal = contact->normal;
    double level = dot(contact->point, normal) - contact->separation;
    return (found->shape ? solid_extent((solid){found->shape, &found->at}, normal)
                         : triangle_extent(found->corners, normal)) -
           level;
}

static void measure(const gathering *work, touch *found, solid other, vec3 hint) {
    const hit *confirmed = found->confirmed;
    gap result =
        confirmed ? chi_confirmed_gap(confirmed, work->shape, other) : chi_gap(work->shape, other, hint, work->reach);
    found->kind = result.separation <= (confirmed ? confirmed->reach : work->reach) ? TOUCH_GENERAL : TOUCH_DROPPED;
    found->patch.points[0] = result;
    found->patch.count = 1;
    if (found->kind == TOUCH_GENERAL && (!confirmed || confirmed->shapes == SWEPT_FULL)) {
        chi_patch_between(work->shape, other, &result, most(result.separation, 0) + work->reach, &found->patch);
    }
}

static bool face_stands_for(const gathering *work, const touch *cover, const touch *unsure) {
    bool alike = dot(cover->plane.normal, unsure->plane.normal) > NEIGHBOUR_COSINE &&
                 unsure->plane.separation >= cover->plane.separation - 0.5 * work->tolerance;
    return alike || height_over(unsure, &cover->plane) <= work->tolerance;
}

static void settle(const gathering *work, touch *unsure) {
    for (const touch *cover = work->touches; cover < work->touches + work->count && !unsure->confirmed; cover++) {
        if (cover->kind == TOUCH_FACE && face_stands_for(work, cover, unsure)) {
            unsure->kind =
                unsure->patch.count && unsure->plane.separation >= -FACE_DEPTH ? TOUCH_BESIDE : TOUCH_DROPPED;
            return;
        }
    }
    convex triangle = triangle_shape(unsure->corners);
    measure(work, unsure, (solid){&triangle, &TRANSFORM_IDENTITY}, unsure->plane.normal);
}

static bool hides(const gathering *work, const touch *cover, const touch *found) {
    const gap *own = nearest(found);
    const gap *plane = nearest(cover);
    if ((cover->kind != TOUCH_FACE && cover->kind != TOUCH_GENERAL) ||
        dot(own->normal, plane->normal) > SAME_NORMAL_COSINE) {
        return false;
    }
    if (found->kind == TOUCH_GENERAL && found->patch.count < 3 &&
        (cover->kind == TOUCH_FACE || plane->separation <= own->separation)) {
        double height = -HUGE_VALUE;
        for (const gap *edge = own; edge < own + found->patch.count; edge++) {
            height = most(height, dot(sub(add_scaled(edge->point, edge->normal, -edge->separation), plane->point),
                                      plane->normal));
        }
        /* Where an edge of the part lies in a corner, each side's point is on the other's plane. */
        if (height + plane->separation <= work->tolerance && dot(own->normal, plane->normal) > CLUSTER_COSINE - 0.2) {
            return true;
        }
    }
    return (found->kind == TOUCH_GENERAL || dot(own->normal, plane->normal) < CLUSTER_COSINE) &&
           height_over(found, plane) <= work->tolerance;
}

/* A needle's tip can slip through a seam and catch behind the next triangle. That face's contact then never answers the
 * hit, so once the island has stalled, the hit is taken as the sweep saw it. */
static bool is_snagged(const gathering *work, const touch *found) {
    return found->confirmed && work->place->stalls >= MOST_STALLS;
}

/* A confirmed triangle is never dropped. If it was met at a hidden edge, it is met by its face. */
static void hide(const gathering *work, touch *found) {
    for (const touch *cover = work->touches; cover < work->touches + work->count; cover++) {
        if (cover == found || !hides(work, cover, found)) {
            continue;
        }
        if (!found->confirmed) {
            found->kind = TOUCH_DROPPED;
        } else if (!found->shape && found->confirmed->shapes == SWEPT_FULL &&
                   found->plane.separation >= least(nearest(found)->separation, 0) - FACE_DEPTH) {
            found->patch = (patch){{found->plane}, 1};
            found->kind = TOUCH_BESIDE;
        }
        return;
    }
}

static void cluster(const gathering *work, const touch *found) {
    island *place = work->place;
    const model_collider *colliders = place->model->colliders;
    manifold *joined = NULL;
    EACH_MANIFOLD(contact, place, work->part) {
        if (colliders[contact->other].surface == colliders[found->collider].surface &&
            dot(deepest(contact)->normal, nearest(found)->normal) > CLUSTER_COSINE) {
            joined = contact;
            break;
        }
    }
    if (!joined) {
        joined = chi_add_manifold(place, work->part, found->collider, found->material);
        if (!joined) {
            return;
        }
        joined->patch = found->patch;
        vec3 velocity = place->state->roots[place->model->parts[work->part].assembly].velocity;
        joined->leaves_face =
            !found->shape && edges_passed(&found->face, add_scaled(nearest(found)->point, velocity, place->left));
    } else {
        if (nearest(found)->separation < deepest(joined)->separation) {
            joined->other = found->collider;
            joined->material = found->material;
        }
        chi_patch_merge(&joined->patch, &found->patch, found->confirmed);
    }
    joined->on_face |= found->kind != TOUCH_GENERAL || found->patch.count > 2;
    if (found->confirmed) {
        confirm_manifold(joined, found->confirmed);
    }
}

/* A thin part that lies over a triangle's edge can reach far behind its plane, and yet hardly overlap it. */
static bool only_grazes(const gathering *work, touch *found) {
    convex triangle = triangle_shape(found->corners);
    gap measured = chi_gap(work->shape, (solid){&triangle, &TRANSFORM_IDENTITY}, found->plane.normal, 0);
    return measured.separation > -FACE_DEPTH;
}

static void view(const gathering *work, touch *found, underside *below) {
    found->plane = below->plane;
    if (!below->within) {
        found->kind = TOUCH_DROPPED;
        return;
    }
    bool exact = chi_patch_on_face(work->shape, &found->face, below, &found->patch) && !is_snagged(work, found);
    if (exact && below->plane.separation < -FACE_DEPTH && only_grazes(work, found)) {
        exact = false;
        found->patch.count = 0;
    }
    found->kind = exact && (!found->confirmed || found->confirmed->shapes == SWEPT_FULL) ? TOUCH_FACE : TOUCH_UNSURE;
}

static void view_alone(const gathering *work, touch *found, double reach) {
    underside below;
    chi_find_underside(work->shape, &found->face, reach, &below);
    view(work, found, &below);
}

static bool is_unseen_beside(const gathering *work, const touch *seed, const touch *other) {
    const model_collider *colliders = work->place->model->colliders;
    return other->kind == TOUCH_UNSEEN && other != seed &&
           colliders[other->collider].surface == colliders[seed->collider].surface;
}

static bool is_flush(const gathering *work, const touch *seed, const touch *other, vec3 normal) {
    double furthest = 0;
    for (int i = 0; i < 3; i++) {
        furthest = most(furthest, fabs(dot(sub(other->corners[i], seed->corners[0]), normal)));
    }
    const chi_material *materials = work->place->model->materials;
    return furthest <= FLUSH_ERRORS * work->tolerance &&
           (other->material == seed->material || feel_alike(&materials[other->material], &materials[seed->material]));
}

/* The common case: each point that the part has near the plane of the triangle under it lies over that one, or over
 * one that is flush with it. The plane then stands for them all, however many there are. */
static void stand_on(const gathering *work, touch *seed) {
    underside below;
    chi_find_underside(work->shape, &seed->face, work->reach, &below);
    uint32_t bare = points_beside(&seed->face, &below, below.within);
    touch *end = work->touches + work->count;
    for (const touch *other = work->touches; other < end && bare; other++) {
        if (is_unseen_beside(work, seed, other) && is_flush(work, seed, other, below.plane.normal)) {
            face neighbouring = face_of(other->corners);
            bare = points_beside(&neighbouring, &below, bare);
        }
    }
    if (bare || !below.within || below.plane.separation < -FACE_DEPTH) {
        view(work, seed, &below);
        return;
    }
    seed->kind = TOUCH_FACE;
    seed->plane = below.plane;
    chi_patch_on_plane(&below, &seed->patch);
    for (touch *other = work->touches; other < end; other++) {
        if (is_unseen_beside(work, seed, other) && height_over(other, &seed->plane) <= work->tolerance) {
            other->kind = TOUCH_DROPPED;
        }
    }
}

/* Those under the part's centroid come first, since they make most others needless. */
static void view_triangles(const gathering *work) {
    touch *end = work->touches + work->count;
    for (touch *found = work->touches; found < end; found++) {
        if (found->kind == TOUCH_UNSEEN) {
            found->face = face_of(found->corners);
            if (!edges_passed(&found->face, work->shape.at->origin)) {
                stand_on(work, found);
            }
        }
    }
    for (touch *found = work->touches; found < end; found++) {
        if (found->kind == TOUCH_UNSEEN) {
            view_alone(work, found, work->reach);
        }
    }
}

static void finish(gathering *work) {
    touch *end = work->touches + work->count;
    view_triangles(work);
    for (touch *found = work->touches; found < end; found++) {
        if (found->kind == TOUCH_UNSURE) {
            settle(work, found);
        }
    }
    for (touch *found = work->touches; found < end && work->count > 1; found++) {
        if (found->kind != TOUCH_DROPPED && !is_snagged(work, found)) {
            hide(work, found);
        }
    }
    for (const touch *found = work->touches; found < end; found++) {
        if (found->kind != TOUCH_DROPPED) {
            cluster(work, found);
        }
    }
    work->count = 0;
}

/* NULL if the filters keep the two apart. */
static inline touch *add_touch(gathering *work, uint32_t collider, const hit *confirmed) {
    const chi_model *model = work->place->model;
    if (collider != work->admitted && !may_meet(model, model->parts[work->part].collider, collider)) {
        return NULL;
    }
    work->admitted = collider;
    if (work->count == TOUCH_CAPACITY) {
        finish(work);
    }
    touch *found = &work->touches[work->count++];
    found->kind = TOUCH_UNSEEN;
    found->confirmed = confirmed;
    found->collider = collider;
    found->material = model->colliders[collider].material;
    found->shape = NULL;
    return found;
}

static void touch_convex(gathering *work, const model_obstacle *obstacle, const hit *confirmed) {
    touch *found = add_touch(work, obstacle->collider, confirmed);
    if (found) {
        found->shape = &obstacle->shape;
        found->at = chi_obstacle_now(work->place, obstacle);
        measure(work, found, (solid){found->shape, &found->at},
                chi_guess_normal(work->place, work->part, obstacle->collider, found->at.origin));
    }
}

static void touch_items(gathering *work, targets items, const hit *confirmed) {
    const model_obstacle *obstacle = &work->place->model->obstacles[items.obstacle];
    if (!obstacle->mesh) {
        touch_convex(work, obstacle, confirmed);
        return;
    }
    bool moving = work->place->model->bodies[obstacle->body].type != CHI_BODY_FIXED;
    if (moving && obstacle != work->placed) {
        work->placed = obstacle;
        work->frame = chi_obstacle_now(work->place, obstacle);
    }
    while (items.bits) {
        uint32_t item = items.first + take_lowest_bit(&items.bits);
        touch *found = add_touch(work, obstacle->mesh->triangles[item].collider, confirmed);
        if (!found) {
            continue;
        }
        found->material += obstacle->mesh->triangles[item].region;
        mesh_corners(obstacle->mesh, item, found->corners);
        for (int i = 0; i < 3 && moving; i++) {
            found->corners[i] = transform_apply(&work->frame, found->corners[i]);
        }
        if (confirmed) {
            found->face = face_of(found->corners);
            view_alone(work, found, confirmed->reach);
        }
    }
}

static void touch_neighbours(gathering *work) {
    island *place = work->place;
    const bounds *box = &place->stepper->parts[work->part].box[part_now(place, work->part)];
    const leaf_finds *finds = place->worker->finds;
    for (const neighbour *near = place->worker->neighbours; near < place->worker->neighbours + place->neighbour_count;
         near++) {
        if (near->obstacle->mesh) {
            EACH_IN_RANGE(i, 0, chi_probe_mesh(place, work->part, near, false)) {
                touch_items(work, (targets){near->index, finds[i].first, finds[i].near}, NULL);
            }
        } else if (chi_neighbour_is_near(near, box, work->reach)) {
            touch_convex(work, near->obstacle, NULL);
        }
    }
}

void chi_collide_with_obstacles(island *place, uint32_t part) {
    const chi_settings *settings = &place->model->settings;
    gathering work;
    work.place = place;
    work.part = part;
    work.shape = part_solid(place, part);
    work.reach = settings->prediction_distance;
    work.tolerance = settings->linear_error;
    work.touches = place->worker->touches;
    work.count = 0;
    work.admitted = CHI_NONE;
    work.placed = NULL;
    const part_run *known = &place->stepper->parts[part];
    if (known->near_count == CHI_NONE) {
        touch_neighbours(&work);
    } else {
        for (uint32_t i = 0; i < known->near_count; i++) {
            touch_items(&work, known->near[i], NULL);
        }
    }
    const assembly_run *run = &place->stepper->assemblies[place->model->parts[part].assembly];
    for (const hit *confirmed = run->confirmed; confirmed < run->confirmed + run->confirmed_count; confirmed++) {
        if (confirmed->part == part && confirmed->target.obstacle != CHI_NONE) {
            touch_items(&work, (targets){confirmed->target.obstacle, confirmed->target.item, 1}, confirmed);
        }
    }
    if (work.count) {
        finish(&work);
    }
}
