/* Limits and motors as the solver's rows. Reads the hinges, and writes their warm starts and what each motor has spent.
 */
#ifndef CHI_STEP_SOLVER_HINGE_ROWS_H
#define CHI_STEP_SOLVER_HINGE_ROWS_H

#include "step/joints/motors.h"
#include "step/solver/block.h"
#include "step/solver/rows.h"

/* Adds the link's motor to a block whose first side is that link. */
void chi_add_motor_row(const row_set *set, uint32_t link, block *filled, row_wrenches *rows);

/* Limits, and the motors that no contact has taken. */
void chi_add_hinge_blocks(row_set *set, uint32_t assembly);

void chi_keep_hinge_rows(const row_set *set, const block *solved, block_source source);

static inline bool motor_is_waiting(const step_island *island, uint32_t link) {
    const chi_motor *motor = &island->state->hinges[link].motor;
    return motor->mode != CHI_MOTOR_OFF && motor->max_torque > 0 && !island->step->motors[link].has_row;
}

#endif
