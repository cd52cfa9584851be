#include "step/joints/loads.h"

#include "model/kinematics.h"
#include "model/motion.h"
#include "step/impulses.h"

/* The centre of mass, and the momentum about it. */
static spatial measure_link(const step_island *island, uint32_t assembly, uint32_t index, vec3 *centre, vec3 *anchor) {
    const model_link *link = &island->model->links[island->model->assemblies[assembly].links.first + index];
    root_state frame =
        chi_link_state(island->model, &island->state->roots[assembly], island->state->hinges, assembly, index);
    *anchor = frame.position;
    *centre = pose_apply(root_pose(&frame), link->centre);
    vec3 angular = rotate(frame.rotation, mat3_apply(&link->inertia, unrotate(frame.rotation, frame.spin)));
    return (spatial){angular, mul(point_velocity(&frame, *centre), link->mass)};
}

static spatial shift_moment(spatial wrench, vec3 from, vec3 to) {
    return (spatial){add(wrench.angular, cross(sub(from, to), wrench.linear)), wrench.linear};
}

void chi_open_balance(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    vec3 centre;
    vec3 anchor;
    for (uint32_t i = 1; plan->reports_loads && i < plan->links.count; i++) {
        island->step->balances[plan->links.first + i].momentum = measure_link(island, assembly, i, &centre, &anchor);
    }
}

void chi_add_to_balance(step_island *island, uint32_t assembly, uint32_t link, vec3 point, spatial impulse) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    if (plan->reports_loads && link > 0) {
        vec3 centre;
        vec3 anchor;
        measure_link(island, assembly, link, &centre, &anchor);
        link_balance *balance = &island->step->balances[plan->links.first + link];
        balance->momentum = spatial_add(balance->momentum, shift_moment(impulse, point, centre));
    }
}

void chi_close_balance(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    if (!plan->reports_loads) {
        return;
    }
    vec3 origin = island->state->roots[assembly].position;
    spatial *below = island->worker->wrenches;
    chi_begin_impulses(island, assembly);
    for (uint32_t i = plan->links.count - 1; i > 0; i--) {
        link_balance *balance = &island->step->balances[plan->links.first + i];
        vec3 centre;
        vec3 anchor;
        spatial gained = spatial_add_scaled(measure_link(island, assembly, i, &centre, &anchor), balance->momentum, -1);
        below[i] = spatial_add(below[i], shift_moment(gained, centre, origin));
        balance->substep = spatial_add(balance->substep, shift_moment(below[i], origin, anchor));
        uint32_t parent = island->model->links[plan->links.first + i].parent;
        below[parent] = spatial_add(below[parent], below[i]);
    }
}
