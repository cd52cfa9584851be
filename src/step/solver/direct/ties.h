/* Between a group's blocks and its network. Reads the poses, the manifolds and the blocks. Writes the network, and in
 * the end the blocks' impulses and excesses. */
#ifndef CHI_STEP_SOLVER_DIRECT_TIES_H
#define CHI_STEP_SOLVER_DIRECT_TIES_H

#include "step/solver/direct/network.h"
#include "step/solver/rows.h"

/* A push starts from no impulses, and has no motors and no rolling resistance. It keeps friction, or a heavy body would
 * squeeze a light one out sideways rather than rise. */
typedef enum solve_goal { GOAL_VELOCITIES, GOAL_PUSH } solve_goal;

/* Lays out the network in the worker's spare room. False if it does not fit, or if its factor would take more than
 * `most_products`. */
bool chi_plan_network(const row_set *set, solve_goal goal, uint64_t most_products, network *net);

/* Fills in the masses and the rows, with no change of velocity yet. */
void chi_fill_network(const row_set *set, solve_goal goal, network *net);

/* Moves a cone's rows to this centre of pressure. Their impulses keep their effect, as far as the cone allows. */
void chi_place_cone(tie *joined, double lever_x, double lever_y, double spread);

/* Gives the blocks the multipliers and the excesses. */
void chi_store_network(const row_set *set, const network *net);

/* As chi_velocity_change does, from the nodes' changes. */
spatial chi_network_change(const step_island *island, const network *net, uint32_t assembly);

#endif
