#include "step/collide/manifold.h"

/* Bounds the searches of a part's list. A ball touches twelve of its size, and a box lies near 26. */
enum { MOST_PART_MANIFOLDS = 48 };

void chi_clear_manifolds(step_island *island) {
    island->manifold_count = 0;
    island->reserved_manifolds = 0;
    EACH_MEMBER(assembly, island) { island->reserved_manifolds += island->step->hits[assembly].confirmed_count; }
}

static bool has_room(const step_island *island, uint32_t part) {
    uint32_t count = 0;
    EACH_MANIFOLD(contact, island, part) { count++; }
    return count < MOST_PART_MANIFOLDS &&
           island->manifold_count + island->reserved_manifolds < island->model->contact_capacity;
}

/* The part's furthest manifold that no sweep has confirmed, if that is further than `separation`. */
static manifold *least_needed(const step_island *island, uint32_t part, double separation) {
    manifold *found = NULL;
    EACH_MANIFOLD(contact, island, part) {
        if (!contact->confirmed && deepest(contact)->separation > separation) {
            found = contact;
            separation = deepest(contact)->separation;
        }
    }
    return found;
}

static manifold *find_room(step_island *island, uint32_t part, double separation, bool confirmed) {
    if (!confirmed && !has_room(island, part)) {
        island->counts.caps |= CHI_CAP_CONTACTS;
        return least_needed(island, part, separation);
    }
    manifold *added = &island->worker->manifolds[island->manifold_count++];
    island->reserved_manifolds -= confirmed;
    added->next = island->step->part_manifolds[part];
    island->step->part_manifolds[part] = added;
    return added;
}

manifold *chi_add_manifold(step_island *island, uint32_t part, uint32_t other, uint32_t material, double separation,
                           bool confirmed) {
    manifold *added = find_room(island, part, separation, confirmed);
    if (!added) {
        return NULL;
    }
    added->part = part;
    added->other = other;
    added->material = material;

    added->on_face = false;
    added->leaves_face = false;
    added->confirmed = false;
    added->lift = 0;
    added->remembered = false;
    added->loaded = false;
    added->bounced = false;

    return added;
}
