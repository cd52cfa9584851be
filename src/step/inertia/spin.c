#include "step/inertia/spin.h"

#include "step/move.h"
#include "step/poses.h"

/* Each pass of the implicit step gains a factor of about the angle turned. They stop when what is left would turn the
 * momentum by this many rad/s. The period of a flip about the middle axis needs the first; contacts drown the second.
 */
#define FREE_DRIFT 1e-5
#define HELD_DRIFT 1e-2
enum { MOST_PASSES = 10 };

/* rad: with room for the mean spin to be faster than the present one. */
#define COARSE_ROTATION (0.8 * MOVE_ROTATION)

/* The midpoint rule turns by 2 atan(angle / 2), so its time is stretched by tan(angle / 2) / (angle / 2). */
static double cayley_stretch(double angle_squared) {
    return 1 + angle_squared * (1.0 / 12 + angle_squared * (1.0 / 120 + angle_squared * (17.0 / 20160)));
}

/* Euler's equation m' = m x w, for the momentum m in the root's axes, by the implicit midpoint rule (Simo and Wong
 * 1991). With w implicit, the change of m is perpendicular to the mean of w, whatever is taken for m. So every pass
 * keeps the energy, and the passes only improve m. Returns the change of w. */
static vec3 euler_step(const step_island *island, uint32_t assembly, vec3 spin, double time) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    vec3 momentum = mat3_apply(&plan->spin_inertia, spin);
    EACH_IN_RANGE(i, plan->links.first + 1, plan->links.count - 1) {
        const model_link *link = &island->model->links[i];
        momentum = add_scaled(momentum, link->axis,
                              link->axial_inertia * (island->state->hinges[i].speed + dot(link->axis, spin)));
    }
    double drift = island->step->moves[assembly].falling ? FREE_DRIFT : HELD_DRIFT;
    vec3 change = ZERO;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double angle_squared = least(norm_squared(add_scaled(spin, change, 0.5)) * square(time), 4);
        vec3 half = mul(add_scaled(momentum, mat3_apply(&plan->spin_inertia, change), 0.5),
                        0.5 * time * cayley_stretch(angle_squared));
        mat3 system = mat3_add(plan->spin_inertia, mat3_cross(neg(half)));
        vec3 before = change;
        change = mat3_solve(&system, mul(cross(half, spin), 2));
        if (norm_squared(sub(change, before)) * angle_squared <= square(drift)) {
            break;
        }
    }
    return change;
}

/* The axis of a round body circles its angular momentum at the rate of this vector, which is that momentum over the
 * inertia across the axis (Landau and Lifshitz, Mechanics, section 33). */
static vec3 nutation(const model_assembly *plan, vec3 axis, vec3 spin) {
    return add_scaled(spin, axis, (plan->axial_ratio - 1) * dot(spin, axis));
}

/* s: of free motion that a move holds. A coarse move cannot follow all of it, so the body goes only part of the way
 * along its true course, which still keeps its momentum. */
static double turning_time(const step_island *island, vec3 turning) {
    bool too_far = island->coarse && norm(turning) * island->move > COARSE_ROTATION;
    return too_far ? COARSE_ROTATION / norm(turning) : island->move;
}

/* The closed form, split into the shortest swing of the axis and a twist about it. */
static void plan_round_body(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    assembly_move *move = &island->step->moves[assembly];
    vec3 axis = mat3_apply(&link_frame(island, assembly, 0)->axes, plan->symmetry_axis);
    vec3 spin = move->path.spin;
    move->twist = dot(spin, axis);
    move->path.spin = reject(spin, axis);
    if (move->flown) {
        double time = turning_time(island, move->path.spin);
        quat circled = chi_quat_from_turn(mul(nutation(plan, axis, spin), time));
        double angle = 2 * chi_arctangent(dot(quat_vector(circled), axis), circled.w);
        quat swing = quat_mul(circled, chi_quat_about(axis, -angle));
        move->path.spin = mul(chi_turn_from_quat(swing), 1 / island->move);
        move->twist += chi_wrap_angle(angle - plan->axial_ratio * move->twist * time) / island->move;
    }
}

void chi_plan_spin(step_island *island, uint32_t assembly) {
    assembly_move *move = &island->step->moves[assembly];
    if (island->model->assemblies[assembly].symmetry == SYMMETRY_AXIAL) {
        plan_round_body(island, assembly);
    } else {
        const mat3 *axes = &link_frame(island, assembly, 0)->axes;
        double time = turning_time(island, move->path.spin);
        move->change.angular = euler_step(island, assembly, mat3_unapply(axes, move->path.spin), time);
        move->path.spin = add_scaled(move->path.spin, mat3_apply(axes, move->change.angular), 0.5);
        move->path.spin = time < island->move ? mul(move->path.spin, time / island->move) : move->path.spin;
    }
}

/* The spins along the axis and across it keep their sizes. The second points as the old momentum does. */
static void finish_round_body(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    vec3 *spin = &island->state->roots[assembly].spin;
    vec3 old_axis = mat3_apply(&former_root_frame(island, assembly)->axes, plan->symmetry_axis);
    vec3 axis = mat3_apply(&link_frame(island, assembly, 0)->axes, plan->symmetry_axis);
    vec3 across = unit_or(reject(reject(nutation(plan, old_axis, *spin), axis), axis), ZERO);
    *spin = add_scaled(mul(axis, dot(*spin, old_axis)), across, norm(reject(*spin, old_axis)));
}

static void finish_gyrostat(step_island *island, uint32_t assembly, double time) {
    const assembly_move *move = &island->step->moves[assembly];
    range links = island->model->assemblies[assembly].links;
    root_state *root = &island->state->roots[assembly];
    vec3 spin = mat3_unapply(&former_root_frame(island, assembly)->axes, root->spin);
    vec3 change = move->change.angular;
    if (!root_keeps_plan(move, time)) {
        double pace = dot(move->path.spin, move->planned_spin) / (norm_squared(move->planned_spin) + 1e-30);
        double planned_share = move->flown && island->coarse ? turning_time(island, root->spin) / island->move : 1;
        change = euler_step(island, assembly, spin, time * planned_share * clamp(pace, 0, 1));
    }
    root->spin = mat3_apply(&link_frame(island, assembly, 0)->axes, add(spin, change));
    EACH_IN_RANGE(i, links.first + 1, links.count - 1) {
        island->state->hinges[i].speed -= dot(island->model->links[i].axis, change);
    }
}

void chi_finish_spin(step_island *island, uint32_t assembly, double time) {
    if (island->model->assemblies[assembly].symmetry == SYMMETRY_AXIAL) {
        finish_round_body(island, assembly);
    } else {
        finish_gyrostat(island, assembly, time);
    }
}
