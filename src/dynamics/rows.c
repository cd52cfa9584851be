#include "dynamics/rows.h"

#include "dynamics/limits.h"

#include <string.h>

block *chi_open_block(row_set *set, block_source source, row_wrenches *rows) {
    island *place = set->place;
    worker *scratch = place->worker;
    if (set->block_count == scratch->block_capacity ||
        set->segment_count + most_segments(place->model) > scratch->segment_capacity) {
        place->tally.caps |= CHI_CAP_CONTACTS;
        return NULL;
    }
    scratch->sources[set->block_count] = source;
    block *opened = &scratch->blocks[set->block_count++];
    opened->excess = (octet){{0}};
    opened->impulse = (octet){{0}};
    opened->segments = scratch->segments + set->segment_count;
    opened->point_count = 0;
    opened->rolling = false;
    opened->grip.friction = 0;
    opened->grip.motor_low = 0;
    opened->grip.motor_high = 0;
    for (int axis = 0; axis < 3; axis++) {
        rows->moment[axis] = (octet){{0}};
        rows->force[axis] = (octet){{0}};
    }
    rows->hinge = (octet){{0}};
    return opened;
}

void chi_close_block(row_set *set, block *filled, const row_wrenches *rows) {
    CALL_KERNEL(set->place->model->avx2, chi_assemble_block, rows, filled);
    set->segment_count += (uint32_t)(filled->segments_end - filled->segments);
}

row_side chi_row_side(const island *place, uint32_t assembly, uint32_t link, vec3 anchor) {
    const transform *root = link_frame(place, assembly, 0);
    return (row_side){factors_of(place, assembly), &root->axes, sub(anchor, root->origin), link,
                      place->stepper->assemblies[assembly].first_freedom};
}

void chi_set_pushing_row(const row_set *set, block *rows, uint32_t row, double separation, double velocity) {
    double allowed = set->place->model->settings.linear_error;
    double depth = most(-separation, 0);
    double rate = PUSH_SHARE / set->place->duration;
    double push = depth > 0.5 * allowed ? least((depth - 0.5 * allowed) * rate, PUSH_SPEED) : 0;
    rows->excess.at[row] = (float)(velocity + most(separation, 0) * set->inverse_move);
    rows->push[row] = (float)push;
    rows->alarm[row] = (float)least((depth - allowed) * set->inverse_move, push);
}

void chi_add_motor_row(const row_set *set, uint32_t link, block *filled, row_wrenches *rows) {
    const island *place = set->place;
    const hinge_state *hinge = &place->state->hinges[link];
    link_run *run = &place->stepper->links[link];
    double radius = place->model->links[link].radius;
    double most_impulse = hinge->motor.max_torque * place->duration;
    run->motor_placed = true;
    rows->hinge.at[ROW_MOTOR] = (float)radius;
    filled->excess.at[ROW_MOTOR] = (float)(radius * (hinge->speed - clamp(run->motor_speed, -MAX_SPIN, MAX_SPIN)));
    /* As floats, so that an impulse at a bound is still there when it has been stored. */
    filled->grip.motor_low = (float)((-most_impulse - run->motor_spent) / radius);
    filled->grip.motor_high = (float)((most_impulse - run->motor_spent) / radius);
    if (place->first_move) {
        filled->impulse.at[ROW_MOTOR] =
            (float)(clamp(hinge->motor_torque * place->duration, -most_impulse, most_impulse) / radius);
    }
}

static void add_limit_rows(const row_set *set, uint32_t link, block *filled, row_wrenches *rows) {
    const model_link *plan = &set->place->model->links[link];
    const hinge_state *hinge = &set->place->state->hinges[link];
    const double room[2] = {hinge->angle - plan->lower, plan->upper - hinge->angle};
    filled->point_count = 2;
    memset(filled->places, 0, sizeof filled->places);
    for (uint32_t row = 0; row < 2; row++) {
        double lever = row ? -plan->radius : plan->radius;
        rows->hinge.at[row] = (float)lever;
        chi_set_pushing_row(set, filled, row, room[row] * plan->radius, lever * hinge->speed);
        filled->impulse.at[row] =
            set->place->first_move ? (float)most(hinge->limit_torque * set->place->duration / lever, 0) : 0;
    }
}

void chi_add_hinge_blocks(row_set *set, uint32_t assembly) {
    const island *place = set->place;
    range links = place->model->assemblies[assembly].links;
    EACH_IN_RANGE(link, links.first + 1, links.count - 1) {
        bool motor = motor_is_waiting(place, link);
        bool limited = place->model->links[link].limited;
        row_wrenches rows;
        block *opened = motor || limited ? chi_open_block(set, (block_source){NULL, link}, &rows) : NULL;
        if (!opened) {
            continue;
        }
        rows.sides[0] = chi_row_side(place, assembly, link - links.first, place->state->roots[assembly].position);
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
    const island *place = set->place;
    const model_link *plan = &place->model->links[source.link];
    hinge_state *hinge = &place->state->hinges[source.link];
    uint32_t assembly = place->model->bodies[plan->body].assembly;
    bool steady = place->first_move && !place->stepper->assemblies[assembly].struck;
    double most_torque = remembered_force(place->model, assembly);
    if (solved->grip.motor_low < solved->grip.motor_high) {
        double impulse = solved->impulse.at[ROW_MOTOR] * plan->radius;
        place->stepper->links[source.link].motor_spent += impulse;
        hinge->motor_torque =
            steady ? (float)clamp(impulse / place->duration, -most_torque, most_torque) : hinge->motor_torque;
    }
    if (!source.contact && plan->limited && steady) {
        double impulse = (solved->impulse.at[0] - solved->impulse.at[1]) * plan->radius;
        hinge->limit_torque = (float)clamp(impulse / place->duration, -most_torque, most_torque);
    }
}
