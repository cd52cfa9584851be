/* Puts to sleep what is at rest, which is to say that it moves by no more than the solver's error.
 *
 * Time is cut into periods. An assembly's pace is how far it has got within one, divided by the period's length. At the
 * end of each, a group of assemblies that touch falls asleep if
 *
 *   - all have been calm for three periods, and no motor, belt or kinematic body drives them;
 *   - their pace is no more than their contacts can account for, which tells a slow roll or drift from noise;
 *   - it has not grown since the period before, which keeps awake what has only begun to fall.
 *
 * A ball that spins steadily on the spot counts as at rest, and goes on turning while it sleeps.
 *
 * Reads the state, the backup and the last substep's counts. Writes the state's rests and held loads, and stops what
 * falls asleep. */
#ifndef CHI_STEP_SLEEP_H
#define CHI_STEP_SLEEP_H

#include "step/context.h"

/* Over some assemblies, at the end of a period. */
typedef struct rest_sum {
    double pace, last_pace; /* m/s: summed */
    double worst;           /* m/s */
    uint32_t members, rows;
    bool restless;
} rest_sum;

typedef struct rest_tally {
    uint32_t touches;
    bool resisted; /* one of those resists its turning */
    bool spins_on;
    uint32_t leader; /* toward the one that stands for its group */
    rest_sum group;  /* on that one */
} rest_tally;

/* Once a frame has been counted. */
void chi_settle(step_context *step);

#endif
