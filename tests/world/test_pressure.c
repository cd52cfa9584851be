/* Overlap and force that cannot be given way to. */
#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

static chi_body_id add_wall(rig *scene, chi_body_def def) {
    chi_body_id wall = chi_builder_add_body(scene->builder, &def);
    rig_add_panel(scene, wall, ZERO, mul(X_AXIS, 5), mul(Y_AXIS, 5), chi_default_collider_def());
    return wall;
}

/* JoltPhysics#150 */
TEST(a_chassis_driven_into_a_wall_on_every_frame_gets_no_deeper) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.5});
    add_wall(&scene, body_at(CHI_BODY_FIXED, ZERO));
    chi_body_id chassis = rig_add(&scene, thrown(VEC(0, 0.009, 0.2), ZERO), block(VEC(0.022, 0.009, 0.06), 0.13));
    rig_start(&scene);
    for (int frame = 0; frame < 10000; frame++) {
        expect_ok(chi_world_set_velocity(scene.world, chassis, VEC(0, 0, -10), ZERO, NULL));
        rig_run(&scene, 1);
        chi_body_state state = rig_body(&scene, chassis);
        mat3 axes = mat3_from_quat(state.rotation);
        expect_at_least(state.position.z - rotated_half(&axes, VEC(0.022, 0.009, 0.06)).z, -0.0003);
    }
    rig_close(&scene);
}

TEST(a_body_that_starts_in_the_floor_rises_without_a_jump) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.5});
    chi_body_id cube = rig_add(&scene, thrown(VEC(0, 0.002, 0), ZERO), block(splat(0.01), 0.02));
    rig_start(&scene);
    for (int frame = 0; frame < 60; frame++) {
        rig_run(&scene, 1);
        expect_between(rig_body(&scene, cube).position.y, 0.0019, 0.0102);
        expect_vector(rig_body(&scene, cube).velocity, ZERO, 0.05);
    }
    expect_near(rig_body(&scene, cube).position.y, 0.01, 0.0003);
    expect_near(scene.deepest_sink, 0.008, 0.0003);
    rig_close(&scene);
}

static chi_collider_def piece(size_t kind) {
    const chi_collider_def kinds[] = {ball(0.01, 0.005), block(splat(0.01), 0.02), drum(0.01, 0.01, 0.01)};
    return kinds[kind % COUNT_OF(kinds)];
}

TEST(two_bodies_that_start_in_one_place_part_gently) {
    for (size_t kinds = 0; kinds < 9; kinds++) {
        rig scene = rig_open(weightless());
        chi_body_id a = rig_add(&scene, thrown(ZERO, ZERO), piece(kinds));
        chi_body_id b = rig_add(&scene, thrown(ZERO, ZERO), piece(kinds / 3));
        rig_start(&scene);
        rig_run(&scene, 30);
        expect_between(norm(sub(rig_body(&scene, a).position, rig_body(&scene, b).position)), 0.0197, 0.025);
        expect_vector(rig_body(&scene, a).velocity, ZERO, 0.01);
        rig_close(&scene);
    }
}

/* There may be no way out of a tangle. It must still move on. */
TEST(a_tangle_loses_no_time_and_is_reported) {
    dice random = {1};
    for (int round = 0; round < 6; round++) {
        rig scene = rig_open(weightless());
        for (size_t i = 0; i < 5; i++) {
            chi_body_def def = thrown(roll_vector(&random, 0.002 * round), X_AXIS);
            def.rotation = round ? roll_rotation(&random) : QUAT_IDENTITY;
            rig_add(&scene, def, piece(i));
        }
        rig_start(&scene);
        rig_run(&scene, 15);
        expect_at_least(scene.deepest_sink, 0.005);
        for (uint32_t i = 0; i < 5; i++) {
            expect_vector(rig_body(&scene, (chi_body_id){i}).position, VEC(0.25, 0, 0), 0.06);
            expect_vector(rig_body(&scene, (chi_body_id){i}).velocity, X_AXIS, 0.01);
        }
        rig_close(&scene);
    }
}

/* The way out from under a press that is nearly level is metres off. */
TEST(a_narrow_wedge_throws_nothing_far) {
    dice random = {1};
    for (size_t round = 0; round < 60; round++) {
        chi_settings settings = chi_default_settings();
        settings.work_budget = round % 2 ? 1 : settings.work_budget;
        rig scene = rig_open(settings);
        rig_add_floor(&scene, (chi_material){.friction = 0.5});
        chi_body_def press = body_at(CHI_BODY_KINEMATIC, VEC(0, 0.05, 0));
        press.velocity.y = -1;
        press.rotation = chi_quat_about(X_AXIS, 1e-3 * (double)(1 + round % 7));
        rig_add(&scene, press, block(VEC(0.2, 0.01, 0.2), 0));
        chi_body_id victims[4];
        for (size_t i = 0; i < COUNT_OF(victims); i++) {
            chi_body_def def = thrown(add(VEC(0.02 * (double)i, 0.02, 0), roll_vector(&random, 0.002)), ZERO);
            def.rotation = roll_rotation(&random);
            victims[i] = rig_add(&scene, def, piece(round + i));
        }
        rig_start(&scene);
        rig_run(&scene, 4);
        for (size_t i = 0; i < COUNT_OF(victims); i++) {
            expect_vector(rig_body(&scene, victims[i]).position, ZERO, 1);
            expect_at_least(rig_body(&scene, victims[i]).position.y, 0);
        }
        rig_close(&scene);
    }
}

RUN_TESTS(cmocka_unit_test(a_chassis_driven_into_a_wall_on_every_frame_gets_no_deeper),
          cmocka_unit_test(a_body_that_starts_in_the_floor_rises_without_a_jump),
          cmocka_unit_test(two_bodies_that_start_in_one_place_part_gently),
          cmocka_unit_test(a_tangle_loses_no_time_and_is_reported), cmocka_unit_test(a_narrow_wedge_throws_nothing_far))
