#include "step/solver/hinge_rows.h"

#include "model/limits.h"
#include "step/solver/group.h"

#include <string.h>

void chi_add_motor_row(const row_set *set, uint32_t link, block *filled, row_wrenches *rows) {
    const step_island *island = set->island;
    const hinge_state *hinge = &island->state->hinges[link];
    motor_step *motor = &island->step->motors[link];
    double radius = island->model->links[link].radius;
    double most_impulse = hinge->motor.max_torque * island->duration;
    motor->has_row = true;
    rows->hinge.at[ROW_MOTOR] = (float)radius;
    filled->excess.at[ROW_MOTOR] = (float)(radius * (hinge->speed - clamp(motor->target_speed, -MAX_SPIN, MAX_SPIN)));
    /* As floats, so that an impulse at a bound is still there when it has been stored. */
    filled->friction.motor_low = (float)((-most_impulse - motor->spent) / radius);
    filled->friction.motor_high = (float)((most_impulse - motor->spent) / radius);
    if (island->first_move) {
        filled->impulse.at[ROW_MOTOR] =
            (float)(clamp(hinge->motor_torque * island->duration, -most_impulse, most_impulse) / radius);
    }
}

static void add_limit_rows(const row_set *set, uint32_t link, block *filled, row_wrenches *rows) {
    const model_link *plan = &set->island->model->links[link];
    const hinge_state *hinge = &set->island->state->hinges[link];
    const double room[2] = {hinge->angle - plan->lower, plan->upper - hinge->angle};
    filled->point_count = 2;
    memset(filled->offsets, 0, sizeof filled->offsets);
    for (uint32_t row = 0; row < 2; row++) {
        double lever = row ? -plan->radius : plan->radius;
        rows->hinge.at[row] = (float)lever;
        set_pushing_row(set, filled, row, room[row] * plan->radius, lever * hinge->speed);
        filled->impulse.at[row] =
            set->island->first_move ? (float)most(hinge->limit_torque * set->island->duration / lever, 0) : 0;
    }
}

void chi_add_hinge_blocks(row_set *set, uint32_t assembly) {
    const step_island *island = set->island;
    range links = island->model->assemblies[assembly].links;
    EACH_IN_RANGE(link, links.first + 1, links.count - 1) {
        bool motor = motor_is_waiting(island, link);
        bool limited = island->model->links[link].limited;
        if (!motor && !limited) {
            continue;
        }
        row_wrenches rows;
        block *opened = open_block(set, (block_source){NULL, link}, &rows);
        rows.sides[0] = side_of_rows(island, assembly, link - links.first, island->state->roots[assembly].position);
        rows.side_count = 1;
        if (limited) {
            add_limit_rows(set, link, opened, &rows);
        }
        if (motor) {
            chi_add_motor_row(set, link, opened, &rows);
        }
        chi_close_block(set, opened, &rows);
    }
}

void chi_keep_hinge_rows(const row_set *set, const block *solved, block_source source) {
    const step_island *island = set->island;
    const model_link *plan = &island->model->links[source.link];
    hinge_state *hinge = &island->state->hinges[source.link];
    uint32_t assembly = island->model->bodies[plan->body].assembly;
    bool steady = island->first_move && !island->step->groups[assembly].struck;
    double most_torque = remembered_force(set);
    if (solved->friction.motor_low < solved->friction.motor_high) {
        double impulse = solved->impulse.at[ROW_MOTOR] * plan->radius;
        island->step->motors[source.link].spent += impulse;
        hinge->motor_torque =
            steady ? (float)clamp(impulse / island->duration, -most_torque, most_torque) : hinge->motor_torque;
    }
    if (!source.contact && plan->limited && steady) {
        double impulse = (solved->impulse.at[0] - solved->impulse.at[1]) * plan->radius;
        hinge->limit_torque = (float)clamp(impulse / island->duration, -most_torque, most_torque);
    }
}
