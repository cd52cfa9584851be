/* What a sweep has found. ccd/ writes these records, and the next collision turns them into manifolds. */
#ifndef CHI_STEP_COLLIDE_HIT_H
#define CHI_STEP_COLLIDE_HIT_H

#include "geometry/distance.h"
#include "step/context.h"

enum { CONFIRMED_CAPACITY = 6 };

/* Hits of one pair in a substep, after its first: see ccd/confirm.h. */
enum { INSISTENT_REPEATS = 5, MOST_REPEATS = 12 };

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
    double reach;     /* m: how far apart the two may be, and still get that contact */
    uint32_t repeats; /* how often the pair has hit before in this substep */
} hit;

typedef struct assembly_hits {
    hit earliest; /* of the move being tried */
    uint32_t confirmed_count;
    hit confirmed[CONFIRMED_CAPACITY]; /* in this substep */
    uint32_t crusher;                  /* the kinematic body that it has stopped meeting in this substep, or CHI_NONE */
} assembly_hits;

/* For one that has been crushed by two. */
#define EVERY_CRUSHER (CHI_NONE - 1)

static inline bool is_crushed_by(const step_island *island, uint32_t assembly, uint32_t body) {
    uint32_t crusher = island->step->hits[assembly].crusher;
    return crusher == body || (crusher == EVERY_CRUSHER && island->model->bodies[body].type == CHI_BODY_KINEMATIC);
}

/* m: how far apart the push should take the pair. */
static inline double hit_lift(const hit *found) {
    return found->repeats ? least(0.5 * LEAST_LIFT * (1U << found->repeats), MOST_LIFT) : 0;
}

static inline bool was_hit(const assembly_hits *hits) { return hits->earliest.time != HUGE_VALUE; }

/* A pair that there was no work left to sweep counts as a hit at once, with no normal. */
static inline bool is_settled(const hit *found) { return !vec3_is_zero(found->normal); }

/* The assembly that this one has hit, or CHI_NONE for an obstacle. */
static inline uint32_t other_side(const chi_model *model, const hit *found, uint32_t assembly) {
    uint32_t first = model->parts[found->part].assembly;
    if (found->target.obstacle != CHI_NONE) {
        return CHI_NONE;
    }
    return first == assembly ? model->parts[found->target.item].assembly : first;
}

static inline uint32_t target_material(const chi_model *model, target other) {
    if (other.obstacle == CHI_NONE) {
        return model->colliders[model->parts[other.item].collider].material;
    }
    const model_obstacle *obstacle = &model->obstacles[other.obstacle];
    return obstacle->mesh ? triangle_material(model, &obstacle->mesh->triangles[other.item])
                          : model->colliders[obstacle->collider].material;
}

static inline uint32_t target_collider(const chi_model *model, target other) {
    return other.obstacle == CHI_NONE ? model->parts[other.item].collider
                                      : obstacle_collider(&model->obstacles[other.obstacle], other.item);
}

/* A hit between two assemblies may be the earliest of both. It belongs to the one whose part it names. */
static inline bool is_copy(const step_island *island, uint32_t assembly, const hit *found) {
    uint32_t owner = island->model->parts[found->part].assembly;
    const hit *original = &island->step->hits[owner].earliest;
    return owner != assembly && original->part == found->part && same_target(original->target, found->target);
}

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
