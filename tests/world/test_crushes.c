/* A body between things that cannot yield, and what only looks like that. */
#include "base/trigonometry.h"
#include "support/rig.h"

static chi_collider_def piece(size_t kind) {
    const chi_collider_def kinds[] = {ball(0.01, 0.005), block(splat(0.01), 0.02), drum(0.01, 0.01, 0.01)};
    return kinds[kind % COUNT_OF(kinds)];
}

static chi_body_id add_sheet(rig *scene, chi_body_type type, vec3 position, vec3 velocity) {
    chi_body_def def = body_at(type, position);
    def.velocity = velocity;
    chi_body_id sheet = chi_builder_add_body(scene->builder, &def);
    rig_add_panel(scene, sheet, ZERO, X_AXIS, Y_AXIS, chi_default_collider_def());
    return sheet;
}

static chi_body_id add_ram(rig *scene, vec3 position, vec3 half, vec3 velocity) {
    chi_body_def def = body_at(CHI_BODY_KINEMATIC, position);
    def.velocity = velocity;
    return rig_add(scene, def, block(half, 0));
}

/* A row of `count` lies against a wall of no thickness, and the press goes right through to that. */
static void press_row(size_t kind, uint32_t count, double speed, bool thin, uint32_t work_budget) {
    chi_settings settings = weightless();
    settings.work_budget = work_budget;
    rig scene = rig_open(settings);
    for (uint32_t i = 0; i < count; i++) {
        rig_add(&scene, thrown(VEC(0.1, 0.3, 0.01 + 0.02 * i), ZERO), piece(kind));
    }
    add_sheet(&scene, CHI_BODY_FIXED, ZERO, ZERO);
    double face = 0.02 * count + 0.002;
    chi_body_id press = thin ? add_sheet(&scene, CHI_BODY_KINEMATIC, mul(Z_AXIS, face), mul(Z_AXIS, -speed))
                             : add_ram(&scene, mul(Z_AXIS, face + 1), splat(1), mul(Z_AXIS, -speed));
    rig_start(&scene);
    for (int frame = 0; frame * FRAME_TIME * speed < least(face, 0.015 + speed); frame++) {
        rig_run(&scene, 1);
        for (uint32_t i = 0; i < count; i++) {
            expect_at_least(rig_body(&scene, (chi_body_id){i}).position.z, 0.009);
            expect_vector(rig_body(&scene, (chi_body_id){i}).velocity, ZERO, 2 * speed + 0.1);
        }
    }
    assert_true(scene.caps & CHI_CAP_CRUSH);
    bool nearest_is_named = false;
    for (const chi_event *event = scene.events; event < scene.events + scene.event_count; event++) {
        if (event->type == CHI_EVENT_CRUSHED) {
            assert_int_equal(event->other_body.index, press.index);
            nearest_is_named |= event->body.index == count - 1;
        }
    }
    assert_true(nearest_is_named);
    rig_close(&scene);
}

TEST(a_crushed_body_is_reported_and_stays_on_its_side_of_the_wall) {
    const double speeds[] = {0.004, 0.2, 30};
    for (size_t round = 0; round < 3 * COUNT_OF(speeds) * 8; round++) {
        size_t variant = round / 9;
        press_row(round % 3, variant & 1U ? 3 : 1, speeds[round / 3 % 3], variant & 2U, variant & 4U ? 1 : 0);
    }
}

TEST(a_ball_that_strikes_a_crushed_one_bounces_off_it) {
    rig scene = rig_open(weightless());
    add_sheet(&scene, CHI_BODY_FIXED, ZERO, ZERO);
    chi_collider_def elastic = ball(0.01, 0.005);
    elastic.material = (chi_material){.restitution = 1};
    chi_body_id crushed = rig_add(&scene, thrown(VEC(0, 0, 0.01), ZERO), elastic);
    add_ram(&scene, VEC(0, 0, 0.07), VEC(0.004, 0.004, 0.05), VEC(0, 0, -0.02));
    chi_body_id striker = rig_add(&scene, thrown(VEC(-0.06, 0, 0.01), X_AXIS), elastic);
    rig_start(&scene);
    rig_run(&scene, 4);
    assert_int_equal(rig_event(&scene, CHI_EVENT_CRUSHED).body.index, crushed.index);
    expect_vector(add(rig_body(&scene, crushed).velocity, rig_body(&scene, striker).velocity), X_AXIS, 0.03);
    expect_at_least(rig_body(&scene, crushed).position.x - rig_body(&scene, striker).position.x, 0.0197);
    rig_close(&scene);
}

TEST(a_ball_that_can_slip_out_of_a_closing_wedge_is_not_crushed) {
    const double angle = 15 * DEGREE;
    rig scene = rig_open(weightless());
    rig_add_floor(&scene, (chi_material){0});
    chi_body_id body = rig_add(&scene, thrown(VEC(0, 0.01, 0), ZERO), with_friction(ball(0.01, 0.005), 0));
    chi_body_def jaw = body_at(CHI_BODY_KINEMATIC, ZERO);
    jaw.rotation = chi_quat_about(Z_AXIS, angle);
    jaw.position = add(VEC(0, 0.01, 0), rotate(jaw.rotation, VEC(0, 0.021, 0)));
    jaw.velocity.y = -0.1;
    rig_add(&scene, jaw, with_friction(block(VEC(1, 0.01, 1), 0), 0));
    rig_start(&scene);
    rig_run(&scene, 10);
    assert_false(scene.caps & CHI_CAP_CRUSH);
    /* The two rows of so sharp a wedge converge slowly, and a weightless ball keeps their error of 3%. */
    expect_vector(rig_body(&scene, body).velocity, VEC(0.1 / tan(angle), 0, 0), 0.015);
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(a_crushed_body_is_reported_and_stays_on_its_side_of_the_wall),
          cmocka_unit_test(a_ball_that_strikes_a_crushed_one_bounces_off_it),
          cmocka_unit_test(a_ball_that_can_slip_out_of_a_closing_wedge_is_not_crushed))
