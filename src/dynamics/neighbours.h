/* Finds the obstacles near an assembly, and the other parts near each part. */
#ifndef CHI_DYNAMICS_NEIGHBOURS_H
#define CHI_DYNAMICS_NEIGHBOURS_H

#include "dynamics/placement.h"

/* A body that is not dynamic, at the island's present time. */
root_state chi_glide_now(const island *place, uint32_t body);

transform chi_obstacle_now(const island *place, const model_obstacle *obstacle);

/* Fills the worker's neighbours with the enabled obstacles that may come into `region` within
 * `time`: either the solid ones or the sensors. */
void chi_find_neighbours(island *place, const bounds *region, double time, bool sensors);

/* Fills the worker's finds from some of its twigs, and returns how many there are. */
static inline uint32_t probe_twigs(const island *place, const tree *triangles, const tree_probe *probe, range twigs) {
    return CALL_KERNEL(triangles->avx2, chi_tree_probe_kernel, triangles, probe, place->worker->twigs + twigs.first,
                       twigs.count, place->worker->finds);
}

/* The same for a part and a mesh. Unless `moving`, the part stays where it is and only `near` is set. */
uint32_t chi_probe_mesh(island *place, uint32_t part, const neighbour *mesh, bool moving);

/* Whether a convex obstacle may come within `reach` of a box. */
bool chi_neighbour_is_near(const neighbour *convex_obstacle, const bounds *box, double reach);

/* The sweep of a part against an obstacle, or one triangle of it. It borrows all three. */
sweep chi_sweep_of_obstacle(const part_context *part, const neighbour *obstacle, const convex *shape);

sweep chi_sweep_of_parts(const part_context *a, const part_context *b);

typedef enum pairing {
    PAIRS_NEAR,  /* solid parts within the prediction distance */
    PAIRS_SWEPT, /* solid parts that may meet in the move */
    PAIRS_SENSED /* a solid part, and then a sensor, that may meet in the move */
} pairing;

/* Visits each such pair of the island's parts once. Of two solid ones, the smaller comes first. */
void chi_visit_pairs(island *place, pairing kind, void (*visit)(island *place, uint32_t part, uint32_t other));

/* m: how deep a part may go, up to `limit`, before its core touches. */
static inline double core_clearance(const convex *shape, double limit) {
    return least(limit, shape->inradius - shape->core_radius);
}

#endif
