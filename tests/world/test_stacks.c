/* What rests, rests. Everything is measured before it could have fallen asleep, or on something that moves. */
#include "support/dice.h"
#include "support/rig.h"

enum { WAKING_FRAMES = 44 };

static const double RATIOS[] = {30, 1e3, 1e6};

static void expect_at_rest(const rig *scene, chi_body_id body, vec3 home) {
    chi_body_state state = rig_body(scene, body);
    require(!state.asleep);
    expect_vector(state.position, home, 3e-4);
    expect_vector(state.velocity, ZERO, 5e-4);
}

static rig open_on_floor(chi_settings settings, double friction) {
    rig scene = rig_open(settings);
    rig_add_floor(&scene, (chi_material){.friction = friction});
    return scene;
}

static chi_collider_def piece(size_t kind, double mass) {
    const chi_collider_def kinds[] = {block(splat(0.025), mass), drum(0.025, 0.025, mass), ball(0.025, mass)};
    return with_friction(kinds[kind], 0.5);
}

static void expect_column_to_stand(size_t kind, uint32_t count, double top_ratio, double offset) {
    dice random = {count};
    vec3 homes[40];
    rig scene = open_on_floor(chi_default_settings(), 0.5);
    for (uint32_t i = 0; i < count; i++) {
        homes[i] = roll_vector(&random, offset);
        homes[i].y = 0.025 + 0.05 * i;
        rig_add(&scene, thrown(homes[i], ZERO), piece(kind, i + 1 < count ? 0.1 : 0.1 * top_ratio));
    }
    rig_start(&scene);
    rig_run(&scene, WAKING_FRAMES);
    for (uint32_t i = 0; i < count; i++) {
        expect_at_rest(&scene, (chi_body_id){i + 1}, homes[i]);
    }
    rig_close(&scene);
}

TEST(towers_of_boxes_and_cylinders_stand) {
    for (uint32_t count = 5; count <= 40; count *= 2) {
        expect_column_to_stand(0, count, 1, 0.001);
        expect_column_to_stand(1, count, 1, 0.001);
    }
}

TEST(columns_carry_a_million_times_their_mass) {
    for (size_t i = 0; i < 3 * COUNT_OF(RATIOS); i++) {
        expect_column_to_stand(i % 3, 6, RATIOS[i / 3], i % 3 == 2 ? 0 : 0.001);
    }
}

static vec3 place_in_pyramid(uint32_t level, uint32_t i) {
    return VEC(0.052 * (i + 0.5 * level), 0.025 + 0.05 * level, 0);
}

TEST(a_pyramid_stands_with_or_without_a_load) {
    enum { LEVELS = 10 };
    for (int loaded = 0; loaded < 2; loaded++) {
        rig scene = open_on_floor(chi_default_settings(), 0.5);
        chi_body_id top = {0};
        for (uint32_t level = 0; level < LEVELS; level++) {
            for (uint32_t i = 0; i + level < LEVELS; i++) {
                top = rig_add(&scene, thrown(place_in_pyramid(level, i), ZERO),
                              piece(0, loaded && level + 1 == LEVELS ? 1e3 : 0.1));
            }
        }
        rig_start(&scene);
        rig_run(&scene, WAKING_FRAMES);
        expect_at_rest(&scene, (chi_body_id){1}, place_in_pyramid(0, 0));
        expect_at_rest(&scene, top, place_in_pyramid(LEVELS - 1, 0));
        rig_close(&scene);
    }
}

TEST(a_load_that_is_dropped_on_a_crate_stays_where_it_lands) {
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        rig scene = open_on_floor(chi_default_settings(), 0.5);
        chi_body_id crate = rig_add(&scene, thrown(VEC(0, 0.025, 0), ZERO), piece(0, 1));
        chi_body_id load = rig_add(&scene, thrown(VEC(0.005, 0.3, 0.003), VEC(0, -5, 0)), piece(0, RATIOS[i]));
        rig_start(&scene);
        rig_run(&scene, WAKING_FRAMES);
        expect_at_rest(&scene, crate, VEC(0, 0.025, 0));
        expect_at_rest(&scene, load, VEC(0.005, 0.075, 0.003));
        rig_close(&scene);
    }
}

TEST(a_loaded_stack_that_starts_too_deep_rises_straight) {
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        rig scene = open_on_floor(chi_default_settings(), 0.5);
        for (uint32_t level = 0; level < 3; level++) {
            rig_add(&scene, thrown(VEC(0.002 * level, 0.022 + 0.047 * level, 0), ZERO),
                    piece(0, level < 2 ? 1 : RATIOS[i]));
        }
        rig_start(&scene);
        rig_run(&scene, WAKING_FRAMES);
        for (uint32_t level = 0; level < 3; level++) {
            expect_at_rest(&scene, (chi_body_id){level + 1}, VEC(0.002 * level, 0.025 + 0.05 * level, 0));
        }
        rig_close(&scene);
    }
}

/* It slows at friction x gravity and keeps its height. The plank has the better grip on the floor. */
TEST(a_load_slides_over_a_light_plank_without_a_hop) {
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        rig scene = open_on_floor(chi_default_settings(), 1);
        chi_body_id plank =
            rig_add(&scene, thrown(VEC(0, 0.02, 0), ZERO), with_friction(block(VEC(1, 0.02, 0.2), 1), 0.3));
        chi_body_id load = rig_add(&scene, thrown(VEC(-0.5, 0.09, 0), VEC(2, 0, 0)),
                                   with_friction(block(VEC(0.1, 0.05, 0.1), RATIOS[i]), 0.3));
        rig_start(&scene);
        for (int frame = 1; frame <= 36; frame++) {
            rig_run(&scene, 1);
            expect_vector(rig_body(&scene, load).velocity, VEC(2 - 0.3 * GRAVITY * frame * FRAME_TIME, 0, 0), 0.01);
            expect_near(rig_body(&scene, load).position.y, 0.09, 2e-4);
        }
        expect_vector(rig_body(&scene, plank).position, VEC(0, 0.02, 0), 3e-4);
        rig_close(&scene);
    }
}

TEST(a_loaded_cube_keeps_its_place_on_a_turntable) {
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        rig scene = rig_open(chi_default_settings());
        chi_body_def table = body_at(CHI_BODY_KINEMATIC, VEC(0, -0.01, 0));
        table.spin = VEC(0, PI / 2, 0);
        rig_add(&scene, table, with_friction(block(VEC(1, 0.01, 1), 0), 0.5));
        for (uint32_t level = 0; level < 2; level++) {
            chi_body_def def = thrown(VEC(0.3, 0.025 + 0.05 * level, 0), VEC(0, 0, -0.3 * PI / 2));
            def.spin = table.spin;
            rig_add(&scene, def, piece(0, level ? RATIOS[i] : 1));
        }
        rig_start(&scene);
        rig_run(&scene, 2 * CHI_FRAMES_PER_SECOND);
        expect_vector(rig_body(&scene, (chi_body_id){1}).position, VEC(-0.3, 0.025, 0), 2e-4);
        expect_vector(rig_body(&scene, (chi_body_id){2}).position, VEC(-0.3, 0.075, 0), 2e-4);
        rig_close(&scene);
    }
}

/* The root's hinge carries the moment of the whole beam. */
static void expect_beam_to_stay_level(uint32_t count, double tip_mass, bool servo, bool mass_only) {
    rig scene = rig_open(chi_default_settings());
    chi_body_id last = rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0, 0, 100)), ball(0.001, 0));
    double moment = 0;
    for (uint32_t i = 0; i < count; i++) {
        chi_collider_def rod = block(VEC(0.05, 0.01, 0.01), i + 1 < count ? 0.1 : tip_mass);
        rod.mass_only = mass_only;
        chi_body_id link = rig_add(&scene, thrown(VEC(0.05 + 0.1 * i, 0, 0), ZERO), rod);
        chi_hinge_def hinge = hinge_between(last, link, VEC(0.1 * i, 0, 0), Z_AXIS);
        hinge.limited = !servo;
        hinge.lower = hinge.upper = 0;
        hinge.motor = (chi_motor){servo ? CHI_MOTOR_POSITION : CHI_MOTOR_OFF, 0, 1e7};
        hinge.report_load = i == 0;
        rig_join(&scene, hinge);
        moment += rod.mass * GRAVITY * (0.05 + 0.1 * i);
        last = link;
    }
    rig_start(&scene);
    rig_run(&scene, WAKING_FRAMES);
    expect_at_rest(&scene, last, VEC(0.1 * count - 0.05, 0, 0));
    expect_near(norm(rig_hinge(&scene, (chi_hinge_id){0}).torque), moment, 1e-3 * moment);
    rig_close(&scene);
}

TEST(locked_and_servo_beams_stay_level) {
    for (int servo = 0; servo < 2; servo++) {
        expect_beam_to_stay_level(10, 0.1, servo, true);
        expect_beam_to_stay_level(10, 1e5, servo, false);
        expect_beam_to_stay_level(80, 0.1, servo, false);
    }
}

static chi_body_id add_arm(rig *scene, double height, chi_hinge_def hinge) {
    hinge.parent = rig_add(scene, body_at(CHI_BODY_FIXED, VEC(0, 0, 100)), ball(0.001, 0));
    hinge.child =
        rig_add(scene, thrown(VEC(0.1, height, 0), ZERO), with_friction(block(VEC(0.1, 0.005, 0.05), 0.01), 0.5));
    hinge.anchor = VEC(0, height, 0);
    hinge.axis = Z_AXIS;
    rig_join(scene, hinge);
    return hinge.child;
}

TEST(a_flipper_on_its_limit_carries_any_load) {
    for (size_t i = 0; i < COUNT_OF(RATIOS); i++) {
        rig scene = rig_open(chi_default_settings());
        chi_hinge_def hinge = chi_default_hinge_def();
        hinge.limited = true;
        hinge.lower = 0;
        hinge.upper = 1;
        chi_body_id flipper = add_arm(&scene, 0, hinge);
        chi_body_id load = rig_add(&scene, thrown(VEC(0.15, 0.05, 0), ZERO), piece(0, 0.01 * RATIOS[i]));
        rig_start(&scene);
        rig_run(&scene, WAKING_FRAMES);
        expect_at_rest(&scene, flipper, VEC(0.1, 0, 0));
        expect_at_rest(&scene, load, VEC(0.15, 0.03, 0));
        rig_close(&scene);
    }
}

TEST(a_motor_of_any_strength_stalls_on_what_it_presses) {
    const double torques[] = {10, 1e4, 1e12};
    for (size_t i = 0; i < COUNT_OF(torques); i++) {
        rig scene = open_on_floor(chi_default_settings(), 0.5);
        chi_hinge_def hinge = chi_default_hinge_def();
        hinge.motor = (chi_motor){CHI_MOTOR_SPEED, -3, torques[i]};
        chi_body_id arm = add_arm(&scene, 0.055, hinge);
        chi_body_id pressed = rig_add(&scene, thrown(VEC(0.15, 0.025, 0), ZERO), piece(0, 0.001));
        rig_start(&scene);
        rig_run(&scene, WAKING_FRAMES);
        expect_at_rest(&scene, arm, VEC(0.1, 0.055, 0));
        expect_at_rest(&scene, pressed, VEC(0.15, 0.025, 0));
        rig_close(&scene);
    }
}

/* The warm start of a load that has gone is far too large, and a few iterations cannot take it back. */
TEST(a_solve_that_is_cut_short_adds_no_energy) {
    for (uint32_t iterations = 1; iterations <= 8; iterations *= 2) {
        chi_settings settings = chi_default_settings();
        settings.solver_iterations = iterations;
        rig scene = open_on_floor(settings, 0.5);
        chi_body_id top = {0};
        for (uint32_t i = 0; i < 5; i++) {
            top = rig_add(&scene, thrown(VEC(0, 0.025 + 0.05 * i, 0), ZERO), piece(0, i < 4 ? 1 : 100));
        }
        rig_start(&scene);
        rig_run(&scene, 40);
        expect_ok(chi_world_set_velocity(scene.world, top, VEC(0, 10, 0), ZERO, NULL));
        double before = 0;
        double after = 0;
        for (uint32_t i = 1; i < top.index; i++) {
            before += 0.5 * norm_squared(rig_body(&scene, (chi_body_id){i}).velocity);
        }
        rig_run(&scene, 1);
        for (uint32_t i = 1; i < top.index; i++) {
            after += 0.5 * norm_squared(rig_body(&scene, (chi_body_id){i}).velocity);
        }
        double falling = 0.5 * 4 * square(GRAVITY * FRAME_TIME);
        expect_at_most(sqrt(after), sqrt(before) + sqrt(falling));
        rig_close(&scene);
    }
}

/* The heap is more than the budget can solve exactly. */
TEST(a_piston_that_lands_on_a_light_heap_stores_no_speed) {
    dice random = {1};
    for (size_t round = 0; round < 4; round++) {
        rig scene = open_on_floor(chi_default_settings(), 0.5);
        for (int side = -1; side <= 1; side += 2) {
            rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0.045 * side, 0, 0)), block(VEC(0.01, 1, 1), 0));
            rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0, 0, 0.045 * side)), block(VEC(1, 1, 0.01), 0));
        }
        for (int i = 0; i < 27; i++) {
            int layer = i / 9;
            int row = i / 3 % 3;
            vec3 home = mul(VEC(i % 3 - 1, layer + 0.5, row - 1), 0.022);
            rig_add(&scene, thrown(add(home, roll_vector(&random, 9e-4)), ZERO), ball(0.01, 0.001));
        }
        chi_body_id piston =
            rig_add(&scene, thrown(VEC(0, 0.12, 0), ZERO), block(VEC(0.034, 0.01, 0.034), round % 2 ? 10 : 1000));
        rig_start(&scene);
        rig_run(&scene, 40);
        expect_vector(rig_body(&scene, piston).velocity, ZERO, 0.3);
        expect_between(rig_body(&scene, piston).position.y, 0.05, 0.076);
        rig_close(&scene);
    }
}

RUN_TESTS(cmocka_unit_test(towers_of_boxes_and_cylinders_stand),
          cmocka_unit_test(columns_carry_a_million_times_their_mass),
          cmocka_unit_test(a_pyramid_stands_with_or_without_a_load),
          cmocka_unit_test(a_load_that_is_dropped_on_a_crate_stays_where_it_lands),
          cmocka_unit_test(a_piston_that_lands_on_a_light_heap_stores_no_speed),
          cmocka_unit_test(a_loaded_stack_that_starts_too_deep_rises_straight),
          cmocka_unit_test(a_load_slides_over_a_light_plank_without_a_hop),
          cmocka_unit_test(a_loaded_cube_keeps_its_place_on_a_turntable),
          cmocka_unit_test(locked_and_servo_beams_stay_level),
          cmocka_unit_test(a_flipper_on_its_limit_carries_any_load),
          cmocka_unit_test(a_motor_of_any_strength_stalls_on_what_it_presses),
          cmocka_unit_test(a_solve_that_is_cut_short_adds_no_energy))
