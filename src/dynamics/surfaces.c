/* A part against the triangles and convex colliders of fixed and kinematic bodies.
 *
 * No triangle knows its neighbours. What makes a seam smooth is one rule: the part lies wholly in
 * front of the plane of each contact, so what is on or behind that plane cannot be hit while that
 * contact holds, and is hidden by it. That covers shared edges, T-junctions, hairline gaps and
 * buried faces alike. Should a hidden edge matter after all, the sweep hits it and confirms it. */
#include "dynamics/contacts.h"

/* A triangle within 11 degrees of a face that is touched, and no deeper, is more of that surface. */
#define NEIGHBOUR_COSINE 0.98

typedef struct gathering {
    island *place;
    uint32_t part;
    solid shape;
    double reach, tolerance;
    touch *touches;
    uint32_t count;
    const model_obstacle *placed; /* the obstacle that `frame` is of */
    transform frame;
} gathering;

static const gap *nearest(const touch *found) { return &found->patch.points[0]; }

/* How far the touched thing stands out of the plane of a contact. */
static double height_over(const touch *found, const gap *contact) {
    vec3 normal = contact->normal;
    double level = dot(contact->point, normal) - contact->separation;
    if (found->shape) {
        return solid_extent((solid){found->shape, &found->at}, normal) - level;
    }
    return most(most(dot(found->corners[0], normal), dot(found->corners[1], normal)), dot(found->corners[2], normal)) -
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

static bool face_stands_for(const gathering *work, const touch *face, const touch *unsure) {
    bool alike = dot(face->plane.normal, unsure->plane.normal) > NEIGHBOUR_COSINE &&
                 unsure->plane.separation >= face->plane.separation - 0.5 * work->tolerance;
    return alike || height_over(unsure, &face->plane) <= work->tolerance;
}

static void settle(const gathering *work, touch *unsure) {
    for (const touch *face = work->touches; face < work->touches + work->count && !unsure->confirmed; face++) {
        if (face->kind == TOUCH_FACE && face_stands_for(work, face, unsure)) {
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
    } else {
        if (nearest(found)->separation < deepest(joined)->separation) {
            joined->other = found->collider;
            joined->material = found->material;
        }
        chi_patch_merge(&joined->patch, &found->patch, found->confirmed);
    }
    joined->on_face |= found->kind != TOUCH_GENERAL || found->patch.count > 2;
    joined->confirmed |= found->confirmed != NULL;
}

static void finish(gathering *work) {
    touch *end = work->touches + work->count;
    for (touch *found = work->touches; found < end; found++) {
        if (found->kind == TOUCH_UNSURE) {
            settle(work, found);
        }
    }
    for (touch *found = work->touches; found < end && work->count > 1; found++) {
        if (found->kind != TOUCH_DROPPED) {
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

static void touch_triangle(gathering *work, const model_obstacle *obstacle, uint32_t triangle, touch *found) {
    mesh_corners(obstacle->mesh, triangle, found->corners);
    for (int i = 0; i < 3 && work->place->model->bodies[obstacle->body].type != CHI_BODY_FIXED; i++) {
        found->corners[i] = transform_apply(&work->frame, found->corners[i]);
    }
    double reach = found->confirmed ? found->confirmed->reach : work->reach;
    face_view view = chi_patch_on_face(work->shape, found->corners, reach, &found->patch);
    found->shape = NULL;
    found->plane = view.plane;
    found->kind =
        view.exact && (!found->confirmed || found->confirmed->shapes == SWEPT_FULL) ? TOUCH_FACE : TOUCH_UNSURE;
    work->count += view.plane.separation <= reach;
}

static void add_touch(gathering *work, target item, const hit *confirmed) {
    const chi_model *model = work->place->model;
    const model_obstacle *obstacle = &model->obstacles[item.obstacle];
    uint32_t collider = obstacle->mesh ? obstacle->mesh->triangles[item.item].collider : obstacle->collider;
    if (!may_meet(model, model->parts[work->part].collider, collider)) {
        return;
    }
    if (work->count == TOUCH_CAPACITY) {
        finish(work);
    }
    if (obstacle != work->placed && (!obstacle->mesh || model->bodies[obstacle->body].type != CHI_BODY_FIXED)) {
        work->placed = obstacle;
        work->frame = chi_obstacle_now(work->place, obstacle);
    }
    touch *found = &work->touches[work->count];
    found->confirmed = confirmed;
    found->collider = collider;
    found->material = model->colliders[collider].material;
    if (obstacle->mesh) {
        found->material += obstacle->mesh->triangles[item.item].region;
        touch_triangle(work, obstacle, item.item, found);
    } else {
        found->shape = &obstacle->shape;
        found->at = work->frame;
        measure(work, found, (solid){found->shape, &found->at},
                chi_guess_normal(work->place, work->part, collider, found->at.origin));
        work->count += found->kind != TOUCH_DROPPED;
    }
}

static void add_neighbours(gathering *work) {
    island *place = work->place;
    const bounds *box = &place->stepper->parts[work->part].box[part_now(place, work->part)];
    for (const neighbour *near = place->worker->neighbours; near < place->worker->neighbours + place->neighbour_count;
         near++) {
        target item = {(uint32_t)(near->obstacle - place->model->obstacles), 0};
        if (near->obstacle->mesh) {
            find_reader reader =
                read_finds(place->worker->finds, chi_probe_mesh(place, work->part, near, false), false);
            while (next_find(&reader, &item.item)) {
                add_touch(work, item, NULL);
            }
        } else if (chi_neighbour_is_near(near, box, work->reach)) {
            add_touch(work, item, NULL);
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
    work.placed = NULL;
    const part_run *known = &place->stepper->parts[part];
    if (known->near_count == CHI_NONE) {
        add_neighbours(&work);
    } else {
        for (uint32_t i = 0; i < known->near_count; i++) {
            add_touch(&work, known->near[i], NULL);
        }
    }
    const assembly_run *run = &place->stepper->assemblies[place->model->parts[part].assembly];
    for (const hit *confirmed = run->confirmed; confirmed < run->confirmed + run->confirmed_count; confirmed++) {
        if (confirmed->part == part && confirmed->target.obstacle != CHI_NONE) {
            add_touch(&work, confirmed->target, confirmed);
        }
    }
    finish(&work);
}
