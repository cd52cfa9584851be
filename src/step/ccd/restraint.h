/* How far a coarse move has had to restrain an assembly. coarse.c writes these records, and the sweeps read them. */
#ifndef CHI_STEP_CCD_RESTRAINT_H
#define CHI_STEP_CCD_RESTRAINT_H

#include "step/context.h"

/* Each is a step down from the one before, and within a move there is no way back up. */
typedef enum restraint {
    RESTRAINT_NONE,
    RESTRAINT_DEFLECTED, /* its path has been shifted, to slide along what it hits */
    RESTRAINT_SLIDING,   /* the same, and it does not turn */
    RESTRAINT_HELD,      /* it stays where it is, until something moving needs it to give way */
    RESTRAINT_CARRIED,   /* it moves with a kinematic body, as if welded to it */
    RESTRAINT_PINNED     /* it gives way to nothing: it is between things that cannot yield, or is on a base */
} restraint;

/* A bound on the velocity of an assembly, relative to another or to the world. */
typedef struct slide_plane {
    vec3 normal;
    double least_speed; /* m/s along that */
    bool exact;         /* neither side turns. Otherwise the path may have to part faster than the state does. */
    double lift_speed;  /* m/s more, for the path alone */
    uint32_t other;     /* or CHI_NONE */
} slide_plane;

enum { PLANE_CAPACITY = 6 };

typedef struct assembly_restraint {
    restraint level;
    uint32_t carrier;      /* the kinematic body that it moves with, or CHI_NONE for the world */
    uint32_t zone;         /* toward the lowest of the sliding assemblies that it is welded to */
    uint32_t next_in_zone; /* from that through all the others, in no order */
    bool changed;          /* its path has not been swept yet */
    bool swept_turning;    /* it had not stopped turning at the last sweep */
    bool crushed;          /* that has been reported, and moving obstacles are no longer swept */
    uint32_t hit_count, plane_count;
    slide_plane planes[PLANE_CAPACITY];
    /* Sums over a zone, on its lowest assembly. */
    double mass;
    vec3 momentum, path_momentum;
} assembly_restraint;

static inline uint32_t zone_of(assembly_restraint *restraints, uint32_t assembly) {
    while (restraints[assembly].zone != assembly) {
        restraints[assembly].zone = restraints[restraints[assembly].zone].zone;
        assembly = restraints[assembly].zone;
    }
    return assembly;
}

/* Whether a sweep against a fixed or kinematic body could tell nothing of use. */
static inline bool ignores_body(const step_island *island, uint32_t assembly, uint32_t body) {
    const assembly_restraint *own = &island->step->restraints[assembly];
    if (own->level < RESTRAINT_HELD) {
        return false;
    }
    bool fixed = island->model->bodies[body].type == CHI_BODY_FIXED;
    return own->carrier == (fixed ? CHI_NONE : body) || (own->crushed && (!fixed || own->level == RESTRAINT_PINNED));
}

/* The same for two assemblies: they have been swept as they are, or move as one, or neither can give way. */
static inline bool ignore_each_other(const step_island *island, uint32_t first, uint32_t second) {
    assembly_restraint *restraints = island->step->restraints;
    const assembly_restraint *a = &restraints[first];
    const assembly_restraint *b = &restraints[second];
    if (!a->changed && !b->changed) {
        return true;
    }
    if (a->level == RESTRAINT_SLIDING && b->level == RESTRAINT_SLIDING) {
        return zone_of(restraints, first) == zone_of(restraints, second);
    }
    return a->level >= RESTRAINT_HELD && b->level >= RESTRAINT_HELD &&
           (a->carrier == b->carrier ||
            (a->level == RESTRAINT_PINNED && b->level == RESTRAINT_PINNED && (a->crushed || b->crushed)));
}

#endif
