/* What moving does to an assembly's velocities: the gyroscopic, centrifugal and Coriolis terms.
 * They do no work, and both methods here keep the kinetic energy exactly. */
#include "step/integrate.h"

#include "model/limits.h"
#include "step/impulses.h"
#include "step/move.h"
#include "step/poses.h"

/* With constant factors the assembly is a gyrostat: I w' = -w x (I w + stored). Taking w at the
 * middle of the move in the first factor makes the change perpendicular to it, whatever the second
 * is. The second pass takes that at the middle too, which keeps the momentum's size. */
static void turn_gyrostat(step_island *island, uint32_t assembly, double time) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const model_link *links = island->model->links + plan->links.first;
    const hinge_factor *factors = island->model->factors + plan->links.first;
    hinge_state *hinges = island->state->hinges + plan->links.first;
    root_state *root = &island->state->roots[assembly];
    const mat3 *axes = &link_frame(island, assembly, 0)->axes;
    vec3 spin = mat3_unapply(axes, root->spin);
    vec3 momentum = mat3_apply(&plan->spin_inertia, spin);
    for (uint32_t i = 1; i < plan->links.count; i++) {
        momentum = add_scaled(momentum, links[i].axis,
                              (hinges[i].speed + dot(links[i].axis, spin)) / square(factors[i].scale));
    }
    vec3 change = ZERO;
    for (int pass = 0; pass < (norm_squared(spin) * time * time > 1e-4 ? 2 : 1); pass++) {
        vec3 half = mul(add_scaled(momentum, mat3_apply(&plan->spin_inertia, change), 0.5), 0.5 * time);
        mat3 system =
            mat3_add(plan->spin_inertia, (mat3){{0, -half.z, half.y}, {half.z, 0, -half.x}, {-half.y, half.x, 0}});
        change = mat3_solve(&system, mul(cross(half, spin), 2));
    }
    root->spin = add(root->spin, mat3_apply(axes, change));
    for (uint32_t i = 1; i < plan->links.count; i++) {
        hinges[i].speed -= dot(links[i].axis, change);
    }
}

/* Any other tree, in the root's axes and seen from a point that moves with the root's origin. */
typedef struct tree_view {
    step_island *island;
    uint32_t assembly, count;
    const model_link *links;
    const link_posture *postures;
} tree_view;

static void spread_motion(const tree_view *view, vec3 spin, const double *speeds) {
    spatial *motions = view->island->worker->motions;
    motions[0] = (spatial){spin, ZERO};
    for (uint32_t i = 1; i < view->count; i++) {
        motions[i] = spatial_add_scaled(motions[view->links[i].parent], view->postures[i].hinge, speeds[i]);
    }
}

/* Returns the root's angular acceleration, and leaves the hinges' in the worker's `whitened`. */
static vec3 accelerate(const tree_view *view, vec3 spin, const double *speeds) {
    worker *scratch = view->island->worker;
    spread_motion(view, spin, speeds);
    scratch->accelerations[0] = (spatial){ZERO, ZERO};
    for (uint32_t i = 0; i < view->count; i++) {
        spatial v = scratch->motions[i];
        spatial s = view->postures[i].hinge;
        if (i > 0) {
            spatial turned = {cross(v.angular, s.angular), add(cross(v.angular, s.linear), cross(v.linear, s.angular))};
            scratch->accelerations[i] =
                spatial_add_scaled(scratch->accelerations[view->links[i].parent], turned, speeds[i]);
        }
        spatial h = link_momentum(&view->links[i], &view->postures[i], v);
        spatial pull = {add(cross(h.angular, v.angular), cross(h.linear, v.linear)), cross(h.linear, v.angular)};
        scratch->wrenches[i] =
            spatial_add_scaled(pull, link_momentum(&view->links[i], &view->postures[i], scratch->accelerations[i]), -1);
    }
    articulation factors = factors_of(view->island, view->assembly);
    chi_whiten(factors, scratch->wrenches, scratch->whitened);
    scratch->motions[0] = (spatial){ZERO, ZERO};
    chi_unwhiten(factors, scratch->whitened, scratch->motions);
    return scratch->motions[0].angular;
}

typedef struct invariants {
    double energy;         /* twice that about the centre of mass, without the balanced links' own spins */
    vec3 drift;            /* of the centre of mass */
    vec3 moment, momentum; /* the sums of mass x place, and of mass x velocity */
} invariants;

/* A balanced link's spin about its axis never changes by itself. `own_spins` gets each. */
static invariants measure(const tree_view *view, vec3 spin, const double *speeds, double *own_spins) {
    const model_assembly *plan = &view->island->model->assemblies[view->assembly];
    spread_motion(view, spin, speeds);
    double energy = 0;
    vec3 moment = ZERO;
    vec3 momentum = ZERO;
    for (uint32_t i = 0; i < view->count; i++) {
        spatial motion = view->island->worker->motions[i];
        if (view->links[i].balanced) {
            own_spins[i] = dot(motion.angular, view->postures[i].hinge.angular);
            motion = spatial_add_scaled(motion, view->postures[i].hinge, -own_spins[i]);
        }
        spatial h = link_momentum(&view->links[i], &view->postures[i], motion);
        energy += spatial_dot(h, motion);
        moment = add_scaled(moment, view->postures[i].centre, view->links[i].mass);
        momentum = add(momentum, h.linear);
    }
    vec3 drift = plan->base == CHI_NONE ? mul(momentum, 1 / plan->mass) : ZERO;
    return (invariants){energy - dot(drift, momentum), drift, moment, momentum};
}

/* On a base, gravity's impulses pay for a move as if each link rose at the mean of its speeds before
 * and after. The hinges' steady turns lift it by a little more or less, and unless that is paid too,
 * a double pendulum swings ever higher. Returns the work that is still due, in J. */
static double unpaid_work(const tree_view *view, const invariants *before, const invariants *after, double time) {
    const model_assembly *plan = &view->island->model->assemblies[view->assembly];
    bool pushed = false;
    for (uint32_t i = 1; i < view->count; i++) {
        pushed |= view->island->step->link_moves[plan->links.first + i].push != 0;
    }
    if (plan->base == CHI_NONE || pushed) {
        return 0;
    }
    vec3 gravity =
        mat3_unapply(&link_frame(view->island, view->assembly, 0)->axes, view->island->model->settings.gravity);
    vec3 paid = mul(add(before->momentum, after->momentum), 0.5 * time);
    return dot(gravity, sub(sub(after->moment, before->moment), paid));
}

/* Heun's method, and then the energy, the linear momentum and the balanced links' spins are put
 * back as they were. A turning base does work, so there the energy is left alone. */
static void turn_tree(step_island *island, uint32_t assembly, const mat3 *old_axes, double time) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    tree_view view = {island, assembly, plan->links.count, island->model->links + plan->links.first,
                      island->step->link_postures + plan->links.first};
    hinge_state *hinges = island->state->hinges + plan->links.first;
    root_state *root = &island->state->roots[assembly];
    const double *gains = island->worker->whitened + hinge_freedom(0);
    double *speeds = island->worker->speeds[0];
    double *guesses = island->worker->speeds[1];
    double *own_spins = island->worker->speeds[2];
    for (uint32_t i = 1; i < view.count; i++) {
        speeds[i] = hinges[i].speed;
    }
    vec3 spin = mat3_unapply(old_axes, root->spin);
    invariants before = measure(&view, spin, speeds, own_spins);
    vec3 first = mul(accelerate(&view, spin, speeds), time);
    for (uint32_t i = 1; i < view.count; i++) {
        guesses[i] = speeds[i] + time * gains[i];
    }
    chi_refactor(island, assembly);
    vec3 second = mul(accelerate(&view, add(spin, first), guesses), time);
    spin = add_scaled(spin, add(first, second), 0.5);
    for (uint32_t i = 1; i < view.count; i++) {
        speeds[i] = 0.5 * (speeds[i] + guesses[i] + time * gains[i]);
    }
    double *new_spins = guesses;
    invariants after = measure(&view, spin, speeds, new_spins);
    bool conservative = plan->base == CHI_NONE || vec3_is_zero(root->spin);
    double energy = before.energy + 2 * unpaid_work(&view, &before, &after, time);
    double scale = conservative && energy > 0 && after.energy > 0 ? least(sqrt(energy / after.energy), 2) : 1;
    for (uint32_t i = 1; i < view.count; i++) {
        hinges[i].speed = scale * speeds[i] + (view.links[i].balanced ? own_spins[i] - scale * new_spins[i] : 0);
    }
    if (plan->base == CHI_NONE) {
        const mat3 *axes = &link_frame(island, assembly, 0)->axes;
        root->spin = mat3_apply(axes, mul(spin, scale));
        root->velocity =
            add(root->velocity, add_scaled(mat3_apply(old_axes, before.drift), mat3_apply(axes, after.drift), -scale));
    }
}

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
    const mat3 *old_axes = &link_frame(island, assembly, 0)->axes;
    island->step->poses[assembly].now ^= 1U;
    root->position = end->position;
    root->rotation = end->rotation;
    advance_hinges(island, plan->links, time);
    if (!plan->constant) {
        turn_tree(island, assembly, old_axes, time);
        chi_cap_velocities(island, assembly);
    } else if (plan->base == CHI_NONE && plan->symmetry != SYMMETRY_SPHERICAL) {
        turn_gyrostat(island, assembly, time);
    }
}
