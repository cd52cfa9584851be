/* Restitution where more than one contact has a say. */
#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

static chi_collider_def lively(chi_collider_def collider, double restitution, double friction) {
    collider.material = (chi_material){.friction = friction, .restitution = restitution};
    return collider;
}

static double point_energy(const rig *scene, chi_body_id body) {
    chi_body_state state = rig_body(scene, body);
    return 0.5 * norm_squared(state.velocity) + GRAVITY * state.position.y;
}

TEST(equal_balls_in_a_row_swap_their_speeds) {
    const double starts[][2] = {{-0.062, 3}, {0, 0}, {0.061, -1}};
    rig scene = rig_open(weightless());
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        rig_add(&scene, thrown(mul(X_AXIS, starts[i][0]), mul(X_AXIS, starts[i][1])), lively(ball(0.03, 0.1), 1, 0));
    }
    rig_start(&scene);
    rig_run(&scene, 6);
    for (uint32_t i = 0; i < COUNT_OF(starts); i++) {
        expect_vector(rig_body(&scene, (chi_body_id){i}).velocity, mul(X_AXIS, starts[2 - i][1]), 0.005);
    }
    rig_close(&scene);
}

TEST(a_ball_never_leaves_a_groove_higher_than_it_began) {
    dice random = {1};
    for (int round = 0; round < 12; round++) {
        rig scene = rig_open(chi_default_settings());
        chi_body_def fixed = body_at(CHI_BODY_FIXED, ZERO);
        chi_body_id groove = chi_builder_add_body(scene.builder, &fixed);
        double slope = tan(roll(&random, 1, 20) * DEGREE);
        double restitution = round % 2 ? 1 : 0.8;
        for (int side = -1; side <= 1; side += 2) {
            vec3 up = VEC(side * slope / 2, 0.5, 0);
            rig_add_panel(&scene, groove, up, Z_AXIS, up, lively(chi_default_collider_def(), restitution, 0));
        }
        chi_body_id body =
            rig_add(&scene, thrown(VEC(0.002, 0.6, 0), ZERO), lively(ball(0.004, 0.005), restitution, 0));
        rig_start(&scene);
        for (int frame = 0; frame < 120; frame++) {
            rig_run(&scene, 1);
            expect_at_most(point_energy(&scene, body), 1.002 * GRAVITY * 0.6);
        }
        rig_close(&scene);
    }
}

/* Kane's example: by Newton's law alone, a slip that reverses adds energy. */
TEST(an_elastic_rod_with_friction_gains_nothing) {
    const vec3 half = {0.05, 0.002, 0.002};
    dice random = {2};
    for (int round = 0; round < 200; round++) {
        rig scene = rig_open(weightless());
        double friction = roll(&random, 0.2, 2);
        rig_add_floor(&scene, (chi_material){.friction = friction, .restitution = 1});
        chi_body_def def = thrown(VEC(0, 0.06, 0), VEC(roll(&random, -3, 3), -1, 0));
        def.rotation = chi_quat_about(Z_AXIS, roll(&random, 0.2, 1.4));
        chi_body_id rod = rig_add(&scene, def, lively(block(half, 0.01), 1, friction));
        rig_start(&scene);
        rig_run(&scene, 8);
        chi_body_state state = rig_body(&scene, rod);
        vec3 w = unrotate(state.rotation, state.spin);
        double turning =
            (2 * square(half.y * w.x) + (square(half.x) + square(half.y)) * (square(w.y) + square(w.z))) / 3;
        assert_true(scene.event_counts[CHI_EVENT_IMPACT] > 0);
        expect_at_most(norm_squared(state.velocity) + turning, 1.001 * norm_squared(def.velocity));
        rig_close(&scene);
    }
}

TEST(a_ball_bounces_off_a_light_plate_as_off_the_floor_under_it) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.5, .minimum_restitution = true});
    rig_add(&scene, thrown(VEC(0, 0.002, 0), ZERO), lively(block(VEC(0.05, 0.002, 0.05), 0.002), 0.8, 0.5));
    chi_body_id body = rig_add(&scene, thrown(VEC(0, 0.514, 0), ZERO), lively(ball(0.01, 0.05), 0.8, 0.5));
    rig_start(&scene);
    rig_run(&scene, 25);
    expect_near(point_energy(&scene, body) / GRAVITY - 0.014, 0.5 * square(0.8), 0.005);
    rig_close(&scene);
}

/* Gravity is given for a whole substep at once, and the bounce comes somewhere within that. */
TEST(a_ball_that_slides_down_a_slope_into_a_wall_comes_back_no_higher) {
    chi_settings settings = chi_default_settings();
    settings.gravity = rotate(chi_quat_about(Z_AXIS, 30 * DEGREE), settings.gravity);
    rig scene = rig_open(settings);
    rig_add_floor(&scene, (chi_material){.restitution = 1});
    rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0.32, 0, 0)), lively(block(VEC(0.01, 1, 1), 0), 1, 0));
    chi_body_id body = rig_add(&scene, thrown(VEC(0, 0.01, 0), ZERO), lively(ball(0.01, 0.005), 1, 0));
    rig_start(&scene);
    for (int frame = 0; frame < 600; frame++) {
        rig_run(&scene, 1);
        expect_at_least(rig_body(&scene, body).position.x, -0.003);
    }
    expect_at_least(scene.event_counts[CHI_EVENT_IMPACT], 14);
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(equal_balls_in_a_row_swap_their_speeds),
          cmocka_unit_test(a_ball_never_leaves_a_groove_higher_than_it_began),
          cmocka_unit_test(an_elastic_rod_with_friction_gains_nothing),
          cmocka_unit_test(a_ball_bounces_off_a_light_plate_as_off_the_floor_under_it),
          cmocka_unit_test(a_ball_that_slides_down_a_slope_into_a_wall_comes_back_no_higher))
