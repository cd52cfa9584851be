#include "step/impulses.h"

#include "model/limits.h"
#include "step/poses.h"

void chi_begin_impulses(step_island *island, uint32_t assembly) {
    for (uint32_t i = 0; i < island->model->assemblies[assembly].links.count; i++) {
        island->worker->wrenches[i] = (spatial){ZERO, ZERO};
    }
}

void chi_add_impulse(step_island *island, uint32_t assembly, uint32_t link, vec3 point, spatial impulse) {
    const transform *root = link_frame(island, assembly, 0);
    vec3 moment = add(impulse.angular, cross(sub(point, root->origin), impulse.linear));
    spatial *sum = &island->worker->wrenches[link];
    *sum = spatial_add(*sum, (spatial){mat3_unapply(&root->axes, moment), mat3_unapply(&root->axes, impulse.linear)});
}

void chi_end_impulses(step_island *island, uint32_t assembly) {
    chi_whiten(factors_of(island, assembly), island->worker->wrenches, island->worker->whitened);
    chi_change_velocities(island, assembly, chi_velocity_change(island, assembly));
}

spatial chi_velocity_change(step_island *island, uint32_t assembly) {
    spatial *motions = island->worker->motions;
    motions[0] = (spatial){ZERO, ZERO};
    chi_unwhiten(factors_of(island, assembly), island->worker->whitened, motions);
    const mat3 *axes = &link_frame(island, assembly, 0)->axes;
    return (spatial){mat3_apply(axes, motions[0].angular), mat3_apply(axes, motions[0].linear)};
}

void chi_change_velocities(step_island *island, uint32_t assembly, spatial change) {
    range links = island->model->assemblies[assembly].links;

    root_state *root = &island->state->roots[assembly];
    root->spin = add(root->spin, change.angular);
    root->velocity = add(root->velocity, change.linear);
    for (uint32_t i = 1; i < links.count; i++) {
        island->state->hinges[links.first + i].speed += island->worker->whitened[hinge_freedom(i)];
    }
    chi_cap_velocities(island, assembly);
}

/* What has overflowed becomes zero, so that no NaN reaches the state. */
static bool cap_length(vec3 *value, double limit) {
    double squared = norm_squared(*value);
    if (squared <= limit * limit) {
        return false;
    }
    *value = is_finite(squared) ? mul(*value, 0.999999 * limit / sqrt(squared)) : ZERO;
    return true;
}

void chi_cap_velocities(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    root_state *root = &island->state->roots[assembly];
    island->counts.caps |= cap_length(&root->velocity, MAX_SPEED) ? CHI_CAP_SPEED : 0U;
    island->counts.caps |= cap_length(&root->spin, MAX_SPIN) ? CHI_CAP_SPIN : 0U;
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        double *speed = &island->state->hinges[i].speed;
        if (!(fabs(*speed) <= MAX_SPIN)) {
            *speed = is_finite(*speed) ? copysign(MAX_SPIN, *speed) : 0;
            island->counts.caps |= CHI_CAP_SPIN;
        }
    }
}
