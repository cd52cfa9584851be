#include "step/coarse/speculative.h"

#include "step/budget.h"
#include "step/coarse/hit_sweep.h"
#include "step/collide/hit.h"
#include "step/collide/manifold.h"
#include "step/solver/group.h"

/* A pair that is far apart may not yet face the way that it will hit, as when a wheel nears a facet along the road. It
 * then gets the one point of the hit, moved back to the start. */
static void find_patch(const sweep *moving, const hit *found, double reach, patch *result) {
    solid a = {moving->a.shape, moving->a.start};
    solid b = {moving->b.shape, moving->b.start};
    gap now = chi_distance(a, b, found->normal, HUGE_VALUE);
    if (dot(now.normal, found->normal) > SAME_NORMAL_COSINE || found->time == 0) {
        chi_patch_between(a, b, &now, most(now.separation, 0) + reach, result);
        return;
    }
    transform a_then = chi_mover_at(&moving->a, found->time, moving->duration);
    transform b_then = chi_mover_at(&moving->b, found->time, moving->duration);
    gap then = chi_distance((solid){a.shape, &a_then}, (solid){b.shape, &b_then}, found->normal, HUGE_VALUE);
    vec3 point = sub(then.point, sub(a_then.origin, a.at->origin));
    *result = (patch){{{most(separation_along(a, b, then.normal), least(now.separation, 0)), then.normal, point}}, 1};
}

/* To solve it again would change nothing. */
static bool was_tried(const step_island *island, const hit *found, const patch *points) {
    uint32_t other = target_collider(island->model, found->target);
    EACH_MANIFOLD(contact, island, found->part) {
        const gap *known = deepest(contact);
        if (contact->confirmed && contact->other == other &&
            dot(known->normal, points->points[0].normal) > FLUSH_COSINE &&
            norm(sub(known->point, points->points[0].point)) <= island->model->settings.linear_error) {
            return true;
        }
    }
    return false;
}

static bool add_contact(step_island *island, const hit *found) {
    const chi_model *model = island->model;
    hit_sweep again;
    chi_open_hit_sweep(island, found, &again);
    patch points;
    find_patch(&again.moving, found, model->settings.prediction_distance, &points);
    island->work += support_work(again.moving.a.shape, again.moving.b.shape, 2 * PATCH_WORK);
    if (was_tried(island, found, &points)) {
        return false;
    }
    manifold *contact = chi_add_manifold(island, found->part, target_collider(model, found->target),
                                         target_material(model, found->target), points.points[0].separation, false);
    if (contact) {
        contact->patch = points;
        contact->confirmed = contact->active = true;
        contact->lift = points.points[0].separation < 0 ? LEAST_LIFT : 0;
        island->step->groups[model->parts[found->part].assembly].unsolved = true;
    }
    return contact != NULL;
}

bool chi_add_speculative_contacts(step_island *island) {
    bool added = false;
    EACH_MEMBER(assembly, island) {
        const assembly_hits *hits = &island->step->hits[assembly];
        if (was_hit(hits) && is_settled(&hits->earliest) && !is_copy(island, assembly, &hits->earliest)) {
            added |= add_contact(island, &hits->earliest);
        }
    }
    return added;
}
