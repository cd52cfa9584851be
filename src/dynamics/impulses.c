#include "dynamics/impulses.h"

#include "dynamics/limits.h"

void chi_begin_impulses(island *place, uint32_t assembly) {
    for (uint32_t i = 0; i < place->model->assemblies[assembly].links.count; i++) {
        place->worker->wrenches[i] = (spatial){ZERO, ZERO};
    }
}

void chi_add_impulse(island *place, uint32_t assembly, uint32_t link, vec3 point, spatial impulse) {
    const transform *root = link_frame(place, assembly, 0);
    vec3 moment = add(impulse.angular, cross(sub(point, root->origin), impulse.linear));
    spatial *sum = &place->worker->wrenches[link];
    *sum = spatial_add(*sum, (spatial){mat3_unapply(&root->axes, moment), mat3_unapply(&root->axes, impulse.linear)});
}

void chi_end_impulses(island *place, uint32_t assembly) {
    chi_whiten(factors_of(place, assembly), place->worker->wrenches, place->worker->whitened);
    chi_change_velocities(place, assembly);
}

spatial chi_velocity_change(island *place, uint32_t assembly) {
    spatial *motions = place->worker->motions;
    motions[0] = (spatial){ZERO, ZERO};
    chi_unwhiten(factors_of(place, assembly), place->worker->whitened, motions);
    const mat3 *axes = &link_frame(place, assembly, 0)->axes;
    return (spatial){mat3_apply(axes, motions[0].angular), mat3_apply(axes, motions[0].linear)};
}

void chi_change_velocities(island *place, uint32_t assembly) {
    range links = place->model->assemblies[assembly].links;
    spatial change = chi_velocity_change(place, assembly);
    root_state *root = &place->state->roots[assembly];
    root->spin = add(root->spin, change.angular);
    root->velocity = add(root->velocity, change.linear);
    for (uint32_t i = 1; i < links.count; i++) {
        place->state->hinges[links.first + i].speed += place->worker->whitened[hinge_freedom(i)];
    }
    chi_cap_velocities(place, assembly);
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

void chi_cap_velocities(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    root_state *root = &place->state->roots[assembly];
    place->tally.caps |= cap_length(&root->velocity, MAX_SPEED) ? CHI_CAP_SPEED : 0U;
    place->tally.caps |= cap_length(&root->spin, MAX_SPIN) ? CHI_CAP_SPIN : 0U;
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        double *speed = &place->state->hinges[i].speed;
        if (!(fabs(*speed) <= MAX_SPIN)) {
            *speed = is_finite(*speed) ? copysign(MAX_SPIN, *speed) : 0;
            place->tally.caps |= CHI_CAP_SPIN;
        }
    }
}
