#include "step/inertia/holds.h"

#include "step/joints/motors.h"

/* A motor that has spent this share of its impulse slips. The solver's floats round the whole. */
#define SLIPPING_SHARE 0.9999
/* m/s, at its link's radius: a motor that is further from its target has not been solved, and holds nothing. */
#define HELD_LAG 0.02

static bool is_welded(const model_link *plan) { return plan->limited && plan->lower == plan->upper; }

static bool meets_limit(const flying_tree *view, uint32_t index, double time) {
    const model_link *plan = &view->plans[index];
    const tree_link *link = &view->links[index];
    double room = least(plan->upper - link->angle, link->angle - plan->lower);
    return (room - 2 * fabs(link->speed) * time) * plan->radius <= view->island->model->settings.linear_error;
}

void chi_open_holds(const flying_tree *view, uint32_t first_link) {
    const step_island *island = view->island;
    EACH_LUMP(i, view, 1) {
        const hinge_state *hinge = &island->state->hinges[first_link + i];
        const motor_step *motor = &island->step->motors[first_link + i];
        double strength = hinge->motor.mode == CHI_MOTOR_OFF ? 0 : hinge->motor.max_torque;
        bool spent = fabs(motor->spent) >= SLIPPING_SHARE * strength * island->duration;
        double lag = fabs(view->links[i].speed - motor->target_speed) * view->plans[i].radius;
        bool driven = is_welded(&view->plans[i]) || (!spent && lag <= HELD_LAG);
        bool at_limit = view->plans[i].limited && meets_limit(view, i, island->move);
        bool slips = view->falling && !driven && spent && !at_limit && strength > 0;
        view->links[i].hold = (hinge_hold){.bounded = driven || slips,
                                           .driven = driven,
                                           .holding = driven || (at_limit && hinge->limit_torque != 0),
                                           .rate = slips ? motor->target_speed : view->links[i].speed,
                                           .low = -strength,
                                           .high = strength,
                                           .torque = slips ? copysign(strength, motor->spent) : 0};
    }
}

void chi_bound_holds(const flying_tree *view, uint32_t first_link, double left) {
    const step_island *island = view->island;
    EACH_LUMP(i, view, 1) {
        tree_link *link = &view->links[i];
        if (link->hold.driven) {
            double strength = island->state->hinges[first_link + i].motor.max_torque;
            double used = island->step->motors[first_link + i].spent / island->duration + link->impulse / left;
            strength = is_welded(&view->plans[i]) ? HUGE_VALUE : strength;
            link->hold.low = clamp(-strength - used, -strength, strength);
            link->hold.high = clamp(strength - used, -strength, strength);
        }
    }
}

void chi_aim_limits(const flying_tree *view, double time) {
    EACH_LUMP(i, view, 1) {
        const model_link *plan = &view->plans[i];
        tree_link *link = &view->links[i];
        hinge_hold *hold = &link->hold;
        /* A motor that slips gives way to the limit only when that is near, and for the rest of the flight. */
        if (plan->limited && !hold->driven && (!hold->bounded || hold->limited || meets_limit(view, i, time))) {
            hold->limited = true;
            bool upper = 2 * (link->angle + link->speed * time) > plan->lower + plan->upper;
            hold->bounded = true;
            hold->rate = (upper ? most(plan->upper - link->angle, 0) : least(plan->lower - link->angle, 0)) / time;
            hold->low = upper ? -HUGE_VALUE : 0;
            hold->high = upper ? 0 : HUGE_VALUE;
            hold->torque = 0;
            /* One that is to arrive in a later step is free until then. */
            hold->holding &= meets_limit(view, i, time);
        }
    }
}

bool chi_revise_holds(const flying_tree *view, double time, bool may_hold) {
    bool changed = false;
    EACH_LUMP(i, view, 1) {
        tree_link *link = &view->links[i];
        hinge_hold *hold = &link->hold;
        bool held = hold->holding;
        if (hold->bounded && held) {
            double needed = 2 * link->impulse / time;
            hold->holding = needed >= hold->low && needed <= hold->high;
            hold->torque = hold->holding ? hold->torque : clamp(needed, hold->low, hold->high);
        } else if (hold->bounded && (hold->torque == hold->high ? link->rate > hold->rate : link->rate < hold->rate)) {
            /* A brake that kept its torque past a stop would drive the hinge back. */
            changed |= !may_hold && hold->torque != 0;
            hold->holding = hold->bounded = may_hold;
            hold->torque = may_hold ? hold->torque : 0;
        }
        changed |= held != hold->holding;
    }
    return changed;
}
