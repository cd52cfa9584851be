#include "step/integrate.h"

#include "model/limits.h"
#include "step/impulses.h"
#include "step/inertia/spin.h"
#include "step/inertia/swing.h"
#include "step/move.h"
#include "step/poses.h"

static void advance_hinges(step_island *island, range links, double time) {
    EACH_IN_RANGE(i, links.first + 1, links.count - 1) {
        hinge_state *hinge = &island->state->hinges[i];
        hinge->angle += island->step->link_moves[i].rate * time;
        if (fabs(hinge->angle) > PI) {
            bool counts_turns = island->model->links[i].limited || hinge->motor.mode == CHI_MOTOR_POSITION;
            hinge->angle = counts_turns ? clamp(hinge->angle, -MAX_ANGLE, MAX_ANGLE) : chi_wrap_angle(hinge->angle);
        }
    }
}

void chi_integrate(step_island *island, uint32_t assembly, double time) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const chi_pose *end = &island->step->moves[assembly].end;
    root_state *root = &island->state->roots[assembly];
    if (!plan->constant && time > 0) {
        chi_finish_swing(island, assembly, time);
    }
    island->step->poses[assembly].now ^= 1U;
    root->position = end->position;
    root->rotation = end->rotation;
    advance_hinges(island, plan->links, time);
    if (!plan->constant) {
        chi_refactor(island, assembly);
        chi_cap_velocities(island, assembly);
    } else if (tumbles(plan)) {
        chi_finish_spin(island, assembly, time);
    }
}
