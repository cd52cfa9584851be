#include "dynamics/impulses.h"
#include "dynamics/neighbours.h"
#include "dynamics/placement.h"

enum { MAGNET_BATCH = 16 };

/* The share of a position motor's torque that it plans to brake with, so that it does not overshoot. */
#define BRAKING_SHARE 0.5

/* A change in the base's motion reaches the links through their hinges, which pass no torque. */
static void follow_base(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    root_state *root = &place->state->roots[assembly];
    root_state base = chi_glide_now(place, plan->base);
    spatial *motions = place->worker->motions;
    motions[0] = (spatial){unrotate(base.rotation, sub(base.spin, root->spin)),
                           unrotate(base.rotation, sub(base.velocity, root->velocity))};
    *root = base;
    chi_place(place, assembly);
    for (uint32_t i = 0; i < plan->links.count; i++) {
        place->worker->whitened[hinge_freedom(i)] = 0;
    }
    chi_unwhiten(factors_of(place, assembly), place->worker->whitened, motions);
    for (uint32_t i = 1; i < plan->links.count; i++) {
        place->state->hinges[plan->links.first + i].speed += place->worker->whitened[hinge_freedom(i)];
    }
}

static vec3 link_centre(const island *place, uint32_t assembly, uint32_t index) {
    const model_link *link = &place->model->links[place->model->assemblies[assembly].links.first + index];
    if (link->round) {
        return transform_apply(link_frame(place, assembly, link->parent), add(link->anchor, link->centre));
    }
    return transform_apply(link_frame(place, assembly, index), link->centre);
}

typedef struct forcing {
    island *place;
    uint32_t assembly;
    bool begun;
} forcing;

static void exert(forcing *sum, uint32_t link, vec3 point, vec3 force, vec3 torque) {
    if (!sum->begun) {
        chi_begin_impulses(sum->place, sum->assembly);
        sum->begun = true;
    }
    spatial impulse = {mul(torque, sum->place->duration), mul(force, sum->place->duration)};
    chi_add_impulse(sum->place, sum->assembly, link, point, impulse);
    chi_enter_in_ledger(sum->place, sum->assembly, link, point, impulse);
}

static void exert_magnet(forcing *sum, const chi_magnet_def *magnet) {
    const island *place = sum->place;
    const chi_model *model = place->model;
    range parts = model->assemblies[sum->assembly].parts;
    root_state carrier = chi_glide_now(place, magnet->body.index);
    vec3 pole = pose_apply(root_pose(&carrier), magnet->position);
    EACH_IN_RANGE(i, parts.first, parts.count) {
        double susceptibility = model->materials[model->colliders[model->parts[i].collider].material].susceptibility;
        vec3 centre = part_solid(place, i).at->origin;
        double squared = norm_squared(sub(pole, centre));
        if (susceptibility > 0 && squared <= square(magnet->range)) {
            double pull =
                magnet->strength * susceptibility * square(MAGNET_DISTANCE) / most(squared, square(MAGNET_DISTANCE));
            exert(sum, model->parts[i].link, centre, mul(unit_or(sub(pole, centre), ZERO), pull), ZERO);
        }
    }
}

static void exert_magnets(forcing *sum) {
    const chi_model *model = sum->place->model;
    const assembly_run *run = &sum->place->stepper->assemblies[sum->assembly];
    tree_walk walk;
    chi_tree_walk_start(&walk, &model->magnet_tree, &run->box[run->now], TREE_ITEMS);
    uint32_t found[MAGNET_BATCH];
    for (uint32_t count = MAGNET_BATCH; count == MAGNET_BATCH;) {
        count = tree_walk_next(&walk, found, MAGNET_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            if (sum->place->state->enabled[model->magnets[found[i]].body.index]) {
                exert_magnet(sum, &model->magnets[found[i]]);
            }
        }
    }
}

static void exert_loads(forcing *sum) {
    range links = sum->place->model->assemblies[sum->assembly].links;
    for (uint32_t i = 0; i < links.count; i++) {
        const load_state *load = &sum->place->state->loads[links.first + i];
        if (!vec3_is_zero(load->force) || !vec3_is_zero(load->torque)) {
            exert(sum, i, link_centre(sum->place, sum->assembly, i), load->force, load->torque);
        }
    }
}

/* A free tree falls as one, so only one on a base needs the weight of each link. */
static void exert_gravity(forcing *sum) {
    island *place = sum->place;
    const model_assembly *plan = &place->model->assemblies[sum->assembly];
    vec3 gravity = place->model->settings.gravity;
    root_state *root = &place->state->roots[sum->assembly];
    if (plan->base == CHI_NONE) {
        root->velocity = add_scaled(root->velocity, gravity, place->duration);
    }
    for (uint32_t i = 1; i < plan->links.count && (plan->base != CHI_NONE || plan->reports_loads); i++) {
        vec3 weight = mul(gravity, place->model->links[plan->links.first + i].mass);
        vec3 centre = link_centre(place, sum->assembly, i);
        if (plan->base == CHI_NONE) {
            chi_enter_in_ledger(place, sum->assembly, i, centre, (spatial){ZERO, mul(weight, place->duration)});
        } else {
            exert(sum, i, centre, weight, ZERO);
        }
    }
}

static double motor_speed(const island *place, const model_link *link, const hinge_state *hinge,
                          const hinge_factor *factor) {
    double speed = hinge->motor.target;
    if (hinge->motor.mode == CHI_MOTOR_POSITION) {
        double error = hinge->motor.target - hinge->angle;
        double braking = BRAKING_SHARE * hinge->motor.max_torque * square(factor->scale);
        speed = copysign(least(fabs(error) / place->duration, sqrt(2 * braking * fabs(error))), error);
    }
    /* A motor that asked for more than its limits allow would only fight them. */
    if (link->limited) {
        speed = clamp(speed, least(link->lower - hinge->angle, 0) / place->duration,
                      most(link->upper - hinge->angle, 0) / place->duration);
    }
    return speed;
}

static void set_motors(island *place, uint32_t assembly) {
    range links = place->model->assemblies[assembly].links;
    const hinge_factor *factors = factors_of(place, assembly).hinges;
    for (uint32_t i = 1; i < links.count; i++) {
        const hinge_state *hinge = &place->state->hinges[links.first + i];
        link_run *run = &place->stepper->links[links.first + i];
        run->motor_spent = 0;
        if (hinge->motor.mode != CHI_MOTOR_OFF) {
            run->motor_speed = motor_speed(place, &place->model->links[links.first + i], hinge, &factors[i]);
        }
    }
}

void chi_apply_forces(island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    assembly_run *run = &place->stepper->assemblies[assembly];
    chi_open_ledger(place, assembly);
    if (plan->base != CHI_NONE && place->model->bodies[plan->base].type == CHI_BODY_KINEMATIC) {
        follow_base(place, assembly);
    } else if (!run->placed) {
        chi_place(place, assembly);
    }
    vec3 before = place->state->roots[assembly].velocity;
    forcing sum = {place, assembly, false};
    exert_gravity(&sum);
    if (place->state->has_loads) {
        exert_loads(&sum);
    }
    if (plan->susceptible && place->model->magnet_count) {
        exert_magnets(&sum);
    }
    if (sum.begun) {
        chi_end_impulses(place, assembly);
    }
    run->acceleration = mul(sub(place->state->roots[assembly].velocity, before), 1 / place->duration);
    set_motors(place, assembly);
}
