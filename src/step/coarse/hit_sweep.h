/* The sweep that found a hit, set up again for the paths as they now are. */
#ifndef CHI_STEP_COARSE_HIT_SWEEP_H
#define CHI_STEP_COARSE_HIT_SWEEP_H

#include "step/ccd/movers.h"
#include "step/collide/hit.h"
#include "step/collide/neighbours.h"

/* `moving` borrows the rest, so this is never copied. */
typedef struct hit_sweep {
    sweep moving;
    part_context parts[2];
    neighbour near;
    vec3 corners[3];
    convex triangle, core;
} hit_sweep;

void chi_open_hit_sweep(step_island *island, const hit *found, hit_sweep *result);

#endif
