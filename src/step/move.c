#include "step/move.h"

#include "model/motion.h"
#include "step/poses.h"

double chi_root_turn_rate(const model_assembly *plan, const mat3 *axes, vec3 spin) {
    if (plan->symmetry == SYMMETRY_AXIAL) {
        return norm(cross(spin, mat3_apply(axes, plan->symmetry_axis)));
    }
    return plan->symmetry == SYMMETRY_SPHERICAL ? 0 : norm(spin);
}

double chi_fastest_turn_rate(const step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const model_link *links = island->model->links + plan->links.first;
    const hinge_state *hinges = island->state->hinges + plan->links.first;
    vec3 spin = island->state->roots[assembly].spin;
    double root = chi_root_turn_rate(plan, &link_frame(island, assembly, 0)->axes, spin);
    /* A wobbling axis goes round at the full spin, so its path bends as if it turned at the mean. */
    root = plan->symmetry == SYMMETRY_AXIAL ? sqrt(root * norm(spin)) : root;
    double fastest = 0;
    for (uint32_t i = 1; i < plan->links.count; i++) {
        double rate = 0;
        for (uint32_t link = links[i].round ? 0 : i; link > 0; link = links[link].parent) {
            rate += fabs(hinges[link].speed);
        }
        bool free = links[i].rotor && !island->step->link_moves[plan->links.first + i].touched;
        fastest = most(fastest, free ? rate * MOVE_ROTATION / FREE_ROTOR_ROTATION : rate);
    }
    return root + fastest;
}

double chi_lift_speed(const step_island *island, uint32_t assembly) {
    return most(PUSH_SPEED,
                MOVE_ROTATION * chi_fastest_turn_rate(island, assembly) * island->model->assemblies[assembly].radius);
}

/* From the part up: each turning frame adds a centripetal and a Coriolis term. */
static void bound_motion(const step_island *island, const model_assembly *plan, const model_part *part, double spin,
                         part_move *move) {
    double turn = island->step->moves[part->assembly].turn_rate;
    double arm = part->arm;
    double max_acceleration = 0;
    double max_speed = 0;
    for (uint32_t link = part->carrier; link > 0;) {
        const model_link *hinged = &island->model->links[plan->links.first + link];
        double rate = fabs(island->step->link_moves[plan->links.first + link].rate);
        max_acceleration += rate * (rate * arm + 2 * max_speed);
        max_speed += rate * arm;
        arm += norm(hinged->anchor);
        link = hinged->parent;
    }
    move->max_acceleration =
        max_acceleration + turn * ((plan->symmetry == SYMMETRY_AXIAL ? turn + spin : turn) * arm + 2 * max_speed);
    move->max_speed = max_speed + turn * arm;
}

void chi_plan_move(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    step_context *step = island->step;
    assembly_move *move = &step->moves[assembly];
    move->path = island->state->roots[assembly];
    move->path.velocity = add(move->path.velocity, move->push.linear);
    move->path.spin = add(move->path.spin, move->push.angular);
    if (move->falling) {
        /* The state has the velocity of the substep's end. That of the move's middle gives the parabola. */
        move->path.velocity = add_scaled(move->path.velocity, move->acceleration, 0.5 * island->move - island->left);
    }
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        step->link_moves[i].rate = island->state->hinges[i].speed + step->link_moves[i].push;
    }
    chi_bound_move(island, assembly);
}

void chi_bound_move(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    step_context *step = island->step;
    assembly_move *move = &step->moves[assembly];
    move->turn_rate = chi_root_turn_rate(plan, &link_frame(island, assembly, 0)->axes, move->path.spin);
    double spin = plan->symmetry == SYMMETRY_AXIAL ? norm(move->path.spin) : 0;
    EACH_IN_RANGE(i, plan->parts.first, plan->parts.count) {
        bound_motion(island, plan, &island->model->parts[i], spin, &step->part_moves[i]);
    }
}

void chi_predict_poses(step_island *island, uint32_t assembly, double time) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    step_context *step = island->step;
    assembly_move *move = &step->moves[assembly];
    const assembly_pose *pose = &step->poses[assembly];
    uint32_t end = pose->now ^ 1U;
    move->end = root_pose_after(&move->path, time);
    step->link_frames[plan->links.first][end] = transform_from_pose(move->end);
    EACH_IN_RANGE(link, plan->links.first + 1, plan->one_outline ? 0 : plan->links.count - 1) {
        pose_link(island, plan->links, link, island->state->hinges[link].angle + step->link_moves[link].rate * time,
                  end);
    }
    chi_pose_parts(island, assembly, end);
    double most_sag = 0;
    EACH_IN_RANGE(i, plan->parts.first, plan->parts.count) {
        const bounds *boxes = step->part_poses[i].box;
        double sag = chord_sag(step->part_moves[i].max_acceleration, time);
        step->part_moves[i].swept = bounds_grow(bounds_union(boxes[0], boxes[1]), sag);
        most_sag = most(most_sag, sag);
    }
    move->sag = most_sag;
    move->swept = bounds_grow(bounds_union(pose->box[0], pose->box[1]), most_sag);
}

/* Seen from a frame that turns about `frame`'s origin, a part's points gain a centrifugal and a Coriolis term. */
double chi_acceleration_seen_from(const step_island *island, uint32_t part, const root_state *frame) {
    const part_move *move = &island->step->part_moves[part];
    double spin = norm(frame->spin);
    if (spin == 0) {
        return move->max_acceleration;
    }
    solid shape = part_solid(island, part);
    double speed = norm(sub(island->step->moves[island->model->parts[part].assembly].path.velocity, frame->velocity)) +
                   move->max_speed;
    double distance = norm(sub(shape.at->origin, frame->position)) + shape.shape->circumradius + speed * island->move;
    return move->max_acceleration + spin * (spin * distance + 2 * speed);
}
