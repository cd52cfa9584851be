/* What lasts of a contact from one solve to the next, and the events that changes in it make. */
#include "dynamics/contacts.h"

static uint32_t surface_of(const island *place, uint32_t collider) { return place->model->colliders[collider].surface; }

static bool is_between(const island *place, const contact_state *known, uint32_t collider, uint32_t other) {
    return known->collider == collider && surface_of(place, known->other) == surface_of(place, other);
}

static contact_state *stored_contacts(const island *place, uint32_t assembly) {
    return place->state->contacts + place->model->assemblies[assembly].contacts.first;
}

static const contact_state *find_stored(const island *place, uint32_t part, uint32_t other) {
    const model_part *plan = &place->model->parts[part];
    const contact_state *stored = stored_contacts(place, plan->assembly);
    for (uint32_t i = 0; i < place->state->counts[plan->assembly].contacts; i++) {
        if (is_between(place, &stored[i], plan->collider, other)) {
            return &stored[i];
        }
    }
    return NULL;
}

vec3 chi_guess_normal(const island *place, uint32_t part, uint32_t other, vec3 other_centre) {
    const contact_state *known = find_stored(place, part, other);
    return unit(known ? vec3_from_floats(known->normal) : sub(part_solid(place, part).at->origin, other_centre));
}

void chi_recall_contacts(island *place, uint32_t assembly) {
    const contact_state *stored = stored_contacts(place, assembly);
    for (const contact_state *known = stored; known < stored + place->state->counts[assembly].contacts; known++) {
        manifold *best = NULL;
        double best_cosine = SAME_SURFACE_COSINE;
        EACH_MANIFOLD(contact, place, place->model->colliders[known->collider].part) {
            double cosine = dot(deepest(contact)->normal, vec3_from_floats(known->normal));
            if (!contact->remembered && cosine > best_cosine &&
                surface_of(place, contact->other) == surface_of(place, known->other)) {
                best = contact;
                best_cosine = cosine;
            }
        }
        if (best) {
            best->remembered = true;
            best->memory = *known;
        }
    }
}

chi_event *chi_add_event(island *place, chi_event_type type, uint32_t collider, uint32_t other, double time) {
    const chi_model *model = place->model;
    uint32_t body = model->colliders[collider].body;
    uint32_t assembly = model->bodies[body].assembly;
    range slots = model->assemblies[assembly].events;
    uint32_t *count = &place->stepper->claims[assembly].event_count;
    if (*count == slots.count) {
        place->tally.caps |= CHI_CAP_EVENTS;
        return NULL;
    }
    chi_event *event = &place->stepper->event_slots[slots.first + (*count)++];
    *event = (chi_event){.type = type,
                         .collider = {collider},
                         .other_collider = {other},
                         .body = {body},
                         .other_body = {model->colliders[other].body},
                         .time = place->stepper->substep * substep_time(model) + place->clock + time};
    return event;
}

static void report(island *place, chi_event_type type, const manifold *contact) {
    chi_event *event = chi_add_event(place, type, place->model->parts[contact->part].collider, contact->other, 0);
    if (event) {
        event->point = contact->centre;
        event->normal = deepest(contact)->normal;
        event->impulse = contact->impulse;
        event->speed = contact->speed;
        event->energy = contact->energy;
    }
}

static bool lasts(const manifold *contact) { return contact->armed && (contact->loaded || contact->remembered); }

/* The first of the part's lasting manifolds with that surface. */
static const manifold *find_lasting(const island *place, uint32_t part, uint32_t other) {
    EACH_MANIFOLD(contact, place, part) {
        if (lasts(contact) && surface_of(place, contact->other) == surface_of(place, other)) {
            return contact;
        }
    }
    return NULL;
}

static void report_endings(island *place, uint32_t assembly) {
    const contact_state *stored = stored_contacts(place, assembly);
    for (const contact_state *known = stored; known < stored + place->state->counts[assembly].contacts; known++) {
        uint32_t part = place->model->colliders[known->collider].part;
        if (!find_lasting(place, part, known->other) && find_stored(place, part, known->other) == known) {
            chi_add_event(place, CHI_EVENT_CONTACT_END, known->collider, known->other, 0);
        }
    }
}

void chi_remember_contacts(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    uint32_t kept = 0;
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        EACH_MANIFOLD(contact, place, part) {
            kept += contact->armed && contact->remembered;
            if (contact->loaded && !contact->remembered && !find_stored(place, part, contact->other) &&
                find_lasting(place, part, contact->other) == contact) {
                report(place, CHI_EVENT_CONTACT_BEGIN, contact);
            }
            if (contact->loaded && contact->speed >= IMPACT_SPEED) {
                report(place, CHI_EVENT_IMPACT, contact);
            }
        }
    }
    if (kept < place->state->counts[assembly].contacts) {
        report_endings(place, assembly);
    }
    contact_state *stored = stored_contacts(place, assembly);
    uint32_t count = 0;
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        EACH_MANIFOLD(contact, place, part) {
            if (lasts(contact) && count == plan->contacts.count) {
                place->tally.caps |= CHI_CAP_CONTACTS;
            } else if (lasts(contact)) {
                stored[count] = contact->memory;
                stored[count].collider = place->model->parts[part].collider;
                stored[count].other = contact->other;
                vec3_to_floats(deepest(contact)->normal, stored[count++].normal);
            }
        }
    }
    place->state->counts[assembly].contacts = count;
}
