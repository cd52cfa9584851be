/* Chooses how a group's rows are solved, and keeps the answer.
 *
 * Gauss-Seidel (block.h) comes first. The direct solver (direct/direct.h) takes over if that fails under a burden. It
 * goes first where Gauss-Seidel is known to fail: under a load that is large for the bodies that carry it, and on a
 * deep tree. Either way it is used only if its factor is cheap enough, which is known beforehand.
 *
 * Reads the blocks, and writes their impulses and excesses. Adds to the island's work and counts. */
#ifndef CHI_STEP_SOLVER_METHOD_H
#define CHI_STEP_SOLVER_METHOD_H

#include "step/solver/direct/network.h"
#include "step/solver/rows.h"

typedef struct solution {
    problem task;
    bool direct;  /* the change is in `net`, and not in the task */
    bool stacked; /* see difficulty.h */
    bool at_once; /* the velocities were solved directly, with no iteration first */
    network net;
    double speed; /* m/s: of the velocities that are being changed */
    double share; /* of that change, which is to be made */
} solution;

/* Finds the change of velocities, for `found->task`. One that has not converged still adds no kinetic energy, but for
 * the work of motors, moving surfaces and bounces. False if the rows have to be assembled first: see `row_set`. */
bool chi_find_velocities(const row_set *set, solution *found, solve_result *result);

/* After that: the further change that would push overlaps apart. It uses up the impulses. */
void chi_find_push(const row_set *set, solution *found);

/* An assembly's part of the change, as chi_velocity_change gives it. */
spatial chi_solved_change(step_island *island, const solution *found, uint32_t assembly);

#endif
