/* One round of the direct solver: the change of velocities at which each node's momentum balances its ties' impulses.
 *
 * In a round, a row's impulse is its multiplier less its tie's penalty x its excess, held to its bounds or its cone.
 * That balance is the minimum of a convex function, the augmented Lagrangian, and Newton's method with a line search
 * finds it. While no row reaches or leaves a bound and nothing slides, the function is quadratic and one step is exact.
 *
 * Reads the multipliers, penalties and cones. Writes the nodes' changes, and the rows' excesses and impulses. */
#ifndef CHI_STEP_SOLVER_DIRECT_NEWTON_H
#define CHI_STEP_SOLVER_DIRECT_NEWTON_H

#include "step/solver/direct/network.h"

typedef struct newton_run {
    const network *net;
    uint32_t steps, most_steps;
    uint64_t work, most_work; /* see step/budget.h */
    bool factored;            /* for the ties as they are; whatever changes a penalty or a cone's rows clears it */
} newton_run;

/* The work of a step that has to factor. */
uint64_t chi_newton_step_work(const network *net);

/* A first step, which takes each row to go on as its multiplier says: holding, at a bound, or sliding. A pushing row
 * also holds if its excess is below `touching`, and a cone if its slip is below `sticking`. */
void chi_newton_guess(newton_run *run, double touching, double sticking);

/* Steps until no impulse is wrong by more than `tolerance` x the mass that it carries. False if the steps or the work
 * run out first. `stepped` says that a guess has just been made, which may be good enough. */
bool chi_newton_balance(newton_run *run, double tolerance, bool stepped);

/* m/s: how far a tie's impulses and excesses are from its law, after this share of the step. With a compliance, in
 * 1/kg, its rows give by that much for each unit of impulse beyond their multipliers. */
double chi_tie_error(const tie *joined, double share, double compliance);

static inline vec3 cone_multiplier(const tie *joined) {
    const tie_row *rows = joined->rows + joined->bounded_count;
    return (vec3){rows[0].multiplier, rows[1].multiplier, rows[2].multiplier};
}

static inline vec3 cone_excess(const tie *joined) {
    const tie_row *rows = joined->rows + joined->bounded_count;
    return (vec3){rows[0].excess, rows[1].excess, rows[2].excess};
}

#endif
