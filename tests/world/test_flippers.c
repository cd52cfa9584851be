/* A motor swings a flipper at a ball. */
#include "base/trigonometry.h"
#include "support/rig.h"

#define RATE 40.0 /* rad/s */
#define ARM 0.06  /* m from the hinge to where it meets the ball */

/* m/s: the ball's speed afterwards. `crowd` more bodies drift far away. */
static double flip(uint32_t work_budget, double restitution, uint32_t crowd) {
    chi_settings settings = weightless();
    settings.work_budget = work_budget;
    rig scene = rig_open(settings);
    chi_material surface = {.restitution = restitution};
    chi_body_id post = rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0, 0, 1)), ball(0.001, 0));
    chi_collider_def bat = block(VEC(0.04, 0.003, 0.01), 0.05);
    bat.material = surface;
    chi_body_id flipper = rig_add(&scene, thrown(VEC(0.04, 0, 0), ZERO), bat);
    chi_hinge_def hinge = hinge_between(post, flipper, ZERO, Z_AXIS);
    hinge.motor = (chi_motor){.mode = CHI_MOTOR_SPEED, .target = RATE, .max_torque = 1000};
    rig_join(&scene, hinge);
    chi_collider_def marble = ball(0.008, 0.02);
    marble.material = surface;
    chi_body_id struck = rig_add(&scene, thrown(rotate(chi_quat_about(Z_AXIS, 0.3), VEC(ARM, 0.011, 0)), ZERO), marble);
    for (uint32_t i = 0; i < crowd; i++) {
        rig_add(&scene, thrown(VEC(2 + 0.1 * i, 0, 0), Y_AXIS), ball(0.01, 0.01));
    }
    rig_start(&scene);
    rig_run(&scene, 3);
    double speed = norm(rig_body(&scene, struck).velocity);
    rig_close(&scene);
    return speed;
}

TEST(a_ball_leaves_by_newtons_law_whatever_else_moves_in_the_world) {
    for (uint32_t crowd = 0; crowd <= 400; crowd += 200) {
        expect_near(flip(chi_default_settings().work_budget, 0.5, crowd), 1.5 * RATE * ARM, 0.02);
        expect_near(flip(chi_default_settings().work_budget, 1, crowd), 2 * RATE * ARM, 0.02);
    }
}

/* Coarse moves may strike with any point up to the tip. */
TEST(a_flipper_with_no_work_to_spare_still_reaches_the_ball) {
    expect_between(flip(1, 0.5, 0), RATE * ARM, 1.5 * RATE * 0.08);
}

RUN_TESTS(cmocka_unit_test(a_ball_leaves_by_newtons_law_whatever_else_moves_in_the_world),
          cmocka_unit_test(a_flipper_with_no_work_to_spare_still_reaches_the_ball))
