/* What each motor asks for in a substep. Reads the hinges, and writes the records below. */
#ifndef CHI_STEP_JOINTS_MOTORS_H
#define CHI_STEP_JOINTS_MOTORS_H

#include "step/context.h"

typedef struct motor_step {
    double target_speed; /* rad/s */
    /* Kept up by the solver. */
    double spent; /* N m s */
    bool has_row; /* in the present solve */
} motor_step;

void chi_set_motors(step_island *island, uint32_t assembly);

#endif
