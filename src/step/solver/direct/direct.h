/* The direct solver, for what Gauss-Seidel does not settle: the method of multipliers (Hestenes 1969; Powell 1969),
 * with a penalty for each tie that grows while its residual is slow to fall, as in QPALM (Hermans and others 2022).
 *
 * Each round (newton.h) solves for stiff springs that are preloaded with the last round's impulses, so the result is
 * that of rigid rows. A cone takes its size from the last round's load. Friction therefore never lifts what slides, as
 * it would if the load were free to grow with the slip.
 *
 * Reads the blocks' `given` and impulses, and writes their excesses and impulses; a push only reads the excesses.
 * The change of velocities is left in the network. */
#ifndef CHI_STEP_SOLVER_DIRECT_DIRECT_H
#define CHI_STEP_SOLVER_DIRECT_DIRECT_H

#include "step/solver/direct/ties.h"

typedef struct direct_task {
    solve_goal goal;
    double speed;     /* m/s: of the velocities that have to be changed, and more than 0 */
    double tolerance; /* m/s: a larger error is reported. The solve goes well below it if it can. */
    uint32_t most_steps;
    uint64_t most_work;
    bool stacked; /* see solver/difficulty.h */
} direct_task;

/* For a network that has been planned. False, with the blocks as they were, if not even one round could be finished. */
bool chi_solve_directly(const row_set *set, const direct_task *task, network *net, solve_result *result);

#endif
