#include "base/trigonometry.h"
#include "support/rig.h"

static chi_body_id add_post(rig *scene) {
    chi_body_def post = body_at(CHI_BODY_FIXED, ZERO);
    return chi_builder_add_body(scene->builder, &post);
}

/* An arm that lies along X and swings about Z at the origin. The caller may amend the hinge. */
static chi_hinge_def add_arm(rig *scene, double length, double mass) {
    chi_body_id post = add_post(scene);
    chi_body_id arm = rig_add(scene, thrown(VEC(length / 2, 0, 0), ZERO), block(VEC(length / 2, 0.002, 0.004), mass));
    return hinge_between(post, arm, ZERO, Z_AXIS);
}

/* avian#886 */
TEST(a_flipper_falls_onto_its_limit_alike_at_any_mass) {
    double angles[60];
    for (int power = -4; power <= 2; power++) {
        rig scene = rig_open(chi_default_settings());
        chi_hinge_def def = add_arm(&scene, 0.071, pow(10, power));
        def.limited = true;
        def.lower = -30 * DEGREE;
        chi_hinge_id hinge = rig_join(&scene, def);
        rig_start(&scene);
        for (size_t frame = 0; frame < COUNT_OF(angles); frame++) {
            rig_run(&scene, 1);
            double angle = rig_hinge(&scene, hinge).angle;
            angles[frame] = power == -4 ? angle : angles[frame];
            expect_near(angle, angles[frame], 1e-5);
            expect_at_least(angle, def.lower - 0.002);
            if (frame == 0) {
                expect_near(rig_hinge(&scene, hinge).speed, -1.5 * GRAVITY / 0.071 * FRAME_TIME, 0.01);
            }
        }
        expect_near(rig_hinge(&scene, hinge).angle, def.lower, 0.002);
        expect_near(rig_hinge(&scene, hinge).speed, 0, 1e-3);
        rig_close(&scene);
    }
}

TEST(a_limit_stops_a_fast_arm) {
    rig scene = rig_open(weightless());
    chi_hinge_def def = add_arm(&scene, 0.05, 0.01);
    def.limited = true;
    def.upper = 7;
    chi_hinge_id hinge = rig_join(&scene, def);
    rig_start(&scene);
    expect_ok(chi_world_set_hinge(scene.world, hinge, 0, 1000, NULL));
    for (int frame = 0; frame < 5; frame++) {
        rig_run(&scene, 1);
        expect_between(rig_hinge(&scene, hinge).angle, 0, 7.002);
    }
    expect_near(rig_hinge(&scene, hinge).angle, 7, 0.002);
    rig_close(&scene);
}

/* godot#18351 */
TEST(a_motor_is_steady_through_every_turn) {
    const double speeds[] = {10, 615, -615};
    rig scene = rig_open(chi_default_settings());
    chi_hinge_id hinge = rig_join(&scene, add_arm(&scene, 0.02, 0.003));
    rig_start(&scene);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        expect_ok(chi_world_set_motor(scene.world, hinge, (chi_motor){CHI_MOTOR_SPEED, speeds[i], 1}, NULL));
        rig_run(&scene, 2);
        for (int frame = 0; frame < 600; frame++) {
            double before = rig_hinge(&scene, hinge).angle;
            rig_run(&scene, 1);
            chi_hinge_state state = rig_hinge(&scene, hinge);
            expect_near(state.speed, speeds[i], 0.01);
            expect_between(state.angle, -PI - 1e-6, PI + 1e-6);
            expect_near(chi_wrap_angle(state.angle - before - speeds[i] * FRAME_TIME), 0, 1e-3);
        }
    }
    rig_close(&scene);
}

TEST(a_motor_gives_its_capped_torque_to_both_sides) {
    rig scene = rig_open(weightless());
    chi_body_id housing = rig_add(&scene, thrown(ZERO, ZERO), drum(0.1, 0.01, 4));
    chi_body_id rotor = rig_add(&scene, thrown(ZERO, ZERO), drum(0.1, 0.01, 1));
    chi_hinge_def def = hinge_between(housing, rotor, ZERO, Y_AXIS);
    def.motor = (chi_motor){CHI_MOTOR_SPEED, 1000, 0.1};
    rig_join(&scene, def);
    rig_start(&scene);
    rig_run(&scene, 60);
    expect_vector(rig_body(&scene, rotor).spin, VEC(0, 0.1 / 0.005, 0), 0.01);
    expect_vector(rig_body(&scene, housing).spin, VEC(0, -0.1 / 0.02, 0), 0.01);
    rig_close(&scene);
}

TEST(a_position_motor_holds_an_arm_and_reports_the_load) {
    rig scene = rig_open(chi_default_settings());
    chi_hinge_def def = add_arm(&scene, 0.1, 0.05);
    def.motor = (chi_motor){CHI_MOTOR_POSITION, 2 * PI + 1, 0.1};
    def.report_load = true;
    chi_hinge_id hinge = rig_join(&scene, def);
    rig_start(&scene);
    rig_run(&scene, 180);
    chi_hinge_state state = rig_hinge(&scene, hinge);
    expect_near(state.angle, 2 * PI + 1, 0.002);
    expect_near(state.speed, 0, 0.01);
    expect_vector(state.force, VEC(0, 0.05 * GRAVITY, 0), 0.005);
    expect_vector(state.torque, VEC(0, 0, 0.05 * GRAVITY * 0.05 * cos(1)), 0.0002);
    rig_close(&scene);
}

TEST(a_hinge_load_includes_what_the_child_stands_on) {
    rig scene = rig_open(chi_default_settings());
    chi_hinge_def def = add_arm(&scene, 0.1, 0.05);
    def.report_load = true;
    chi_hinge_id hinge = rig_join(&scene, def);
    rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(0.08, -0.012, 0)), with_friction(ball(0.01, 0), 0));
    rig_start(&scene);
    rig_run(&scene, 60);
    expect_near(rig_hinge(&scene, hinge).force.y, 0.05 * GRAVITY * 3 / 8, 0.005);
    rig_close(&scene);
}

enum { LINKS = 24 };
#define LINK_LENGTH 0.02

/* The hinges are added from the tip, and turn about two axes by turns. */
static void add_chain(rig *scene, chi_body_id root, vec3 along, chi_body_id links[LINKS]) {
    for (int i = 0; i < LINKS; i++) {
        links[i] = rig_add(scene, thrown(mul(along, (i + 0.5) * LINK_LENGTH), ZERO), ball(0.008, 0.01));
    }
    for (int i = LINKS - 1; i >= 0; i--) {
        vec3 axis = i % 2 ? cross(along, Z_AXIS) : Z_AXIS;
        rig_join(scene, hinge_between(i ? links[i - 1] : root, links[i], mul(along, i * LINK_LENGTH), axis));
    }
}

TEST(a_long_chain_swings_without_opening_or_gaining_energy) {
    const vec3 along = {sin(0.5), -cos(0.5), 0};
    rig scene = rig_open(chi_default_settings());
    chi_body_id links[LINKS];
    add_chain(&scene, add_post(&scene), along, links);
    rig_start(&scene);
    double hanging = -GRAVITY * LINK_LENGTH * LINKS * LINKS / 2;
    double swing = hanging * (cos(0.5) - 1);
    for (int frame = 0; frame < 600; frame++) {
        rig_run(&scene, 1);
        vec3 joint = ZERO;
        double energy = 0; /* per kilogram of one link */
        for (int i = 0; i < LINKS; i++) {
            chi_body_state state = rig_body(&scene, links[i]);
            vec3 half = rotate(state.rotation, mul(along, LINK_LENGTH / 2));
            expect_vector(sub(state.position, half), joint, 1e-6);
            joint = add(state.position, half);
            energy += GRAVITY * state.position.y + norm_squared(state.velocity) / 2 +
                      0.2 * square(0.008) * norm_squared(state.spin);
        }
        expect_near((energy - hanging) / swing, 1, 0.05);
    }
    rig_close(&scene);
}

TEST(a_free_chain_keeps_its_momentum) {
    rig scene = rig_open(weightless());
    chi_body_id links[LINKS + 1];
    links[LINKS] = rig_add(&scene, thrown(VEC(-0.01, 0, 0), ZERO), ball(0.008, 0.01));
    add_chain(&scene, links[LINKS], X_AXIS, links);
    rig_start(&scene);
    vec3 kick = {0.001, 0.004, 0.002};
    expect_ok(chi_world_apply_impulse(scene.world, links[10], kick, rig_body(&scene, links[10]).position, NULL));
    rig_run(&scene, 120);
    vec3 momentum = ZERO;
    for (int i = 0; i <= LINKS; i++) {
        momentum = add_scaled(momentum, rig_body(&scene, links[i]).velocity, 0.01);
    }
    expect_vector(momentum, kick, 0.02 * norm(kick));
    rig_close(&scene);
}

TEST(a_kinematic_root_carries_its_pendulum) {
    chi_settings settings = chi_default_settings();
    rig scene = rig_open(settings);
    chi_body_def def = body_at(CHI_BODY_KINEMATIC, ZERO);
    def.motion = (chi_motion){CHI_CURVE_SINE, X_AXIS, .travel = 0.2, .period = 4, .phase = 0.25};
    chi_body_id trolley = chi_builder_add_body(scene.builder, &def);
    chi_body_id bob = rig_add(&scene, thrown(VEC(0, -0.05, 0), ZERO), ball(0.001, 0.01));
    chi_hinge_id hinge = rig_join(&scene, hinge_between(trolley, bob, ZERO, Z_AXIS));
    rig_start(&scene);
    /* The driven oscillator, from rest. */
    double drive = 2 * PI / 4;
    double own = sqrt(GRAVITY / 0.05);
    double amplitude = 0.2 / 0.05 * square(drive) / (square(own) - square(drive));
    for (int frame = 1; frame <= 60; frame++) {
        rig_run(&scene, 1);
        double t = frame * FRAME_TIME;
        expect_near(rig_hinge(&scene, hinge).angle, amplitude * (cos(drive * t) - cos(own * t)), 0.05 * amplitude);
    }
    rig_close(&scene);
}

static double closing_angle(bool self_collision) {
    rig scene = rig_open(weightless());
    chi_body_def root = body_at(CHI_BODY_DYNAMIC, ZERO);
    root.self_collision = self_collision;
    chi_body_id base = rig_add(&scene, root, ball(0.2, 100));
    chi_body_id jaw = rig_add(&scene, thrown(VEC(0.1, 0, 0), ZERO), ball(0.01, 0.01));
    chi_body_id stop = rig_add(&scene, thrown(VEC(0, 0.1, 0), ZERO), ball(0.01, 0.01));
    chi_hinge_def def = hinge_between(base, stop, ZERO, Z_AXIS);
    def.limited = true;
    rig_join(&scene, def);
    def = hinge_between(base, jaw, ZERO, Z_AXIS);
    def.motor = (chi_motor){CHI_MOTOR_SPEED, 2, 0.01};
    chi_hinge_id hinge = rig_join(&scene, def);
    rig_start(&scene);
    rig_run(&scene, 60);
    double angle = rig_hinge(&scene, hinge).angle;
    rig_close(&scene);
    return angle;
}

TEST(a_tree_meets_itself_only_when_asked) {
    expect_near(closing_angle(false), 2, 0.02);
    expect_near(closing_angle(true), PI / 2 - 2 * asin(0.1), 0.005);
}

/* rapier#432 */
TEST(a_braked_car_with_light_hubs_stays_on_a_slope) {
    chi_settings settings = chi_default_settings();
    settings.gravity = mul(VEC(0, cos(10 * DEGREE), sin(10 * DEGREE)), -GRAVITY);
    rig scene = rig_open(settings);
    rig_add_floor(&scene, (chi_material){.friction = 0.8});
    test_car car = rig_add_car(&scene, (car_setup){.has_hubs = true});
    rig_start(&scene);
    rig_run(&scene, 3600);
    expect_vector(rig_body(&scene, car.chassis).position, VEC(0, WHEEL_RADIUS, 0), 0.0001);
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(a_flipper_falls_onto_its_limit_alike_at_any_mass),
          cmocka_unit_test(a_limit_stops_a_fast_arm), cmocka_unit_test(a_motor_is_steady_through_every_turn),
          cmocka_unit_test(a_motor_gives_its_capped_torque_to_both_sides),
          cmocka_unit_test(a_position_motor_holds_an_arm_and_reports_the_load),
          cmocka_unit_test(a_hinge_load_includes_what_the_child_stands_on),
          cmocka_unit_test(a_long_chain_swings_without_opening_or_gaining_energy),
          cmocka_unit_test(a_free_chain_keeps_its_momentum), cmocka_unit_test(a_kinematic_root_carries_its_pendulum),
          cmocka_unit_test(a_tree_meets_itself_only_when_asked),
          cmocka_unit_test(a_braked_car_with_light_hubs_stays_on_a_slope))
