#include "step/collide/manifold.h"

manifold *chi_add_manifold(step_island *island, uint32_t part, uint32_t other, uint32_t material) {
    if (island->manifold_count == island->model->contact_capacity) {
        island->counts.caps |= CHI_CAP_CONTACTS;
        return NULL;
    }
    manifold *added = &island->worker->manifolds[island->manifold_count];
    uint32_t *first = &island->step->part_manifolds[part];
    added->part = part;
    added->other = other;
    added->material = material;
    added->next = *first;
    added->on_face = false;
    added->leaves_face = false;
    added->confirmed = false;
    added->lift = 0;
    added->remembered = false;
    added->loaded = false;
    added->bounced = false;
    *first = island->manifold_count++;
    return added;
}
