/* What still holds when an island has run out of hits or of work. */
#include "support/dice.h"
#include "support/rig.h"

static rig open_with(uint32_t work_budget, uint32_t ccd_budget, chi_settings settings) {
    settings.work_budget = work_budget;
    settings.ccd_budget = ccd_budget;
    return rig_open(settings);
}

TEST(a_falling_column_keeps_its_order) {
    enum { BALLS = 30 };
    for (uint32_t round = 0; round < 4; round++) {
        rig scene = open_with(round & 1U, round & 2U ? 1 : 64, chi_default_settings());
        chi_collider_def marble = ball(0.008, 0.005);
        marble.material.restitution = 0.5;
        for (uint32_t i = 0; i < BALLS; i++) {
            rig_add(&scene, thrown(VEC(0, 0.05 + 0.02 * i, 0), VEC(0, -40, 0)), marble);
        }
        rig_add_floor(&scene, marble.material);
        rig_start(&scene);
        for (int frame = 0; frame < 10; frame++) {
            rig_run(&scene, 1);
            double below = -0.008;
            for (uint32_t i = 0; i < BALLS; i++) {
                double height = rig_body(&scene, (chi_body_id){i}).position.y;
                expect_at_least(height - below, 0.016 - 0.0003);
                below = height;
            }
        }
        assert_true(scene.caps & (CHI_CAP_WORK_BUDGET | CHI_CAP_CCD_BUDGET));
        rig_close(&scene);
    }
}

TEST(a_crash_in_space_keeps_its_momentum) {
    enum { BODIES = 27 };
    dice random = {1};
    for (int round = 0; round < 10; round++) {
        rig scene = open_with(round % 2 ? 1 : 0, 1, weightless());
        double masses[BODIES];
        vec3 momentum = ZERO;
        for (int i = 0; i < BODIES; i++) {
            const int cell[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            vec3 place = mul(VEC(cell[0], cell[1], cell[2]), 0.04);
            chi_body_def def = thrown(place, add_scaled(add(VEC(5, 0, 0), roll_vector(&random, 1)), place, -100));
            def.rotation = roll_rotation(&random);
            masses[i] = roll_scale(&random, 0.001, 0.1);
            momentum = add_scaled(momentum, def.velocity, masses[i]);
            rig_add(&scene, def, i % 2 ? ball(0.01, masses[i]) : block(splat(0.01), masses[i]));
        }
        rig_start(&scene);
        rig_run(&scene, 5);
        vec3 left = momentum;
        for (uint32_t i = 0; i < BODIES; i++) {
            left = add_scaled(left, rig_body(&scene, (chi_body_id){i}).velocity, -masses[i]);
        }
        expect_at_most(norm(left), 1e-4 * norm(momentum));
        assert_true(scene.stops == 0 && scene.caps & (CHI_CAP_WORK_BUDGET | CHI_CAP_CCD_BUDGET));
        rig_close(&scene);
    }
}

/* Bars that spin at 20,000 rad/s just over the floor would each take 1,300 moves a frame. */
static void add_rotors(rig *scene, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        chi_body_def def = thrown(VEC(1 + 0.3 * i, 0.002, 0), ZERO);
        def.spin.y = 20000;
        rig_add(scene, def, with_friction(block(VEC(0.1, 0.002, 0.002), 0.01), 0));
    }
}

TEST(a_frame_works_within_a_bound_that_is_linear_in_the_bodies) {
    for (uint32_t count = 1; count <= 256; count *= 16) {
        rig scene = rig_open(chi_default_settings());
        rig_add_floor(&scene, (chi_material){0});
        add_rotors(&scene, count);
        rig_start(&scene);
        for (int frame = 0; frame < 5; frame++) {
            chi_step_output output = chi_world_step(scene.world);
            assert_true(output.work > 0 && output.stops == 0);
            expect_at_most((double)output.work, 2.0 * chi_default_settings().work_budget * (1000 + 8 * count));
            assert_true(count < 16 || output.caps & CHI_CAP_WORK_BUDGET);
        }
        rig_close(&scene);
    }
}

static chi_body_state drive_past_rotors(uint32_t count) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.8, .minimum_friction = true});
    test_car car = rig_add_car(&scene, (car_setup){.speed = 3});
    add_rotors(&scene, count);
    rig_start(&scene);
    rig_run(&scene, 30);
    assert_true(!count || scene.caps & CHI_CAP_WORK_BUDGET);
    chi_body_state state = rig_body(&scene, car.chassis);
    rig_close(&scene);
    return state;
}

TEST(only_the_costly_islands_are_treated_coarsely) {
    expect_vector(drive_past_rotors(40).position, drive_past_rotors(0).position, 0);
}

RUN_TESTS(cmocka_unit_test(a_falling_column_keeps_its_order), cmocka_unit_test(a_crash_in_space_keeps_its_momentum),
          cmocka_unit_test(a_frame_works_within_a_bound_that_is_linear_in_the_bodies),
          cmocka_unit_test(only_the_costly_islands_are_treated_coarsely))
