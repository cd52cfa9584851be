/* What tells each CCD policy from the next. */
#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

static rig open_under(chi_ccd_policy policy, uint32_t budget, chi_settings settings) {
    settings.ccd_policy = policy;
    settings.ccd_budget = budget;
    return rig_open(settings);
}

static chi_body_id add_bare_body(rig *scene, chi_body_def def) { return chi_builder_add_body(scene->builder, &def); }

/* A frictionless ball follows the inside of a ring of 2 m with 256 facets. */
static rig ride_bend(chi_ccd_policy policy, uint32_t budget) {
    enum { FACETS = 256 };
    rig scene = open_under(policy, budget, weightless());
    chi_body_id ring = add_bare_body(&scene, body_at(CHI_BODY_FIXED, ZERO));
    chi_collider_def wall = with_friction(chi_default_collider_def(), 0);
    wall.group = 1;
    for (int i = 0; i < FACETS; i++) {
        quat turn = chi_quat_about(Y_AXIS, 2 * PI * i / FACETS);
        vec3 across = rotate(turn, VEC(0, 0, 2 * tan(PI / FACETS)));
        rig_add_panel(&scene, ring, rotate(turn, VEC(2, 0, 0)), across, Y_AXIS, wall);
    }
    chi_body_id rider = rig_add(&scene, thrown(VEC(1.987, 0, 0), VEC(0, 0, 40)), with_friction(ball(0.013, 0.003), 0));
    rig_start(&scene);
    for (int frame = 0; frame < 30; frame++) {
        rig_run(&scene, 1);
        expect_at_most(norm(rig_body(&scene, rider).position), 2);
    }
    rig_close(&scene);
    return scene;
}

TEST(on_a_small_budget_the_ride_is_coarse_and_loses_no_time) {
    rig scene = ride_bend(CHI_CCD_FULL, 1);
    assert_true(scene.caps & CHI_CAP_CCD_BUDGET);
    assert_true(scene.stops == 0 && scene.lost_time == 0);
}

TEST(on_the_default_budget_no_policy_loses_time) {
    for (chi_ccd_policy policy = CHI_CCD_FULL; policy <= CHI_CCD_BOUNDED_SINK; policy++) {
        rig scene = ride_bend(policy, 64);
        assert_true(scene.stops == 0 && scene.lost_time == 0 && !(scene.caps & CHI_CAP_CCD_BUDGET));
    }
}

/* A blade touches a plate with its heel and swings its tip, still out of the contacts' reach, into it.
 * Returns how deep it gets. */
static double swing_blade(chi_ccd_policy policy, chi_body_type plate_type) {
    const vec3 half = {0.04, 0.005, 0.0005};
    double deepest = 0;
    for (int start = 0; start < 8; start++) {
        rig scene = open_under(policy, 64, weightless());
        chi_body_def plate = body_at(plate_type, VEC(0, -0.001, 0));
        plate.velocity.z = plate_type == CHI_BODY_FIXED ? 0 : 0.1;
        rig_add(&scene, plate, with_friction(block(VEC(0.3, 0.001, 0.3), 100), 0));
        chi_body_def def = body_at(CHI_BODY_DYNAMIC, ZERO);
        def.rotation = chi_quat_about(Z_AXIS, 0.08 + 0.02 * start);
        def.position = rotate(def.rotation, VEC(half.x, half.y, 0));
        def.spin.z = -200;
        def.velocity = cross(def.spin, def.position);
        chi_body_id blade = rig_add(&scene, def, with_friction(block(half, 0.005), 0));
        rig_start(&scene);
        rig_run(&scene, 3);
        expect_at_least(rig_body(&scene, blade).position.y, -0.001);
        deepest = most(deepest, scene.deepest_sink);
        rig_close(&scene);
    }
    return deepest;
}

TEST(policy_1_lets_a_spinning_blade_into_a_moving_plate_and_2_does_not) {
    for (chi_body_type type = CHI_BODY_KINEMATIC; type <= CHI_BODY_DYNAMIC; type++) {
        expect_at_least(swing_blade(CHI_CCD_CORE, type), 0.002);
        expect_at_most(swing_blade(CHI_CCD_CORE_FIXED, type), 0.0001);
    }
}

TEST(policy_2_sinks_deeper_than_3) {
    expect_at_least(swing_blade(CHI_CCD_CORE_FIXED, CHI_BODY_FIXED), 0.002);
    expect_at_most(swing_blade(CHI_CCD_BOUNDED_SINK, CHI_BODY_FIXED), 0.0003);
    expect_at_most(swing_blade(CHI_CCD_BOUNDED_SINK, CHI_BODY_KINEMATIC), 0.0003);
}

TEST(without_a_persistent_pair_the_policies_agree) {
    chi_body_state first = {0};
    for (chi_ccd_policy policy = CHI_CCD_FULL; policy <= CHI_CCD_BOUNDED_SINK; policy++) {
        rig scene = open_under(policy, 64, weightless());
        chi_collider_def wall = with_friction(block(VEC(0.001, 50, 50), 0), 0);
        chi_collider_def shot = with_friction(ball(0.005, 0.005), 0);
        wall.material.restitution = shot.material.restitution = 1;
        rig_add(&scene, body_at(CHI_BODY_FIXED, X_AXIS), wall);
        rig_add(&scene, body_at(CHI_BODY_FIXED, neg(X_AXIS)), wall);
        chi_body_id body = rig_add(&scene, thrown(ZERO, VEC(47, 3, 1)), shot);
        rig_start(&scene);
        rig_run(&scene, 30);
        chi_body_state state = rig_body(&scene, body);
        first = policy == CHI_CCD_FULL ? state : first;
        expect_vector(state.position, first.position, 0);
        expect_vector(state.velocity, first.velocity, 0);
        assert_int_equal(scene.event_counts[CHI_EVENT_IMPACT], 12);
        rig_close(&scene);
    }
}

/* Returns the nearest that the middle of a sliding sheet comes to a wall in the floor's own group. */
static double slide_at_wall(chi_ccd_policy policy, double gap) {
    rig scene = open_under(policy, 2, chi_default_settings());
    chi_body_id track = add_bare_body(&scene, body_at(CHI_BODY_FIXED, ZERO));
    chi_collider_def surface = with_friction(chi_default_collider_def(), 0);
    surface.group = 1;
    rig_add_panel(&scene, track, ZERO, mul(X_AXIS, 5), mul(Z_AXIS, 5), surface);
    rig_add_panel(&scene, track, ZERO, mul(Y_AXIS, 5), mul(Z_AXIS, 5), surface);
    chi_collider_def sheet = with_friction(block(VEC(0.03, 0.0005, 0.01), 0.005), 0);
    chi_body_id body = rig_add(&scene, thrown(VEC(-0.03 - gap, 0.0005, 0), VEC(60, 0, 0)), sheet);
    rig_start(&scene);
    rig_run(&scene, 1);
    double nearest = -rig_body(&scene, body).position.x;
    rig_close(&scene);
    return nearest;
}

TEST(the_surface_test_tells_a_wall_from_the_floor_of_its_group) {
    for (chi_ccd_policy policy = CHI_CCD_FULL; policy <= CHI_CCD_BOUNDED_SINK; policy++) {
        expect_near(slide_at_wall(policy, 0.1), 0.03, 0.0003);
        expect_near(slide_at_wall(policy, 0), 0.03, 0.0003);
    }
}

/* The tip of a rod that spins this fast curves into the floor at 10^5 m/s^2. */
TEST(a_whirling_rod_loses_no_time) {
    dice random = {1};
    for (int round = 0; round < 40; round++) {
        rig scene = open_under(CHI_CCD_BOUNDED_SINK, 64, chi_default_settings());
        rig_add_panel(&scene, add_bare_body(&scene, body_at(CHI_BODY_FIXED, ZERO)), ZERO, mul(X_AXIS, 50),
                      mul(Z_AXIS, 50), chi_default_collider_def());
        chi_body_def def = thrown(VEC(0, 0.05, 0), VEC(100, roll(&random, -60, -5), 0));
        def.rotation = chi_quat_about(unit(roll_vector(&random, 1)), roll(&random, 0, PI));
        def.spin = rotate(def.rotation, VEC(roll(&random, 500, 3000), 15000, 0));
        rig_add(&scene, def, drum(0.001, roll(&random, 0.005, 0.03), 0.01));
        rig_start(&scene);
        rig_run(&scene, 2);
        assert_int_equal(scene.stops, 0);
        expect_at_most(scene.deepest_sink, 0.0003);
        rig_close(&scene);
    }
}

RUN_TESTS(cmocka_unit_test(a_whirling_rod_loses_no_time),
          cmocka_unit_test(on_a_small_budget_the_ride_is_coarse_and_loses_no_time),
          cmocka_unit_test(on_the_default_budget_no_policy_loses_time),
          cmocka_unit_test(policy_1_lets_a_spinning_blade_into_a_moving_plate_and_2_does_not),
          cmocka_unit_test(policy_2_sinks_deeper_than_3),
          cmocka_unit_test(without_a_persistent_pair_the_policies_agree),
          cmocka_unit_test(the_surface_test_tells_a_wall_from_the_floor_of_its_group))
