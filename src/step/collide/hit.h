/* What a sweep has found. ccd/ writes these records, and the next collision turns them into manifolds. */
#ifndef CHI_STEP_COLLIDE_HIT_H
#define CHI_STEP_COLLIDE_HIT_H

#include "geometry/distance.h"

enum { CONFIRMED_CAPACITY = 6 };

/* One convex thing that a part can meet. */
typedef struct target {
    uint32_t obstacle; /* CHI_NONE for another part */
    uint32_t item;     /* that part, or a mesh's triangle; 0 for a convex obstacle */
} target;

static inline bool same_target(target a, target b) { return a.obstacle == b.obstacle && a.item == b.item; }

typedef enum swept_shapes { SWEPT_FULL, SWEPT_OWN_CORE, SWEPT_TARGET_CORE } swept_shapes;

/* The contact that it confirms is always solved. */
typedef struct hit {
    double time; /* into the move */
    uint32_t part;
    target target;
    swept_shapes shapes;
    vec3 normal;
    double reach; /* m: how far apart the two may be, and still get that contact */
    double lift;  /* m: how far apart the push should take them */
} hit;

typedef struct assembly_hits {
    hit earliest; /* of the move being tried */
    uint32_t confirmed_count;
    hit confirmed[CONFIRMED_CAPACITY]; /* in this substep */
} assembly_hits;

/* The gap that a hit is about, which is between a core and a shape if that was what was swept. */
static inline gap confirmed_gap(const hit *confirmed, solid part, solid other) {
    convex core;
    if (confirmed->shapes != SWEPT_FULL) {
        solid *shrunk = confirmed->shapes == SWEPT_OWN_CORE ? &part : &other;
        core = sphere_shape(shrunk->shape->core_radius);
        shrunk->shape = &core;
    }
    return chi_distance(part, other, confirmed->normal, confirmed->reach);
}

#endif
