#include "step/solver/restitution.h"

/* Relative: what the solver's floats leave of an energy that is really kept. */
#define ROUNDING 1e-5
/* The estimate takes off this much more than the gain, so that one more solve is nearly always enough. */
#define MARGIN 1.25

/* Impulses p that change the rows' velocities by c, and leave them at u, do the work p.u - p.c / 2. A row's
 * velocity is its excess plus its rebound. */
double chi_passive_rebound(const row_set *set, const problem *solved) {
    const block_source *sources = set->island->worker->sources;
    double excess_work = 0;
    double rebound_work = 0;
    double change = 0;
    for (uint32_t i = 0; i < solved->block_count; i++) {
        const block *rows = &solved->blocks[i];
        for (uint32_t row = 0; row < LANE_COUNT; row++) {
            excess_work += (double)rows->impulse.at[row] * rows->excess.at[row];
            change += 0.5 * rows->impulse.at[row] * ((double)rows->excess.at[row] - rows->given.at[row]);
        }
        for (uint32_t row = 0; sources[i].contact && row < rows->point_count; row++) {
            rebound_work += rows->impulse.at[row] * sources[i].contact->rebound[row];
        }
    }

    double gain = excess_work + rebound_work - change;
    if (gain <= ROUNDING * change || rebound_work <= 0) {
        return 1;
    }
    /* The energy that is given back goes with the square of the share, and is a quarter of the rebounds' work at most.
     */
    return sqrt(most(1 - MARGIN * gain / (0.25 * rebound_work), 0));
}
