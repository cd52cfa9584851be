/* Bodies that touch nothing. */
#include "base/trigonometry.h"
#include "support/rig.h"

TEST(free_flight_is_the_exact_parabola) {
    rig scene = rig_open(chi_default_settings());
    chi_body_id stone = rig_add(&scene, thrown(VEC(1, 2, 3), VEC(3, 4, 0)), ball(0.01, 0.005));
    rig_start(&scene);
    rig_run(&scene, 60);
    expect_vector(rig_body(&scene, stone).position, VEC(4, 6 - GRAVITY / 2, 3), 1e-5);
    expect_vector(rig_body(&scene, stone).velocity, VEC(3, 4 - GRAVITY, 0), 1e-5);
    assert_int_equal(chi_world_frame(scene.world), 60);
    assert_int_equal(scene.caps | scene.hits | scene.event_count, 0);
    rig_close(&scene);
}

TEST(a_force_lasts_one_step) {
    rig scene = rig_open(weightless());
    chi_body_id body = rig_add(&scene, thrown(ZERO, ZERO), ball(0.1, 2));
    rig_start(&scene);
    for (int i = 0; i < 2; i++) {
        expect_ok(chi_world_apply_force(scene.world, body, VEC(60, 0, 0), VEC(0, 0.24, 0), NULL));
    }
    rig_run(&scene, 3);
    expect_vector(rig_body(&scene, body).velocity, X_AXIS, 1e-6);
    expect_vector(rig_body(&scene, body).spin, Y_AXIS, 1e-6);
    expect_near(rig_body(&scene, body).position.x, 2.5 * FRAME_TIME, 1e-6);
    rig_close(&scene);
}

TEST(hidden_mass_moves_the_centre_that_an_impulse_turns_about) {
    rig scene = rig_open(weightless());
    chi_body_id body = rig_add(&scene, thrown(ZERO, ZERO), ball(0.1, 1));
    chi_collider_def ballast = ball(0.1, 1);
    ballast.mass_only = true;
    ballast.position.x = 1;
    chi_builder_add_collider(scene.builder, body, &ballast);
    rig_add(&scene, body_at(CHI_BODY_FIXED, X_AXIS), ball(0.2, 0));
    rig_start(&scene);
    expect_ok(chi_world_apply_impulse(scene.world, body, Y_AXIS, ZERO, NULL));
    double inertia = 2 * (0.4 * 0.01 + 0.25);
    expect_vector(rig_body(&scene, body).velocity, VEC(0, 0.5, 0), 1e-6);
    expect_vector(rig_body(&scene, body).spin, VEC(0, 0, -0.5 / inertia), 1e-6);
    rig_run(&scene, 30);
    chi_body_state state = rig_body(&scene, body);
    expect_vector(add(state.position, rotate(state.rotation, VEC(0.5, 0, 0))), VEC(0.5, 0.25, 0), 1e-5);
    assert_int_equal(scene.event_count, 0);
    rig_close(&scene);
}

/* Of a 3 kg box with half sizes of 0.1, 0.2 and 0.3 m. */
static vec3 angular_momentum(chi_body_state state) {
    mat3 inertia = mat3_diagonal(VEC(0.13, 0.10, 0.05));
    return rotate(state.rotation, mat3_apply(&inertia, unrotate(state.rotation, state.spin)));
}

TEST(a_tumbling_box_flips_and_keeps_its_momentum) {
    rig scene = rig_open(weightless());
    chi_body_def def = thrown(ZERO, ZERO);
    def.spin = VEC(0.1, 5, 0.1);
    chi_body_id box = rig_add(&scene, def, block(VEC(0.1, 0.2, 0.3), 3));
    rig_start(&scene);
    vec3 momentum = angular_momentum(rig_body(&scene, box));
    double lowest = 1;
    for (int frame = 0; frame < 300; frame++) {
        rig_run(&scene, 1);
        chi_body_state state = rig_body(&scene, box);
        expect_vector(angular_momentum(state), momentum, 0.02 * norm(momentum));
        expect_at_most(dot(state.spin, angular_momentum(state)), 1.001 * dot(def.spin, momentum));
        lowest = least(lowest, rotate(state.rotation, Y_AXIS).y);
    }
    expect_at_most(lowest, -0.9);
    rig_close(&scene);
}

TEST(promised_speeds_meet_no_cap) {
    rig scene = rig_open(weightless());
    chi_body_def def = thrown(ZERO, VEC(500, 0, 0));
    def.spin = VEC(0, 20000, 0);
    chi_body_id blade = rig_add(&scene, def, block(VEC(0.01, 0.0005, 0.005), 0.005));
    rig_start(&scene);
    rig_run(&scene, 6);
    chi_body_state state = rig_body(&scene, blade);
    expect_vector(state.position, VEC(50, 0, 0), 1e-4);
    expect_vector(state.spin, def.spin, 0.1);
    expect_vector(rotate(state.rotation, X_AXIS), VEC(cos(2000), 0, -sin(2000)), 1e-3);
    assert_int_equal(scene.caps, 0);
    rig_close(&scene);
}

TEST(each_cap_is_reported) {
    rig scene = rig_open(weightless());
    chi_body_id body = rig_add(&scene, thrown(ZERO, ZERO), ball(0.1, 1));
    rig_start(&scene);
    expect_ok(chi_world_apply_force(scene.world, body, VEC(1e6, 0, 0), ZERO, NULL));
    assert_int_equal(chi_world_step(scene.world).caps, CHI_CAP_SPEED);
    expect_near(norm(rig_body(&scene, body).velocity), 1000, 0.01);

    expect_ok(chi_world_set_velocity(scene.world, body, ZERO, ZERO, NULL));
    expect_ok(chi_world_apply_force(scene.world, body, ZERO, VEC(1e6, 0, 0), NULL));
    assert_int_equal(chi_world_step(scene.world).caps, CHI_CAP_SPIN);
    expect_near(norm(rig_body(&scene, body).spin), 50000, 0.5);

    expect_ok(chi_world_teleport(scene.world, body, (chi_pose){{1e6 - 1, 0, 0}, QUAT_IDENTITY}, NULL));
    expect_ok(chi_world_set_velocity(scene.world, body, VEC(500, 0, 0), ZERO, NULL));
    assert_int_equal(chi_world_step(scene.world).caps, CHI_CAP_POSITION);
    expect_near(rig_body(&scene, body).position.x, 1e6, 1e-3);
    rig_close(&scene);
}

TEST(a_teleport_carries_the_tree_and_is_not_swept) {
    rig scene = rig_open(weightless());
    test_car car = rig_add_car(&scene, (car_setup){.coasts = true});
    rig_add(&scene, body_at(CHI_BODY_FIXED, X_AXIS), block(VEC(0.01, 5, 5), 0));
    rig_start(&scene);
    expect_ok(chi_world_set_hinge(scene.world, car.axles[0], 1, 0, NULL));
    chi_pose pose = {{2, 0, 0}, chi_quat_about(Y_AXIS, PI / 2)};
    expect_ok(chi_world_teleport(scene.world, car.chassis, pose, NULL));
    for (int frame = 0; frame < 2; frame++) {
        expect_vector(rig_body(&scene, car.wheels[0]).position, pose_apply(pose, VEC(-0.03, 0, -0.04)), 1e-7);
        expect_near(rig_hinge(&scene, car.axles[0]).angle, 1, 1e-6);
        rig_run(&scene, 1);
    }
    assert_int_equal(scene.event_count, 0);
    rig_close(&scene);
}

TEST(a_disabled_body_waits_and_nothing_meets_it) {
    for (chi_body_type type = CHI_BODY_FIXED; type <= CHI_BODY_DYNAMIC; type++) {
        rig scene = rig_open(weightless());
        chi_body_def def = body_at(type, X_AXIS);
        def.velocity.y = type == CHI_BODY_FIXED ? 0 : 0.01;
        def.enabled = false;
        chi_body_id wall = rig_add(&scene, def, block(VEC(0.01, 1, 1), 1000));
        chi_body_id shot = rig_add(&scene, thrown(ZERO, VEC(4, 0, 0)), ball(0.01, 0.005));
        rig_start(&scene);
        rig_run(&scene, 30);
        expect_near(rig_body(&scene, shot).position.x, 2, 1e-6);
        expect_vector(rig_body(&scene, wall).position, X_AXIS, 0);
        assert_false(rig_body(&scene, wall).enabled);

        expect_ok(chi_world_set_enabled(scene.world, wall, true, NULL));
        expect_ok(chi_world_set_velocity(scene.world, shot, VEC(-4, 0, 0), ZERO, NULL));
        rig_run(&scene, 30);
        expect_near(rig_body(&scene, shot).position.x, 1.02, 0.001);
        expect_near(rig_body(&scene, wall).position.y, def.velocity.y / 2, 1e-5);
        rig_close(&scene);
    }
}

static double curve_share(chi_curve curve, double u) {
    double triangle = asin(sin(2 * PI * u)) * 2 / PI;
    double t = clamp(triangle + 0.5, 0, 1);
    switch (curve) {
    case CHI_CURVE_LINEAR:
        return triangle;
    case CHI_CURVE_STEP:
        return 2 * t * t * (3 - 2 * t) - 1;
    default:
        return sin(2 * PI * u);
    }
}

TEST(a_curve_is_a_function_of_the_frame) {
    for (chi_curve curve = CHI_CURVE_SINE; curve <= CHI_CURVE_CONTINUOUS; curve++) {
        rig scene = rig_open(chi_default_settings());
        chi_body_def def = body_at(CHI_BODY_KINEMATIC, VEC(1, 2, 3));
        def.rotation = chi_quat_about(Z_AXIS, PI / 2);
        def.motion = (chi_motion){curve, X_AXIS, .travel = 0.2, .turn = -0.5, .period = 0.7, .phase = 0.1};
        chi_body_id body = rig_add(&scene, def, ball(0.1, 0));
        rig_start(&scene);
        for (int frame = 0; frame < 2000; frame++) {
            double u = frame * FRAME_TIME / 0.7 + 0.1;
            double angle = curve == CHI_CURVE_CONTINUOUS ? -2 * PI * u : -0.5 * curve_share(curve, u);
            chi_body_state state = rig_body(&scene, body);
            expect_vector(state.position, VEC(1, 2 + 0.2 * curve_share(curve, u), 3), 1e-7);
            expect_vector(rotate(state.rotation, Z_AXIS), VEC(sin(angle), 0, cos(angle)), 1e-7);
            rig_run(&scene, 1);
        }
        rig_close(&scene);
    }
}

static double magnetic_pull(double distance, double susceptibility, bool enabled) {
    const double mass = 100;
    rig scene = rig_open(weightless());
    chi_body_def stand = body_at(CHI_BODY_KINEMATIC, Y_AXIS);
    stand.rotation = chi_quat_about(Z_AXIS, PI / 2);
    stand.enabled = enabled;
    chi_magnet_def magnet = {chi_builder_add_body(scene.builder, &stand), neg(X_AXIS), .strength = 2, .range = 0.1};
    chi_builder_add_magnet(scene.builder, &magnet);
    chi_collider_def steel = ball(0.002, mass);
    steel.material.susceptibility = susceptibility;
    chi_body_id body = rig_add(&scene, thrown(VEC(distance, 0, 0), ZERO), steel);
    rig_start(&scene);
    rig_run(&scene, 1);
    double pull = -rig_body(&scene, body).velocity.x * mass / FRAME_TIME;
    rig_close(&scene);
    return pull;
}

TEST(a_magnet_follows_the_inverse_square) {
    expect_near(magnetic_pull(0.005, 1, true), 2, 1e-3);
    expect_near(magnetic_pull(0.02, 1, true), 0.5, 1e-3);
    expect_near(magnetic_pull(0.05, 0.5, true), 0.04, 1e-4);
    expect_near(magnetic_pull(0.101, 1, true), 0, 0);
    expect_near(magnetic_pull(0.02, 0, true), 0, 0);
    expect_near(magnetic_pull(0.02, 1, false), 0, 0);
}

RUN_TESTS(cmocka_unit_test(free_flight_is_the_exact_parabola), cmocka_unit_test(a_force_lasts_one_step),
          cmocka_unit_test(hidden_mass_moves_the_centre_that_an_impulse_turns_about),
          cmocka_unit_test(a_tumbling_box_flips_and_keeps_its_momentum), cmocka_unit_test(promised_speeds_meet_no_cap),
          cmocka_unit_test(each_cap_is_reported), cmocka_unit_test(a_teleport_carries_the_tree_and_is_not_swept),
          cmocka_unit_test(a_disabled_body_waits_and_nothing_meets_it),
          cmocka_unit_test(a_curve_is_a_function_of_the_frame), cmocka_unit_test(a_magnet_follows_the_inverse_square))
