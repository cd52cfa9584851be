#include "step/inertia/holds.h"

#include "step/joints/motors.h"

/* A motor that has spent this share of its impulse slips. The solver's floats round the whole. */
#define SLIPPING_SHARE 0.9999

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
        double torque = island->step->motors[first_link + i].spent / island->duration;
        bool driven = is_welded(&view->plans[i]) ||
                      (hinge->motor.mode != CHI_MOTOR_OFF && fabs(torque) < SLIPPING_SHARE * hinge->motor.max_torque);
        view->links[i].hold =
            (hinge_hold){.bounded = driven,
                         .driven = driven,
                         .holding = driven || (hinge->limit_torque != 0 && meets_limit(view, i, island->move)),
                         .rate = view->links[i].speed,
                         .torque = view->falling && !driven ? torque : 0};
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
            link->hold.low = -strength - used;
            link->hold.high = strength - used;
        }
    }
}

void chi_aim_limits(const flying_tree *view, double time) {
    EACH_LUMP(i, view, 1) {
        const model_link *plan = &view->plans[i];
        tree_link *link = &view->links[i];
        hinge_hold *hold = &link->hold;
        if (plan->limited && !hold->driven) {
            bool upper = 2 * (link->angle + link->speed * time) > plan->lower + plan->upper;
            hold->bounded = true;
            hold->rate = (upper ? most(plan->upper - link->angle, 0) : least(plan->lower - link->angle, 0)) / time;
            hold->low = upper ? -HUGE_VALUE : hold->torque;
            hold->high = upper ? hold->torque : HUGE_VALUE;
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
        } else if (hold->bounded && may_hold) {
            hold->holding = hold->torque == hold->high ? link->rate > hold->rate : link->rate < hold->rate;
        }
        changed |= held != hold->holding;
    }
    return changed;
}
