#include "step/coarse/hit_sweep.h"

void chi_open_hit_sweep(step_island *island, const hit *found, hit_sweep *result) {
    result->parts[0] = (part_context){island, found->part};
    if (found->target.obstacle == CHI_NONE) {
        result->parts[1] = (part_context){island, found->target.item};
        result->moving = chi_sweep_of_parts(&result->parts[0], &result->parts[1]);
    } else {
        result->near = chi_neighbour_of(island, found->target.obstacle, island->move);
        const model_obstacle *obstacle = result->near.obstacle;
        if (obstacle->mesh) {
            mesh_corners(obstacle->mesh, found->target.item, result->corners);
            result->triangle = triangle_shape(result->corners);
        }
        result->moving = chi_sweep_of_obstacle(&result->parts[0], &result->near,
                                               obstacle->mesh ? &result->triangle : &obstacle->shape);
    }
    if (found->shapes != SWEPT_FULL) {
        mover *shrunk = found->shapes == SWEPT_OWN_CORE ? &result->moving.a : &result->moving.b;
        result->core = sphere_shape(shrunk->shape->core_radius);
        shrunk->shape = &result->core;
    }
}
