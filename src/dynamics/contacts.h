/* An island's manifolds: finding them, solving them, and remembering them. */
#ifndef CHI_DYNAMICS_CONTACTS_H
#define CHI_DYNAMICS_CONTACTS_H

#include "dynamics/neighbours.h"
#include "geometry/face.h"

enum { TOUCH_CAPACITY = 96 };

typedef enum touch_kind {
    TOUCH_UNSEEN,  /* a triangle that has not been looked at */
    TOUCH_FACE,    /* the part is nearest to the inside of a face */
    TOUCH_UNSURE,  /* it has points over a face, but may be nearer to its edge */
    TOUCH_BESIDE,  /* it has not been measured, and is no nearer than its neighbours */
    TOUCH_GENERAL, /* it has been measured: an edge, a corner or a convex obstacle */
    TOUCH_DROPPED
} touch_kind;

/* A part and one triangle or convex obstacle, before these are gathered into manifolds. */
typedef struct touch {
    touch_kind kind;
    const hit *confirmed;
    uint32_t collider, material;
    const convex *shape; /* NULL for a triangle */
    vec3 corners[3];     /* a triangle's, in the world */
    face face;
    transform at; /* a convex obstacle's */
    gap plane;    /* from a triangle's plane */
    patch patch;
} touch;

#define EACH_MANIFOLD(found, place, part)                                                                              \
    for (manifold *found = manifold_at(place, (place)->stepper->parts[part].first_manifold); found;                    \
         (found) = manifold_at(place, (found)->next))

static inline manifold *manifold_at(const island *place, uint32_t index) {
    return index == CHI_NONE ? NULL : &place->worker->manifolds[index];
}
static inline const gap *deepest(const manifold *contact) { return &contact->patch.points[0]; }

static inline void confirm_manifold(manifold *contact, const hit *confirmed) {
    contact->confirmed = true;
    contact->lift = most(contact->lift, confirmed->lift);
}

static inline vec3 vec3_from_floats(const float v[3]) { return (vec3){v[0], v[1], v[2]}; }

static inline void vec3_to_floats(vec3 v, float result[3]) {
    result[0] = (float)v.x;
    result[1] = (float)v.y;
    result[2] = (float)v.z;
}

/* Finds every manifold, and arms those that the solver needs. */
void chi_collide(island *place);

/* A part's manifolds with obstacles. Unless its near ones are known, the neighbours must be found. */
void chi_collide_with_obstacles(island *place, uint32_t part);

/* Adds a manifold, with its patch still to be set. NULL, and reported, if there is no room. */
manifold *chi_add_manifold(island *place, uint32_t part, uint32_t other, uint32_t material);

/* The gap that a hit is about, which is between a core and a shape if that was what was swept. */
gap chi_confirmed_gap(const hit *confirmed, solid part, solid other);

/* A unit guess at the normal: the remembered one, or the way from `other_centre` to the part. */
vec3 chi_guess_normal(const island *place, uint32_t part, uint32_t other, vec3 other_centre);

/* Matches an assembly's manifolds with the contacts in its state. */
void chi_recall_contacts(island *place, uint32_t assembly);

/* Adds to each manifold the facet that its part would gently run into in the next `place->move`. */
void chi_foresee_bends(island *place);

/* Makes the velocities agree with contacts, limits and motors for the next `place->move`. */
void chi_solve(island *place);

/* Reports what began, struck and ended, and stores the contacts that last. */
void chi_remember_contacts(island *place, uint32_t assembly);

/* Adds an event at `time` into the present move. NULL, and reported, if there is no room. */
chi_event *chi_add_event(island *place, chi_event_type type, uint32_t collider, uint32_t other, double time);

/* The friction, restitution and rolling resistance of the two together. */
chi_material chi_combine_materials(const chi_model *model, uint32_t part, uint32_t other_material);

#endif
