#include "step/joints/motors.h"

#include "step/poses.h"

/* The share of a position motor's torque that it plans to brake with, so that it does not overshoot. */
#define BRAKING_SHARE 0.5

static double motor_speed(const step_island *island, const model_link *link, const hinge_state *hinge,
                          const hinge_factor *factor) {
    double speed = hinge->motor.target;
    if (hinge->motor.mode == CHI_MOTOR_POSITION) {
        double error = hinge->motor.target - hinge->angle;
        double braking = BRAKING_SHARE * hinge->motor.max_torque * square(factor->scale);
        speed = copysign(least(fabs(error) / island->duration, sqrt(2 * braking * fabs(error))), error);
    }
    /* A motor that asked for more than its limits allow would only fight them. */
    if (link->limited) {
        speed = clamp(speed, least(link->lower - hinge->angle, 0) / island->duration,
                      most(link->upper - hinge->angle, 0) / island->duration);
    }
    return speed;
}

void chi_set_motors(step_island *island, uint32_t assembly) {
    range links = island->model->assemblies[assembly].links;
    const hinge_factor *factors = factors_of(island, assembly).hinges;
    for (uint32_t i = 1; i < links.count; i++) {
        const hinge_state *hinge = &island->state->hinges[links.first + i];
        motor_step *motor = &island->step->motors[links.first + i];
        motor->spent = 0;
        if (hinge->motor.mode != CHI_MOTOR_OFF) {
            motor->target_speed = motor_speed(island, &island->model->links[links.first + i], hinge, &factors[i]);
        }
    }
}
