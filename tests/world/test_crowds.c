/* Scenes that are large enough for every index of the broad phase to grow a tree. */
#include "support/dice.h"
#include "support/rig.h"

enum { SIDE = 8, COUNT = SIDE * SIDE };

#define RADIUS 0.01

static vec3 on_grid(uint32_t i, double pitch) { return VEC(pitch * (i % SIDE), 0, pitch * (uint32_t)(i / SIDE)); }

static chi_body_id add_studs(rig *scene, chi_body_def def, chi_collider_def stud) {
    chi_body_id body = chi_builder_add_body(scene->builder, &def);
    for (uint32_t i = 0; i < COUNT; i++) {
        stud.position = on_grid(i, 3 * RADIUS);
        chi_builder_add_collider(scene->builder, body, &stud);
    }
    return body;
}

/* The lower body is fixed, kinematic or dynamic, and its tiles meet the upper one's studs one to one. */
TEST(each_collider_of_a_compound_meets_its_own_partner) {
    for (chi_body_type type = CHI_BODY_FIXED; type <= CHI_BODY_DYNAMIC; type++) {
        rig scene = rig_open(chi_default_settings());
        chi_body_def lower = body_at(type, VEC(0, RADIUS, 0));
        add_studs(&scene, lower, block(splat(RADIUS), 0.01));
        chi_body_id upper = add_studs(&scene, thrown(VEC(0, 3 * RADIUS, 0), ZERO), ball(RADIUS, 0.01));
        rig_add_floor(&scene, chi_default_collider_def().material);
        rig_start(&scene);
        rig_run(&scene, 10);
        expect_near(rig_body(&scene, upper).position.y, 3 * RADIUS, 1e-4);
        chi_contact contacts[2 * COUNT];
        uint32_t count = chi_world_get_contacts(scene.world, contacts, 2 * COUNT);
        double force = 0;
        for (const chi_contact *contact = contacts; contact < contacts + count; contact++) {
            if (contact->other_collider.index < COUNT) {
                assert_int_equal(contact->collider.index, COUNT + contact->other_collider.index);
                force += contact->force;
            }
        }
        expect_near(force, COUNT * 0.01 * GRAVITY, 0.1);
        rig_close(&scene);
    }
}

/* Either may be the one that has many colliders, and the sensors' body may be of any type. */
TEST(every_stud_enters_and_leaves_a_sensor_once) {
    for (int round = 0; round < 6; round++) {
        rig scene = rig_open(weightless());
        chi_body_def still = body_at((chi_body_type)(round % 3), ZERO);
        chi_body_def falling = thrown(VEC(0, 0.1, 0), VEC(0, -1, 0));
        chi_collider_def sheet = block(VEC(1, RADIUS, 1), 1);
        chi_collider_def stud = ball(RADIUS, 0.01);
        sheet.sensor = round < 3;
        stud.sensor = !sheet.sensor;
        chi_body_id studs = add_studs(&scene, sheet.sensor ? falling : still, stud);
        chi_body_id plate = rig_add(&scene, sheet.sensor ? still : falling, sheet);
        chi_collider_def weight = ball(RADIUS, 1);
        weight.mass_only = true;
        chi_builder_add_collider(scene.builder, sheet.sensor ? plate : studs, &weight);
        rig_start(&scene);
        uint32_t entered = 0;
        for (int frame = 0; frame < 12; frame++) {
            rig_run(&scene, 1);
            entered = frame == 6 ? scene.event_counts[CHI_EVENT_SENSOR_ENTER] : entered;
        }
        /* One part has room for only so many overlaps. */
        require(entered == COUNT || (stud.sensor && entered > 0 && scene.caps & CHI_CAP_EVENTS));
        assert_int_equal(scene.event_counts[CHI_EVENT_SENSOR_EXIT], scene.event_counts[CHI_EVENT_SENSOR_ENTER]);
        rig_close(&scene);
    }
}

TEST(each_of_many_paddles_finds_its_ball_at_any_speed) {
    dice random = {2};
    rig scene = rig_open(weightless());
    double speeds[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        speeds[i] = roll_scale(&random, 0.5, 300);
        chi_body_def paddle = thrown(on_grid(i, 0.1), VEC(0, speeds[i], 0));
        paddle.type = CHI_BODY_KINEMATIC;
        rig_add(&scene, paddle, block(VEC(0.03, 0.001, 0.03), 0));
        rig_add(&scene, thrown(add(paddle.position, VEC(0, roll(&random, 0.02, 0.9) * speeds[i], 0)), ZERO),
                ball(0.005, 0.01));
    }
    rig_start(&scene);
    rig_run(&scene, 60);
    for (uint32_t i = 0; i < COUNT; i++) {
        expect_near(rig_body(&scene, (chi_body_id){2 * i + 1}).position.y, speeds[i] + 0.006, 1e-3);
    }
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(each_collider_of_a_compound_meets_its_own_partner),
          cmocka_unit_test(every_stud_enters_and_leaves_a_sensor_once),
          cmocka_unit_test(each_of_many_paddles_finds_its_ball_at_any_speed))
