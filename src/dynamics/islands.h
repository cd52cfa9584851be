/* Islands are found anew for every substep, on the guess that each assembly keeps close to a
 * straight line. One that does not may have met another island; the two are then joined and run again. */
#ifndef CHI_DYNAMICS_ISLANDS_H
#define CHI_DYNAMICS_ISLANDS_H

#include "dynamics/stepper.h"

/* Lists the islands of the stepper's enabled assemblies. */
void chi_form_islands(chi_world *world);

/* After they have run: lists those that have to run again, put back as they began. False if none. */
bool chi_mend_islands(chi_world *world);

/* Simulates one substep of one island. */
void chi_run_island(chi_world *world, worker *scratch, range members);

/* An island of nothing yet, at the start of the present substep. */
static inline island empty_island(chi_world *world, worker *scratch) {
    return (island){.model = world->model, .state = &world->state, .stepper = world->stepper, .worker = scratch};
}

#endif
