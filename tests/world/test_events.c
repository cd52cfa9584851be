/* What a step reports: contacts, impacts and sensors, and what filters hide. */
#include "support/rig.h"

static void expect_counts(const rig *scene, uint32_t begins, uint32_t ends) {
    assert_int_equal(scene->event_counts[CHI_EVENT_CONTACT_BEGIN], begins);
    assert_int_equal(scene->event_counts[CHI_EVENT_CONTACT_END], ends);
}

TEST(an_impact_reports_its_place_impulse_and_energy) {
    rig scene = rig_open(weightless());
    chi_body_id floor = rig_add_floor(&scene, (chi_material){.restitution = 1});
    chi_body_id body = rig_add(&scene, thrown(VEC(1, 0.11, 2), VEC(0, -4, 0)), ball(0.01, 0.005));
    rig_start(&scene);
    rig_run(&scene, 10);
    chi_event impact = rig_event(&scene, CHI_EVENT_IMPACT);
    assert_int_equal(scene.event_counts[CHI_EVENT_IMPACT], 1);
    assert_true(impact.body.index == body.index && impact.other_body.index == floor.index);
    assert_true(impact.collider.index == 1 && impact.other_collider.index == 0);
    expect_near(impact.time, 0.025, 1e-4);
    expect_vector(impact.point, VEC(1, 0, 2), 1e-4);
    expect_vector(impact.normal, Y_AXIS, 1e-6);
    expect_near(impact.speed, 4, 1e-3);
    expect_near(impact.impulse, 0.005 * 6, 1e-4);
    expect_near(impact.energy, 0.5 * 0.005 * 16, 1e-4);
    expect_counts(&scene, 1, 1);
    rig_close(&scene);
}

TEST(the_energy_of_two_bodies_uses_their_reduced_mass) {
    rig scene = rig_open(weightless());
    chi_body_id light = rig_add(&scene, thrown(VEC(-1, 0, 0), VEC(100, 0, 0)), ball(0.003, 0.001));
    chi_body_id heavy = rig_add(&scene, thrown(VEC(1, 0, 0), VEC(-100, 0, 0)), ball(0.003, 0.003));
    rig_start(&scene);
    rig_run(&scene, 2);
    expect_near(rig_event(&scene, CHI_EVENT_IMPACT).energy, 0.5 * 0.00075 * 200 * 200, 0.01);
    expect_vector(rig_body(&scene, light).velocity, VEC(-50, 0, 0), 0.02);
    expect_vector(rig_body(&scene, heavy).velocity, VEC(-50, 0, 0), 0.02);
    rig_close(&scene);
}

TEST(a_lasting_contact_begins_once_and_carries_the_weight) {
    rig scene = rig_open(chi_default_settings());
    chi_body_id floor = rig_add_floor(&scene, (chi_material){.friction = 0.5});
    rig_add(&scene, thrown(VEC(1, 0.0101, 2), ZERO), block(splat(0.01), 0.2));
    rig_start(&scene);
    rig_run(&scene, 120);
    expect_counts(&scene, 1, 0);
    assert_int_equal(scene.event_counts[CHI_EVENT_IMPACT], 0);
    chi_contact contact;
    assert_int_equal(chi_world_get_contacts(scene.world, NULL, 0), 1);
    assert_int_equal(chi_world_get_contacts(scene.world, &contact, 1), 1);
    expect_near(contact.force, 0.2 * GRAVITY, 0.02);
    expect_vector(contact.normal, Y_AXIS, 1e-4);
    expect_vector(contact.point, VEC(1, 0, 2), 0.0005);

    expect_ok(chi_world_set_enabled(scene.world, floor, false, NULL));
    rig_run(&scene, 1);
    expect_counts(&scene, 1, 1);
    assert_int_equal(chi_world_get_contacts(scene.world, NULL, 0), 0);
    rig_close(&scene);
}

static void expect_untouched(rig *scene, chi_body_id body, chi_body_def start) {
    rig_start(scene);
    rig_run(scene, 30);
    expect_vector(rig_body(scene, body).velocity, start.velocity, 1e-5);
    expect_vector(rig_body(scene, body).position, add_scaled(start.position, start.velocity, 0.5), 1e-5);
    assert_int_equal(scene->hits, 0);
}

TEST(a_near_miss_gives_no_impulse_and_no_event) {
    for (int i = 0; i < 60; i++) {
        rig scene = rig_open(weightless());
        rig_add(&scene, body_at(CHI_BODY_FIXED, ZERO), i % 2 ? block(splat(0.01), 0) : ball(0.01, 0));
        chi_body_def start = thrown(VEC(-0.3 - 0.0007 * i, 0.0155, 0), VEC(i % 3 ? 8 : 120, 0, 0));
        expect_untouched(&scene, rig_add(&scene, start, ball(0.005, 0.005)), start);
        assert_int_equal(scene.event_count, 0);
        rig_close(&scene);
    }
}

/* rapier#188 */
TEST(a_wall_that_the_filter_excludes_changes_nothing) {
    for (int side = 0; side < 2; side++) {
        rig scene = rig_open(weightless());
        chi_collider_def colliders[] = {block(VEC(0.001, 1, 1), 0), ball(0.005, 0.005)};
        colliders[side].filter.category = 2;
        colliders[1 - side].filter.mask = 1;
        rig_add(&scene, body_at(CHI_BODY_FIXED, X_AXIS), colliders[0]);
        chi_body_def start = thrown(ZERO, VEC(8, 0, 0));
        expect_untouched(&scene, rig_add(&scene, start, colliders[1]), start);
        assert_int_equal(scene.event_count, 0);
        rig_close(&scene);
    }
}

static chi_collider_def sensing(chi_collider_def collider) {
    collider.sensor = true;
    return collider;
}

/* JoltPhysics#1142 */
TEST(thin_sensors_are_entered_and_left_in_order) {
    for (int speed = 8; speed < 200; speed *= 4) {
        rig scene = rig_open(weightless());
        for (int i = 2; i >= 0; i--) {
            rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(1 + 0.02 * i, 0, 0)), sensing(block(VEC(0.0005, 1, 1), 0)));
        }
        chi_body_def start = thrown(ZERO, VEC(speed, 0, 0));
        expect_untouched(&scene, rig_add(&scene, start, ball(0.005, 0.005)), start);
        assert_int_equal(scene.event_count, 6);
        for (uint32_t i = 0; i < 6; i++) {
            uint32_t gate = i / 2;
            assert_int_equal(scene.events[i].type, i % 2 ? CHI_EVENT_SENSOR_EXIT : CHI_EVENT_SENSOR_ENTER);
            assert_int_equal(scene.events[i].other_collider.index, 2 - gate);
            expect_near(scene.events[i].time * speed, 1 + 0.02 * gate + (i % 2 ? 0.0055 : -0.0055), 0.001);
        }
        rig_close(&scene);
    }
}

TEST(a_moving_sensor_finds_a_body_at_rest) {
    for (chi_body_type type = CHI_BODY_KINEMATIC; type <= CHI_BODY_DYNAMIC; type++) {
        rig scene = rig_open(weightless());
        chi_body_def scanner = body_at(type, X_AXIS);
        scanner.velocity.x = -50;
        rig_add(&scene, scanner, sensing(block(VEC(0.0005, 1, 1), 1)));
        chi_body_def start = thrown(ZERO, ZERO);
        expect_untouched(&scene, rig_add(&scene, start, ball(0.005, 0.005)), start);
        assert_int_equal(scene.event_count, 2);
        assert_int_equal(rig_event(&scene, CHI_EVENT_SENSOR_ENTER).collider.index, 1);
        rig_close(&scene);
    }
}

TEST(a_body_that_stays_in_a_sensor_enters_once) {
    rig scene = rig_open(weightless());
    rig_add(&scene, body_at(CHI_BODY_FIXED, ZERO), sensing(block(splat(1), 0)));
    chi_body_id body = rig_add(&scene, thrown(ZERO, VEC(0.1, 0, 0)), ball(0.005, 0.005));
    rig_start(&scene);
    rig_run(&scene, 60);
    assert_int_equal(scene.event_count, 1);
    assert_int_equal(chi_world_get_contacts(scene.world, NULL, 0), 0);
    expect_ok(chi_world_teleport(scene.world, body, (chi_pose){{5, 0, 0}, QUAT_IDENTITY}, NULL));
    rig_run(&scene, 2);
    assert_int_equal(scene.event_count, 2);
    assert_int_equal(scene.events[1].type, CHI_EVENT_SENSOR_EXIT);
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(an_impact_reports_its_place_impulse_and_energy),
          cmocka_unit_test(the_energy_of_two_bodies_uses_their_reduced_mass),
          cmocka_unit_test(a_lasting_contact_begins_once_and_carries_the_weight),
          cmocka_unit_test(a_near_miss_gives_no_impulse_and_no_event),
          cmocka_unit_test(a_wall_that_the_filter_excludes_changes_nothing),
          cmocka_unit_test(thin_sensors_are_entered_and_left_in_order),
          cmocka_unit_test(a_moving_sensor_finds_a_body_at_rest),
          cmocka_unit_test(a_body_that_stays_in_a_sensor_enters_once))
