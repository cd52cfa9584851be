/* A part's move against another thing, in the form that geometry/sweep.h takes. Reads the moves, and writes nothing. */
#ifndef CHI_STEP_CCD_MOVERS_H
#define CHI_STEP_CCD_MOVERS_H

#include "geometry/sweep.h"
#include "step/collide/neighbours.h"

/* A part on its move. A sweep borrows it. */
typedef struct part_context {
    step_island *island;
    uint32_t part;
} part_context;

/* The sweep of a part against an obstacle, or one triangle of it. It borrows all three. */
sweep chi_sweep_of_obstacle(const part_context *part, const neighbour *obstacle, const convex *shape);

sweep chi_sweep_of_parts(const part_context *a, const part_context *b);

#endif
