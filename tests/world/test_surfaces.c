/* Friction, restitution and riding, against closed forms. */
#include "base/trigonometry.h"
#include "support/rig.h"

#define CUBE block(splat(0.01), 0.02)

TEST(an_elastic_ball_keeps_its_height) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.restitution = 1});
    chi_collider_def rubber = ball(0.01, 0.005);
    rubber.material.restitution = 1;
    chi_body_id body = rig_add(&scene, thrown(VEC(0, 0.31, 0), ZERO), rubber);
    rig_start(&scene);
    for (int frame = 0; frame < 3600; frame++) {
        rig_run(&scene, 1);
        chi_body_state state = rig_body(&scene, body);
        expect_near(state.position.y - 0.01 + square(state.velocity.y) / (2 * GRAVITY), 0.3, 0.003);
    }
    expect_near(scene.event_counts[CHI_EVENT_IMPACT], 60 / (2 * sqrt(0.6 / GRAVITY)), 1);
    rig_close(&scene);
}

static vec3 velocity_after_landing(chi_material floor, chi_material body_material, vec3 velocity) {
    rig scene = rig_open(weightless());
    rig_add_floor(&scene, floor);
    chi_collider_def collider = ball(0.01, 0.005);
    collider.material = body_material;
    chi_body_id body = rig_add(&scene, thrown(VEC(0, 0.05, 0), velocity), collider);
    rig_start(&scene);
    rig_run(&scene, 10);
    velocity = rig_body(&scene, body).velocity;
    rig_close(&scene);
    return velocity;
}

TEST(materials_combine_by_average_or_minimum) {
    chi_material lively = {.friction = 0.3, .restitution = 0.8};
    chi_material dull = {.friction = 0.1, .restitution = 0.2};
    expect_vector(velocity_after_landing(lively, dull, VEC(5, -1, 0)), VEC(5 - 0.2 * 1.5, 0.5, 0), 0.005);
    lively.minimum_friction = true;
    expect_vector(velocity_after_landing(lively, dull, VEC(5, -1, 0)), VEC(5 - 0.1 * 1.5, 0.5, 0), 0.005);
    dull.minimum_restitution = true;
    expect_vector(velocity_after_landing(lively, dull, VEC(5, -1, 0)), VEC(5 - 0.1 * 1.2, 0.2, 0), 0.005);
}

TEST(friction_has_no_preferred_direction) {
    /* Each substep moves at the speed of its end, which falls short by half a substep in all. */
    double distance = 4 / GRAVITY - FRAME_TIME / chi_default_settings().substeps;
    for (int degrees = 0; degrees < 180; degrees += 15) {
        vec3 way = {cos(degrees * DEGREE), 0, sin(degrees * DEGREE)};
        rig scene = rig_open(chi_default_settings());
        rig_add_floor(&scene, (chi_material){.friction = 0.5});
        chi_body_id puck = rig_add(&scene, thrown(VEC(0, 0.003, 0), mul(way, 2)), block(VEC(0.02, 0.003, 0.02), 0.02));
        rig_start(&scene);
        rig_run(&scene, 40);
        expect_vector(rig_body(&scene, puck).position, add_scaled(VEC(0, 0.003, 0), way, distance), 0.0001);
        rig_close(&scene);
    }
}

TEST(each_mesh_region_has_its_own_friction) {
    const vec3 points[] = {{0, 0, -5}, {0, 0, 5}, {-5, 0, 0}, {5, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 1, 0, 3};
    const chi_material regions[] = {{.friction = 0.1}, {.friction = 0.5}};
    const uint8_t picks[] = {1, 0};
    chi_collider_def ground = chi_default_collider_def();
    ground.shape = (chi_shape){CHI_SHAPE_MESH, .points = points, .point_count = 4, indices, 2};
    ground.regions = regions;
    ground.region_count = 2;
    ground.triangle_regions = picks;
    rig scene = rig_open(chi_default_settings());
    rig_add(&scene, body_at(CHI_BODY_FIXED, ZERO), ground);
    chi_body_id left = rig_add(&scene, thrown(VEC(-1, 0.01, 0), VEC(0, 0, 2)), CUBE);
    chi_body_id right = rig_add(&scene, thrown(VEC(1, 0.01, 0), VEC(0, 0, 2)), CUBE);
    rig_start(&scene);
    rig_run(&scene, 15);
    expect_near(rig_body(&scene, left).velocity.z, 2 - 0.5 * GRAVITY / 4, 0.01);
    expect_near(rig_body(&scene, right).velocity.z, 2 - 0.3 * GRAVITY / 4, 0.01);
    rig_close(&scene);
}

TEST(rolling_resistance_slows_a_ball_to_rest) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.8, .rolling_resistance = 0.0005});
    chi_body_def def = thrown(VEC(0, 0.01, 0), X_AXIS);
    def.spin.z = -100;
    chi_body_id body = rig_add(&scene, def, ball(0.01, 0.005));
    rig_start(&scene);
    rig_run(&scene, 60);
    double slowing = 0.0005 * GRAVITY / (1.4 * 0.01);
    expect_near(rig_body(&scene, body).velocity.x, 1 - slowing, 0.01);
    rig_run(&scene, 180);
    expect_near(rig_body(&scene, body).position.x, 0.5 / slowing, 0.03);
    expect_vector(rig_body(&scene, body).velocity, ZERO, 0.001);
    rig_close(&scene);
}

/* The furthest that a cube strays from its place on a platform in 20 s, once it has caught up. */
static double creep_on(chi_body_def platform) {
    rig scene = rig_open(chi_default_settings());
    chi_body_id carrier = rig_add(&scene, platform, block(VEC(0.5, 0.01, 0.5), 0));
    chi_body_id rider = rig_add(&scene, thrown(VEC(0.1, 0.02, 0), ZERO), CUBE);
    rig_start(&scene);
    rig_run(&scene, 120);
    vec3 seat = ZERO;
    double creep = 0;
    for (int frame = 0; frame < 1200; frame++) {
        chi_body_state state = rig_body(&scene, carrier);
        vec3 place = pose_unapply((chi_pose){state.position, state.rotation}, rig_body(&scene, rider).position);
        seat = frame ? seat : place;
        creep = most(creep, norm(sub(place, seat)));
        rig_run(&scene, 1);
    }
    expect_near(seat.y, 0.02, 0.0003);
    rig_close(&scene);
    return creep;
}

TEST(a_body_rides_a_steady_platform) {
    chi_body_def platform = body_at(CHI_BODY_KINEMATIC, ZERO);
    platform.velocity = VEC(0.5, 0.2, 0.3);
    expect_at_most(creep_on(platform), 0.0001);
}

TEST(a_body_rides_a_swaying_platform) {
    chi_body_def platform = body_at(CHI_BODY_KINEMATIC, mul(unit(VEC(1, 1, 0)), -0.2));
    platform.motion = (chi_motion){CHI_CURVE_SINE, {1, 1, 0}, .travel = 0.2, .period = 2, .phase = 0.25};
    expect_at_most(creep_on(platform), 0.0005);
}

TEST(a_body_rides_a_turntable) {
    chi_body_def platform = body_at(CHI_BODY_KINEMATIC, ZERO);
    platform.motion = (chi_motion){CHI_CURVE_CONTINUOUS, Y_AXIS, .turn = 1, .period = 3};
    expect_at_most(creep_on(platform), 0.0005);
}

/* godot-rapier-physics#2. The belt is turned, as its velocity is in its own axes. */
static rig belt_under(chi_collider_def load, double height, chi_body_id *body) {
    rig scene = rig_open(chi_default_settings());
    chi_body_def frame = body_at(CHI_BODY_FIXED, VEC(0, -0.5, 0));
    frame.rotation = chi_quat_about(Y_AXIS, -PI / 2);
    chi_collider_def belt = block(VEC(5, 0.5, 5), 0);
    belt.surface_velocity = X_AXIS;
    rig_add(&scene, frame, belt);
    *body = rig_add(&scene, thrown(VEC(0, height, 0), ZERO), with_friction(load, 0.5));
    rig_start(&scene);
    return scene;
}

TEST(a_belt_pulls_no_harder_than_friction) {
    chi_body_id cube;
    rig scene = belt_under(CUBE, 0.01, &cube);
    for (int frame = 1; frame <= 30; frame++) {
        rig_run(&scene, 1);
        expect_vector(rig_body(&scene, cube).velocity, VEC(0, 0, least(frame * FRAME_TIME / 0.204, 1)), 0.01);
    }
    rig_close(&scene);
}

TEST(a_wheel_on_a_belt_ends_at_a_third_of_its_speed) {
    chi_body_id wheel;
    rig scene = belt_under(tyre(0.013, 0.0045, 0.003), 0.013, &wheel);
    rig_run(&scene, 60);
    expect_vector(rig_body(&scene, wheel).velocity, VEC(0, 0, 1.0 / 3), 0.003);
    rig_close(&scene);
}

/* Turning the collider by a symmetry of its own renumbers its corners and changes nothing else. */
static chi_body_state after_flat_landing(quat symmetry) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, (chi_material){.friction = 0.3, .restitution = 0.4});
    chi_collider_def tile = block(VEC(0.02, 0.005, 0.02), 0.02);
    tile.rotation = symmetry;
    chi_body_def def = thrown(VEC(0, 0.015, 0), VEC(1.5, -2, 0.5));
    def.spin.y = 20;
    chi_body_id body = rig_add(&scene, def, tile);
    rig_start(&scene);
    rig_run(&scene, 1);
    chi_body_state state = rig_body(&scene, body);
    rig_close(&scene);
    return state;
}

TEST(the_order_of_contact_points_changes_nothing_beyond_the_residual) {
    double residual = chi_default_settings().solver_residual;
    chi_body_state first = after_flat_landing(QUAT_IDENTITY);
    expect_at_least(first.velocity.y, 0.2);
    for (unsigned i = 1; i < 8; i++) {
        quat flip = chi_quat_about(X_AXIS, i & 4U ? PI : 0);
        chi_body_state other = after_flat_landing(quat_mul(chi_quat_about(Y_AXIS, i * PI / 2), flip));
        expect_vector(other.velocity, first.velocity, residual);
        expect_vector(other.spin, first.spin, residual / 0.02);
    }
}

TEST(a_symmetric_car_goes_straight_on_any_heading) {
    for (int degrees = 0; degrees < 360; degrees += 50) {
        rig scene = rig_open(chi_default_settings());
        rig_add_floor(&scene, (chi_material){.friction = 0.8});
        test_car car = rig_add_car(&scene, (car_setup){.heading = degrees * DEGREE, .speed = 5});
        rig_start(&scene);
        rig_run(&scene, 180);
        vec3 forward = {-sin(degrees * DEGREE), 0, -cos(degrees * DEGREE)};
        expect_vector(rig_body(&scene, car.chassis).velocity, mul(forward, 5), 5 * 0.25 * DEGREE);
        rig_close(&scene);
    }
}

TEST(a_stack_stands_under_either_contact_order) {
    for (chi_contact_order order = CHI_CONTACTS_IN_TURN; order <= CHI_CONTACTS_AS_BLOCK; order++) {
        chi_settings settings = chi_default_settings();
        settings.contact_order = order;
        rig scene = rig_open(settings);
        chi_body_id top = rig_add_floor(&scene, (chi_material){.friction = 0.5});
        for (int i = 0; i < 5; i++) {
            top = rig_add(&scene, thrown(VEC(0, 0.01 + 0.02 * i, 0), ZERO), CUBE);
        }
        rig_start(&scene);
        rig_run(&scene, 600);
        expect_vector(rig_body(&scene, top).position, VEC(0, 0.09, 0), 0.001);
        rig_close(&scene);
    }
}

RUN_TESTS(cmocka_unit_test(an_elastic_ball_keeps_its_height), cmocka_unit_test(materials_combine_by_average_or_minimum),
          cmocka_unit_test(friction_has_no_preferred_direction),
          cmocka_unit_test(each_mesh_region_has_its_own_friction),
          cmocka_unit_test(rolling_resistance_slows_a_ball_to_rest), cmocka_unit_test(a_body_rides_a_steady_platform),
          cmocka_unit_test(a_body_rides_a_swaying_platform), cmocka_unit_test(a_body_rides_a_turntable),
          cmocka_unit_test(a_belt_pulls_no_harder_than_friction),
          cmocka_unit_test(a_wheel_on_a_belt_ends_at_a_third_of_its_speed),
          cmocka_unit_test(the_order_of_contact_points_changes_nothing_beyond_the_residual),
          cmocka_unit_test(a_symmetric_car_goes_straight_on_any_heading),
          cmocka_unit_test(a_stack_stands_under_either_contact_order))
