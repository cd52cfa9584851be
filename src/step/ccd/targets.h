/* The sweep of one part against one target: a triangle, a convex obstacle or another part. Cheap tests rule most out.
 *
 * Reads the poses, the moves and the manifolds. Writes the manifolds' `lowest`, and the earliest hits. */
#ifndef CHI_STEP_CCD_TARGETS_H
#define CHI_STEP_CCD_TARGETS_H

#include "step/collide/hit.h"
#include "step/collide/neighbours.h"

enum { BACKLOG_CAPACITY = 64 };

typedef struct postponed {
    const neighbour *near;
    uint32_t part, item;
} postponed;

/* A hit on a face is found in a step or two, and one on an edge in dozens. So sweeps that head for an edge are put off
 * until an assembly's others are done, as an earlier hit on a face rules most of them out. */
typedef struct backlog {
    postponed sweeps[BACKLOG_CAPACITY];
    uint32_t count;
} backlog;

/* Keeps the hit if it is the assembly's earliest. With no backlog, the sweep is never put off. */
void chi_sweep_obstacle(step_island *island, uint32_t part, const neighbour *near, uint32_t item, backlog *later);

/* `found` comes in with its part and its target. False if they do not hit before `until`. */
bool chi_find_pair_hit(step_island *island, double until, hit *found);

#endif
