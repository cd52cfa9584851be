/* Changes a world between steps. */
#include "base/check.h"
#include "base/float_mode.h"
#include "dynamics/definitions.h"
#include "dynamics/impulses.h"
#include "dynamics/islands.h"
#include "dynamics/limits.h"
#include "dynamics/placement.h"

static chi_status check_body(const chi_world *world, chi_body_id body, chi_error *error) {
    CHI_TRY(check_present("the world", world, error));
    return chi_check_id("body", body.index, world->model->body_count, error);
}

static chi_status check_root(const chi_world *world, chi_body_id body, chi_error *error) {
    CHI_TRY(check_body(world, body, error));
    uint32_t root = world->model->bodies[body.index].tree;
    return root == body.index ? CHI_OK
                              : chi_fail(error, CHI_ERROR_ARGUMENT, "body %u hangs from a hinge; use its root, body %u",
                                         body.index, root);
}

static chi_status check_movable_root(const chi_world *world, chi_body_id body, chi_error *error) {
    CHI_TRY(check_root(world, body, error));
    const model_body *plan = &world->model->bodies[body.index];
    if (plan->root == CHI_NONE) {
        return chi_fail(error, CHI_ERROR_ARGUMENT, "body %u cannot be moved: it %s", body.index,
                        plan->type == CHI_BODY_FIXED ? "is fixed" : "follows a curve");
    }
    return CHI_OK;
}

static chi_status check_dynamic(const chi_world *world, chi_body_id body, chi_error *error) {
    CHI_TRY(check_body(world, body, error));
    return world->model->bodies[body.index].type == CHI_BODY_DYNAMIC
               ? CHI_OK
               : chi_fail(error, CHI_ERROR_ARGUMENT, "body %u is not dynamic", body.index);
}

static chi_status check_hinge(const chi_world *world, chi_hinge_id hinge, chi_error *error) {
    CHI_TRY(check_present("the world", world, error));
    return chi_check_id("hinge", hinge.index, world->model->hinge_count, error);
}

/* From the origin of a root's state to its body's centre of mass, in world axes. */
static vec3 centre_offset(const chi_world *world, const model_body *plan) {
    return plan->type == CHI_BODY_DYNAMIC
               ? rotate(world->state.roots[plan->root].rotation, world->model->links[plan->link].centre)
               : ZERO;
}

/* Sets the motion of the body's centre of mass, which is what users see. */
static void set_motion(chi_world *world, const model_body *plan, vec3 velocity, vec3 spin) {
    root_state *root = &world->state.roots[plan->root];
    root->spin = spin;
    root->velocity = sub(velocity, cross(spin, centre_offset(world, plan)));
    if (plan->type == CHI_BODY_DYNAMIC) {
        island between = empty_island(world, world->stepper->workers);
        chi_cap_velocities(&between, plan->assembly);
    }
}

static chi_status teleport(chi_world *world, const model_body *plan, chi_pose pose, chi_error *error) {
    CHI_TRY(chi_check_vector("the position", pose.position, MAX_COORDINATE, error));
    CHI_TRY(chi_check_rotation("the rotation", &pose.rotation, error));
    root_state *root = &world->state.roots[plan->root];
    vec3 velocity = add(root->velocity, cross(root->spin, centre_offset(world, plan)));
    world->stepper->undisturbed = false;
    root->rotation = pose.rotation;
    root->position =
        plan->type == CHI_BODY_DYNAMIC ? sub(pose.position, rotate(pose.rotation, plan->pose.position)) : pose.position;
    set_motion(world, plan, velocity, root->spin);
    return CHI_OK;
}

chi_status chi_world_teleport(chi_world *world, chi_body_id root, chi_pose pose, chi_error *error) {
    CHI_TRY(check_movable_root(world, root, error));
    uint64_t host_mode = chi_enter_float_mode();
    chi_status status = teleport(world, &world->model->bodies[root.index], pose, error);
    chi_leave_float_mode(host_mode);
    return status;
}

chi_status chi_world_set_velocity(chi_world *world, chi_body_id root, chi_vec3 velocity, chi_vec3 spin,
                                  chi_error *error) {
    CHI_TRY(check_movable_root(world, root, error));
    CHI_TRY(chi_check_length("the velocity", velocity, MAX_SPEED, error));
    CHI_TRY(chi_check_length("the spin", spin, MAX_SPIN, error));
    uint64_t host_mode = chi_enter_float_mode();
    set_motion(world, &world->model->bodies[root.index], velocity, spin);
    chi_leave_float_mode(host_mode);
    return CHI_OK;
}

chi_status chi_world_set_enabled(chi_world *world, chi_body_id root, bool enabled, chi_error *error) {
    CHI_TRY(check_root(world, root, error));
    world->state.enabled[root.index] = enabled;
    world->stepper->undisturbed = false;
    return CHI_OK;
}

chi_status chi_world_set_hinge(chi_world *world, chi_hinge_id hinge, double angle, double speed, chi_error *error) {
    CHI_TRY(check_hinge(world, hinge, error));
    CHI_TRY(chi_check_range("the angle", angle, -MAX_ANGLE, MAX_ANGLE, error));
    CHI_TRY(chi_check_range("the speed", speed, -MAX_SPIN, MAX_SPIN, error));
    hinge_state *now = &world->state.hinges[world->model->hinges[hinge.index].link];
    now->angle = angle;
    now->speed = speed;
    return CHI_OK;
}

chi_status chi_world_set_motor(chi_world *world, chi_hinge_id hinge, chi_motor motor, chi_error *error) {
    CHI_TRY(check_hinge(world, hinge, error));
    CHI_TRY(chi_check_motor(&motor, error));
    hinge_state *now = &world->state.hinges[world->model->hinges[hinge.index].link];
    now->motor = motor;
    now->motor_torque = motor.mode == CHI_MOTOR_OFF ? 0 : now->motor_torque;
    return CHI_OK;
}

chi_status chi_world_apply_force(chi_world *world, chi_body_id body, chi_vec3 force, chi_vec3 torque,
                                 chi_error *error) {
    CHI_TRY(check_dynamic(world, body, error));
    load_state *load = &world->state.loads[world->model->bodies[body.index].link];
    uint64_t host_mode = chi_enter_float_mode();
    load_state sum = {add(load->force, force), add(load->torque, torque)};
    chi_leave_float_mode(host_mode);
    CHI_TRY(chi_check_vector("the force", sum.force, MAX_FORCE, error));
    CHI_TRY(chi_check_vector("the torque", sum.torque, MAX_FORCE, error));
    *load = sum;
    world->state.has_loads = true;
    return CHI_OK;
}

chi_status chi_world_apply_impulse(chi_world *world, chi_body_id body, chi_vec3 impulse, chi_point point,
                                   chi_error *error) {
    CHI_TRY(check_dynamic(world, body, error));
    CHI_TRY(chi_check_vector("the impulse", impulse, MAX_FORCE, error));
    CHI_TRY(chi_check_vector("the point", point, MAX_COORDINATE, error));
    const model_body *plan = &world->model->bodies[body.index];
    const model_assembly *assembly = &world->model->assemblies[plan->assembly];
    uint64_t host_mode = chi_enter_float_mode();
    if (assembly->base != CHI_NONE) {
        root_state base = chi_glide(world->model, &world->state, assembly->base, 0);
        world->state.roots[plan->assembly].position = base.position;
        world->state.roots[plan->assembly].rotation = base.rotation;
    }
    island between = empty_island(world, world->stepper->workers);
    chi_place(&between, plan->assembly);
    chi_begin_impulses(&between, plan->assembly);
    chi_add_impulse(&between, plan->assembly, plan->link - assembly->links.first, point, (spatial){ZERO, impulse});
    chi_end_impulses(&between, plan->assembly);
    chi_leave_float_mode(host_mode);
    return CHI_OK;
}
