#include "dynamics/contacts.h"

manifold *chi_add_manifold(island *place, uint32_t part, uint32_t other, uint32_t material) {
    if (place->manifold_count == place->model->contact_capacity) {
        place->tally.caps |= CHI_CAP_CONTACTS;
        return NULL;
    }
    manifold *added = &place->worker->manifolds[place->manifold_count];
    part_run *run = &place->stepper->parts[part];
    added->part = part;
    added->other = other;
    added->material = material;
    added->next = run->first_manifold;
    added->on_face = false;
    added->leaves_face = false;
    added->confirmed = false;
    added->lift = 0;
    added->remembered = false;
    added->loaded = false;
    run->first_manifold = place->manifold_count++;
    return added;
}

gap chi_confirmed_gap(const hit *confirmed, solid part, solid other) {
    convex core;
    if (confirmed->shapes != SWEPT_FULL) {
        solid *shrunk = confirmed->shapes == SWEPT_OWN_CORE ? &part : &other;
        core = sphere_shape(shrunk->shape->core_radius);
        shrunk->shape = &core;
    }
    return chi_gap(part, other, confirmed->normal, confirmed->reach);
}

static manifold *find_manifold(const island *place, uint32_t part, uint32_t other) {
    EACH_MANIFOLD(contact, place, part) {
        if (contact->other == other) {
            return contact;
        }
    }
    return NULL;
}

static manifold *add_pair(island *place, uint32_t part, uint32_t other, const gap *nearest) {
    uint32_t collider = place->model->parts[other].collider;
    manifold *contact = chi_add_manifold(place, part, collider, place->model->colliders[collider].material);
    if (contact) {
        contact->patch.points[0] = *nearest;
        contact->patch.count = 1;
    }
    return contact;
}

/* Whether a face of the box shows that the box around the other is further away than `reach`. */
static bool is_clear_of_box(solid other, solid box, double reach) {
    if (box.shape->type != CHI_SHAPE_BOX) {
        return false;
    }
    transform seen = transform_between(box.at, other.at);
    vec3 room = sub(vec3_abs(seen.origin), add(box.shape->half, turned_half(other.shape, &seen.axes)));
    return most(most(room.x, room.y), room.z) > reach + 2 * GAP_PRECISION;
}

static void collide_pair(island *place, uint32_t part, uint32_t other) {
    const chi_settings *settings = &place->model->settings;
    solid a = part_solid(place, part);
    solid b = part_solid(place, other);
    double reach = settings->prediction_distance;
    if (norm_squared(sub(a.at->origin, b.at->origin)) > square(a.shape->circumradius + b.shape->circumradius + reach) ||
        is_clear_of_box(a, b, reach)) {
        return;
    }
    gap nearest =
        chi_gap(a, b, chi_guess_normal(place, part, place->model->parts[other].collider, b.at->origin), reach);
    manifold *contact = nearest.separation <= reach ? add_pair(place, part, other, &nearest) : NULL;
    if (contact && nearest.separation <= RELEASE_ERRORS * settings->linear_error) {
        chi_patch_between(a, b, &nearest, reach, &contact->patch);
        contact->on_face = contact->patch.count > 2;
    }
}

static void collide_confirmed_pair(island *place, const hit *confirmed) {
    uint32_t other = confirmed->target.item;
    solid a = part_solid(place, confirmed->part);
    solid b = part_solid(place, other);
    patch found = {{chi_confirmed_gap(confirmed, a, b)}, 1};
    gap nearest = found.points[0];
    if (nearest.separation > confirmed->reach) {
        return;
    }
    manifold *contact = find_manifold(place, confirmed->part, place->model->parts[other].collider);
    contact = contact ? contact : add_pair(place, confirmed->part, other, &nearest);
    if (contact && confirmed->shapes == SWEPT_FULL) {
        chi_patch_between(a, b, &nearest, most(nearest.separation, 0) + place->model->settings.prediction_distance,
                          &contact->patch);
    } else if (contact) {
        chi_patch_merge(&contact->patch, &found, true);
    }
    if (contact) {
        confirm_manifold(contact, confirmed);
    }
}

/* A contact with a gap stands for a plane without end. So that a near miss gives no impulse, it goes to the solver only
 * if it touches, is just over a face that it will not leave, lasts from before, or has been confirmed by a sweep. Where
 * no sweep would stop a part short of its core, a face that it is over has to. */
static void arm(const island *place, manifold *contact) {
    const chi_settings *settings = &place->model->settings;
    bool core_only = settings->ccd_policy == CHI_CCD_CORE || settings->ccd_policy == CHI_CCD_CORE_FIXED;
    double errors = contact->on_face && !contact->leaves_face ? FACE_TOUCH_ERRORS : 1;
    errors = contact->remembered ? RELEASE_ERRORS : errors;
    contact->armed = contact->confirmed || (core_only && contact->on_face) ||
                     deepest(contact)->separation <= errors * settings->linear_error;
}

static void mark_touched(const island *place, uint32_t collider) {
    place->stepper->links[place->model->bodies[place->model->colliders[collider].body].link].touched = true;
}

static void collide_assembly(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    const assembly_run *run = &place->stepper->assemblies[assembly];
    bool searched = false;
    EACH_IN_RANGE(link, plan->links.first, plan->one_outline ? 0 : plan->links.count) {
        place->stepper->links[link].touched = false;
    }
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        part_run *known = &place->stepper->parts[part];
        known->first_manifold = CHI_NONE;
        if (known->near_count == CHI_NONE && !searched) {
            chi_find_neighbours(place, &run->box[run->now], 0, false);
            searched = true;
        }
        if (known->near_count || run->confirmed_count) {
            chi_collide_with_obstacles(place, part);
        }
    }
}

void chi_collide(island *place) {
    place->manifold_count = 0;
    EACH_MEMBER(assembly, place) { collide_assembly(place, assembly); }
    place->obstacle_manifold_count = place->manifold_count;
    chi_visit_pairs(place, PAIRS_NEAR, collide_pair);
    EACH_MEMBER(assembly, place) {
        const assembly_run *run = &place->stepper->assemblies[assembly];
        for (uint32_t i = 0; i < run->confirmed_count; i++) {
            if (run->confirmed[i].target.obstacle == CHI_NONE) {
                collide_confirmed_pair(place, &run->confirmed[i]);
            }
        }
        chi_recall_contacts(place, assembly);
    }
    for (uint32_t i = 0; i < place->manifold_count; i++) {
        manifold *contact = &place->worker->manifolds[i];
        arm(place, contact);
        mark_touched(place, place->model->parts[contact->part].collider);
        if (i >= place->obstacle_manifold_count) {
            mark_touched(place, contact->other);
        }
    }
}
