#include "step/collide/collide.h"

#include "step/budget.h"
#include "step/collide/hit.h"
#include "step/collide/manifold.h"
#include "step/collide/neighbours.h"
#include "step/collide/pairs.h"
#include "step/collide/persistence.h"
#include "step/collide/surfaces.h"
#include "step/move.h"
#include "step/poses.h"

static manifold *find_manifold(const step_island *island, uint32_t part, uint32_t other) {
    EACH_MANIFOLD(contact, island, part) {
        if (contact->other == other) {
            return contact;
        }
    }
    return NULL;
}

static manifold *add_pair(step_island *island, uint32_t part, uint32_t other, const gap *nearest, bool confirmed) {
    uint32_t collider = island->model->parts[other].collider;
    manifold *contact = chi_add_manifold(island, part, collider, island->model->colliders[collider].material,
                                         nearest->separation, confirmed);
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

static void measure_pair(step_island *island, uint32_t part, uint32_t other) {
    const chi_settings *settings = &island->model->settings;
    solid a = part_solid(island, part);
    solid b = part_solid(island, other);
    double reach = settings->prediction_distance;
    if (norm_squared(sub(a.at->origin, b.at->origin)) > square(a.shape->circumradius + b.shape->circumradius + reach) ||
        is_clear_of_box(a, b, reach)) {
        return;
    }
    gap nearest =
        chi_distance(a, b, chi_guess_normal(island, part, island->model->parts[other].collider, b.at->origin), reach);
    island->work += distance_work(a, b, &nearest, PATCH_WORK);
    manifold *contact = nearest.separation <= reach ? add_pair(island, part, other, &nearest, false) : NULL;
    if (contact && nearest.separation <= RELEASE_ERRORS * settings->linear_error) {
        chi_patch_between(a, b, &nearest, reach, &contact->patch);
        contact->on_face = contact->patch.count > 2;
    }
}

/* A pair that cannot be afforded is left to the sweep. */
static bool collide_pair(step_island *island, uint32_t part, uint32_t other) {
    const model_part *parts = island->model->parts;
    uint64_t before = island->work++;
    if (!open_pair_ration(island, parts[part].assembly, parts[other].assembly)) {
        return false;
    }
    measure_pair(island, part, other);
    charge_pair(island, parts[part].assembly, parts[other].assembly, before);
    return true;
}

static void collide_confirmed_pair(step_island *island, const hit *confirmed) {
    uint32_t other = confirmed->target.item;
    solid a = part_solid(island, confirmed->part);
    solid b = part_solid(island, other);
    patch found = {{confirmed_gap(confirmed, a, b)}, 1};
    gap nearest = found.points[0];
    if (nearest.separation > confirmed->reach) {
        return;
    }
    manifold *contact = find_manifold(island, confirmed->part, island->model->parts[other].collider);
    contact = contact ? contact : add_pair(island, confirmed->part, other, &nearest, true);
    if (confirmed->shapes == SWEPT_FULL) {
        chi_patch_between(a, b, &nearest, most(nearest.separation, 0) + island->model->settings.prediction_distance,
                          &contact->patch);
    } else {
        chi_patch_merge(&contact->patch, &found, true);
    }
    confirm_manifold(contact, confirmed);
}

/* A contact with a gap stands for a plane without end. So that a near miss gives no impulse, it goes to the solver only
 * if it touches, is just over a face that it will not leave, lasts from before, or has been confirmed by a sweep. Where
 * no sweep would stop a part short of its core, a face that it is over has to. */
static void activate(const step_island *island, manifold *contact) {
    const chi_settings *settings = &island->model->settings;
    bool core_only = settings->ccd_policy == CHI_CCD_CORE || settings->ccd_policy == CHI_CCD_CORE_FIXED;
    double errors = contact->on_face && !contact->leaves_face ? FACE_TOUCH_ERRORS : 1;
    errors = contact->remembered ? RELEASE_ERRORS : errors;
    contact->active = contact->confirmed || (core_only && contact->on_face) ||
                      deepest(contact)->separation <= errors * settings->linear_error;
}

static void mark_touched(const step_island *island, uint32_t collider) {
    island->step->link_moves[island->model->bodies[island->model->colliders[collider].body].link].touched = true;
}

static void collide_assembly(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const assembly_hits *hits = &island->step->hits[assembly];
    bool searched = false;
    open_ration(island, assembly);
    EACH_IN_RANGE(link, plan->links.first, plan->one_outline ? 0 : plan->links.count) {
        island->step->link_moves[link].touched = false;
    }
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        const part_pose *known = &island->step->part_poses[part];
        island->step->part_manifolds[part] = NULL;
        if (known->near_count == CHI_NONE && !searched) {
            searched = !searches_by_part(plan);
            chi_find_neighbours(island, searched ? assembly_box(island, assembly) : &known->box[part_now(island, part)],
                                0, false);
        }
        if (known->near_count || hits->confirmed_count) {
            chi_collide_with_obstacles(island, part);
        }
    }
}

void chi_collide(step_island *island) {
    chi_clear_manifolds(island);
    EACH_MEMBER(assembly, island) { collide_assembly(island, assembly); }
    island->obstacle_manifold_count = island->manifold_count;
    clear_pair_work(island);
    chi_visit_pairs(island, PAIRS_NEAR, collide_pair);
    EACH_MEMBER(assembly, island) {
        const assembly_hits *hits = &island->step->hits[assembly];
        for (uint32_t i = 0; i < hits->confirmed_count; i++) {
            if (hits->confirmed[i].target.obstacle == CHI_NONE) {
                collide_confirmed_pair(island, &hits->confirmed[i]);
            }
        }
        chi_recall_contacts(island, assembly);
    }
    for (uint32_t i = 0; i < island->manifold_count; i++) {
        manifold *contact = &island->worker->manifolds[i];
        activate(island, contact);
        mark_touched(island, island->model->parts[contact->part].collider);
        if (other_assembly(island->model, contact) != CHI_NONE) {
            mark_touched(island, contact->other);
        }
    }
}
