/* Whatever a link's momentum gained that did not come from outside came through hinges. Summed
 * over all that hangs from a hinge, the inner ones cancel and that hinge's own impulse is left. */
#include "dynamics/impulses.h"

/* The centre of mass, and the momentum about it. */
static spatial measure_link(const island *place, uint32_t assembly, uint32_t index, vec3 *centre, vec3 *anchor) {
    const model_link *link = &place->model->links[place->model->assemblies[assembly].links.first + index];
    root_state frame =
        chi_link_state(place->model, &place->state->roots[assembly], place->state->hinges, assembly, index);
    *anchor = frame.position;
    *centre = pose_apply(root_pose(&frame), link->centre);
    vec3 angular = rotate(frame.rotation, mat3_apply(&link->inertia, unrotate(frame.rotation, frame.spin)));
    return (spatial){angular, mul(point_velocity(&frame, *centre), link->mass)};
}

static spatial shift_moment(spatial wrench, vec3 from, vec3 to) {
    return (spatial){add(wrench.angular, cross(sub(from, to), wrench.linear)), wrench.linear};
}

void chi_open_ledger(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    vec3 centre;
    vec3 anchor;
    for (uint32_t i = 1; plan->reports_loads && i < plan->links.count; i++) {
        place->stepper->ledgers[plan->links.first + i].momentum = measure_link(place, assembly, i, &centre, &anchor);
    }
}

void chi_enter_in_ledger(island *place, uint32_t assembly, uint32_t link, vec3 point, spatial impulse) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    if (plan->reports_loads && link > 0) {
        vec3 centre;
        vec3 anchor;
        measure_link(place, assembly, link, &centre, &anchor);
        link_ledger *ledger = &place->stepper->ledgers[plan->links.first + link];
        ledger->momentum = spatial_add(ledger->momentum, shift_moment(impulse, point, centre));
    }
}

void chi_close_ledger(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    if (!plan->reports_loads) {
        return;
    }
    vec3 origin = place->state->roots[assembly].position;
    spatial *below = place->worker->wrenches;
    chi_begin_impulses(place, assembly);
    for (uint32_t i = plan->links.count - 1; i > 0; i--) {
        link_ledger *ledger = &place->stepper->ledgers[plan->links.first + i];
        vec3 centre;
        vec3 anchor;
        spatial gained = spatial_add_scaled(measure_link(place, assembly, i, &centre, &anchor), ledger->momentum, -1);
        below[i] = spatial_add(below[i], shift_moment(gained, centre, origin));
        ledger->substep = spatial_add(ledger->substep, shift_moment(below[i], origin, anchor));
        uint32_t parent = place->model->links[plan->links.first + i].parent;
        below[parent] = spatial_add(below[parent], below[i]);
    }
}
