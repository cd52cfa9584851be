#include "dynamics/placement.h"

static transform hinge_transform(const model_link *link, double angle) {
    return (transform){mat3_from_quat(chi_quat_about(link->axis, angle)), link->anchor};
}

static void place_parts(island *place, uint32_t assembly, chi_pose root, double time, uint32_t side) {
    const chi_model *model = place->model;
    const model_assembly *plan = &model->assemblies[assembly];
    stepper *work = place->stepper;
    transform(*frames)[2] = work->frames + plan->links.first;
    frames[0][side] = transform_from_pose(root);
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        const model_link *link = &model->links[i];
        if (!link->round) {
            double angle = place->state->hinges[i].angle;
            transform joint = hinge_transform(link, time > 0 ? angle + work->links[i].rate * time : angle);
            work->frames[i][side] = transform_mul(&frames[link->parent][side], &joint);
        }
    }
    bounds all = {root.position, root.position};
    mat3 axes = TRANSFORM_IDENTITY.axes;
    vec3 half = ZERO;
    EACH_IN_RANGE(i, plan->parts.first, plan->parts.count) {
        const model_part *part = &model->parts[i];
        part_run *run = &work->parts[i];
        const transform *carrier = &frames[part->carrier][side];
        if (!part->twin) {
            axes = part->aligned ? carrier->axes : mat3_mul(&carrier->axes, &part->local.axes);
            half = turned_half(&part->shape, &axes);
        }
        run->at[side] = (transform){axes, transform_apply(carrier, part->local.origin)};
        run->box[side] = bounds_around(run->at[side].origin, half);
        run->near_count = CHI_NONE;
        all = bounds_union(all, run->box[side]);
    }
    work->assemblies[assembly].box[side] = all;
}

void chi_refactor(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    if (!plan->constant) {
        stepper *work = place->stepper;
        uint32_t first = plan->links.first;
        const model_link *links = place->model->links + first;
        chi_pose_links(links, plan->links.count, place->state->hinges + first, work->postures + first);
        chi_factor_links(links, work->postures + first, plan->links.count, place->worker->inertias,
                         work->factors + first, plan->base == CHI_NONE ? &work->assemblies[assembly].factor : NULL);
    }
}

void chi_place(island *place, uint32_t assembly) {
    assembly_run *run = &place->stepper->assemblies[assembly];
    run->placed = true;
    place_parts(place, assembly, root_pose(&place->state->roots[assembly]), 0, run->now);
    chi_refactor(place, assembly);
}

double chi_root_turn_rate(const model_assembly *plan, const mat3 *axes, vec3 spin) {
    if (plan->symmetry == SYMMETRY_AXIAL) {
        return norm(cross(spin, mat3_apply(axes, plan->symmetry_axis)));
    }
    return plan->symmetry == SYMMETRY_SPHERICAL ? 0 : norm(spin);
}

double chi_fastest_turn_rate(const island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    const model_link *links = place->model->links + plan->links.first;
    const hinge_state *hinges = place->state->hinges + plan->links.first;
    vec3 spin = place->state->roots[assembly].spin;
    double root = chi_root_turn_rate(plan, &link_frame(place, assembly, 0)->axes, spin);
    /* A wobbling axis goes round at the full spin, so its path bends as if it turned at the mean. */
    root = plan->symmetry == SYMMETRY_AXIAL ? sqrt(root * norm(spin)) : root;
    double fastest = 0;
    for (uint32_t i = 1; i < plan->links.count; i++) {
        double rate = 0;
        for (uint32_t link = links[i].round ? 0 : i; link > 0; link = links[link].parent) {
            rate += fabs(hinges[link].speed);
        }
        bool free = links[i].rotor && !place->stepper->links[plan->links.first + i].touched;
        fastest = most(fastest, free ? rate * MOVE_ROTATION / FREE_ROTOR_ROTATION : rate);
    }
    return root + fastest;
}

double chi_lift_speed(const island *place, uint32_t assembly) {
    return most(PUSH_SPEED,
                MOVE_ROTATION * chi_fastest_turn_rate(place, assembly) * place->model->assemblies[assembly].radius);
}

/* From the part up: each turning frame adds a centripetal and a Coriolis term. */
static void bound_motion(const island *place, const model_assembly *plan, const model_part *part, double spin,
                         part_run *run) {
    double turn = place->stepper->assemblies[part->assembly].turn_rate;
    double arm = part->arm;
    double bend = 0;
    double swing = 0;
    for (uint32_t link = part->carrier; link > 0;) {
        const model_link *hinged = &place->model->links[plan->links.first + link];
        double rate = fabs(place->stepper->links[plan->links.first + link].rate);
        bend += rate * (rate * arm + 2 * swing);
        swing += rate * arm;
        arm += norm(hinged->anchor);
        link = hinged->parent;
    }
    run->bend = bend + turn * ((plan->symmetry == SYMMETRY_AXIAL ? turn + spin : turn) * arm + 2 * swing);
    run->swing = swing + turn * arm;
}

void chi_aim(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    stepper *work = place->stepper;
    assembly_run *run = &work->assemblies[assembly];
    run->path = place->state->roots[assembly];
    run->path.velocity = add(run->path.velocity, run->push.linear);
    run->path.spin = add(run->path.spin, run->push.angular);
    if (run->falling) {
        /* The state has the velocity of the substep's end. That of the move's middle gives the parabola. */
        run->path.velocity = add_scaled(run->path.velocity, run->acceleration, 0.5 * place->move - place->left);
    }
    run->turn_rate = chi_root_turn_rate(plan, &link_frame(place, assembly, 0)->axes, run->path.spin);
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        work->links[i].rate = place->state->hinges[i].speed + work->links[i].push;
    }
    double spin = plan->symmetry == SYMMETRY_AXIAL ? norm(run->path.spin) : 0;
    EACH_IN_RANGE(i, plan->parts.first, plan->parts.count) {
        bound_motion(place, plan, &place->model->parts[i], spin, &work->parts[i]);
    }
}

void chi_place_end(island *place, uint32_t assembly, double time) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    assembly_run *run = &place->stepper->assemblies[assembly];
    run->end = root_pose_after(&run->path, time);
    place_parts(place, assembly, run->end, time, run->now ^ 1U);
    double most_sag = 0;
    EACH_IN_RANGE(i, plan->parts.first, plan->parts.count) {
        part_run *part = &place->stepper->parts[i];
        double sag = 0.125 * part->bend * time * time;
        part->swept = bounds_grow(bounds_union(part->box[0], part->box[1]), sag);
        most_sag = most(most_sag, sag);
    }
    run->swept = bounds_grow(bounds_union(run->box[0], run->box[1]), most_sag);
}

static transform part_at(const void *context, double time) {
    const island *place = ((const part_context *)context)->place;
    const model_part *part = &place->model->parts[((const part_context *)context)->part];
    uint32_t first = place->model->assemblies[part->assembly].links.first;
    transform result = part->local;
    for (uint32_t link = part->carrier; link > 0; link = place->model->links[first + link].parent) {
        double angle = place->state->hinges[first + link].angle + place->stepper->links[first + link].rate * time;
        transform joint = hinge_transform(&place->model->links[first + link], angle);
        result = transform_mul(&joint, &result);
    }
    transform root = transform_from_pose(root_pose_after(&place->stepper->assemblies[part->assembly].path, time));
    return transform_mul(&root, &result);
}

mover chi_part_mover(const part_context *context) {
    const part_run *run = &context->place->stepper->parts[context->part];
    uint32_t now = part_now(context->place, context->part);
    return (mover){&context->place->model->parts[context->part].shape, &run->at[now], &run->at[now ^ 1U], part_at,
                   context};
}

spatial chi_link_velocity(const island *place, uint32_t assembly, uint32_t link, vec3 point) {
    uint32_t first = place->model->assemblies[assembly].links.first;
    const root_state *root = &place->state->roots[assembly];
    spatial result = {root->spin, point_velocity(root, point)};
    while (link > 0) {
        const model_link *hinged = &place->model->links[first + link];
        const transform *parent = link_frame(place, assembly, hinged->parent);
        vec3 spin = mul(mat3_apply(&parent->axes, hinged->axis), place->state->hinges[first + link].speed);
        result = spatial_add(result, (spatial){spin, cross(spin, sub(point, transform_apply(parent, hinged->anchor)))});
        link = hinged->parent;
    }
    return result;
}
