/* Solves an island one group at a time. A group is the assemblies that active manifolds join.
 *
 * Reads the manifolds, the poses and the motors' targets. Writes the state's velocities and warm starts, each
 * manifold's results, the moves' pushes, and the records of group.h. */
#ifndef CHI_STEP_SOLVER_SOLVE_H
#define CHI_STEP_SOLVER_SOLVE_H

#include "step/context.h"

/* Makes the velocities agree with contacts, limits and motors for the next `island->move`. */
void chi_solve(step_island *island);

#endif
