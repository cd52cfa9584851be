/* When two moving solids first come within a distance, by conservative advancement. */
#ifndef CHI_GEOMETRY_SWEEP_H
#define CHI_GEOMETRY_SWEEP_H

#include "geometry/distance.h"

/* A shape on its way from time 0 to the sweep's duration. */
typedef struct mover {
    const convex *shape;
    const transform *start, *end;
    /* Where it is in between. With none, it moves in a straight line and does not turn. */
    transform (*pose_at)(const void *context, double time);
    const void *context;
} mover;

typedef struct sweep {
    mover a, b;
    double duration;
    /* m/s^2: no point of a's outline accelerates faster than this, relative to b's. */
    double max_acceleration;
    /* Whether that is as seen from b, or from the world. The first suits a large b that turns. */
    bool in_frame_of_b;
    double tolerance;   /* m, above GAP_PRECISION */
    uint64_t *work;     /* if not NULL, it grows by about one for each 100 instructions */
    uint64_t most_work; /* at which the search ends unsettled */
} sweep;

typedef struct sweep_hit {
    double time;
    gap gap;
} sweep_hit;

/* m: the furthest that a point strays from the chord of its path, if it accelerates at no more than this. */
static inline double chord_sag(double acceleration, double time) { return 0.125 * acceleration * square(time); }

transform chi_mover_at(const mover *moving, double time, double duration);

/* Looks for the first time up to `until` at which the solids are closing and their separation has
 * fallen to `level`, to within the tolerance and never past it. `hint` is a unit guess at the
 * normal. A case that it cannot settle is reported as a hit, at a time that is still safe. */
bool chi_sweep(const sweep *moving, double level, double until, vec3 hint, sweep_hit *hit);

#endif
