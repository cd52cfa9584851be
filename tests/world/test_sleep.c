#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

#include "chicane/snapshot.h"

enum { SETTLING_FRAMES = 120, CRATES = 3 };

#define HALF 0.02
#define CRATE_MASS 0.1

static chi_collider_def crate(void) { return block(splat(HALF), CRATE_MASS); }
static void add_floor(rig *scene) { rig_add_floor(scene, chi_default_collider_def().material); }
static bool sleeps(const rig *scene, chi_body_id body) { return rig_body(scene, body).asleep; }
static chi_pose place(vec3 position) { return (chi_pose){position, QUAT_IDENTITY}; }

static uint32_t all_events(const rig *scene) {
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(scene->event_counts); i++) {
        count += scene->event_counts[i];
    }
    return count;
}

/* Magnetic crates on a kinematic shelf, in a sensor, with an arm held level by a servo; and spares that are disabled.
 */
typedef struct shelf {
    rig scene;
    chi_body_id board, crates[CRATES], bystander, post, arm, sensor, magnet, belt;
    chi_hinge_id shoulder;
} shelf;

static chi_body_id add_spare(rig *scene, chi_body_type type, vec3 position, chi_collider_def collider) {
    chi_body_def def = body_at(type, position);
    def.enabled = false;
    return rig_add(scene, def, collider);
}

static const chi_motor SERVO = {.mode = CHI_MOTOR_POSITION, .max_torque = 10};

static shelf open_shelf(void) {
    shelf made = {.scene = rig_open(chi_default_settings())};
    rig *scene = &made.scene;
    made.board = rig_add(scene, body_at(CHI_BODY_KINEMATIC, VEC(0, -HALF, 0)), block(VEC(0.2, HALF, 0.2), 0));
    chi_collider_def iron = crate();
    iron.material.susceptibility = 1;
    for (int i = 0; i < CRATES; i++) {
        made.crates[i] = rig_add(scene, thrown(VEC(0, HALF * (2 * i + 1), 0), ZERO), iron);
    }
    rig_add(scene, body_at(CHI_BODY_FIXED, VEC(0, -HALF, 5)), block(VEC(0.2, HALF, 0.2), 0));
    made.bystander = rig_add(scene, thrown(VEC(0, HALF, 5), ZERO), crate());
    made.post = rig_add(scene, body_at(CHI_BODY_KINEMATIC, VEC(0, 1, -5)), ball(0.001, 0));
    made.arm = rig_add(scene, thrown(VEC(0.1, 0, -5), ZERO), crate());
    chi_hinge_def hinge = hinge_between(made.post, made.arm, VEC(0, 0, -5), Z_AXIS);
    hinge.motor = SERVO;
    hinge.report_load = true;
    made.shoulder = rig_join(scene, hinge);
    chi_collider_def zone = ball(0.2, 0);
    zone.sensor = true;
    made.sensor = rig_add(scene, body_at(CHI_BODY_FIXED, ZERO), zone);
    made.magnet = rig_add(scene, body_at(CHI_BODY_KINEMATIC, VEC(-2, 0.2, 0)), ball(0.001, 0));
    chi_builder_add_magnet(scene->builder, &(chi_magnet_def){.body = made.magnet, .strength = 500, .range = 0.5});
    chi_collider_def running = block(VEC(0.1, 0.01, 0.1), 0);
    running.surface_velocity = X_AXIS;
    made.belt = add_spare(scene, CHI_BODY_FIXED, VEC(0, -0.0099, 0), running);
    rig_start(scene);
    rig_run(scene, SETTLING_FRAMES);
    for (int i = 0; i < CRATES; i++) {
        require(sleeps(scene, made.crates[i]));
    }
    require(sleeps(scene, made.arm) && sleeps(scene, made.bystander));
    return made;
}

TEST(sleepers_do_no_work_and_keep_their_contacts_overlaps_and_loads) {
    shelf made = open_shelf();
    rig *scene = &made.scene;
    uint32_t events = all_events(scene);
    chi_body_state before = rig_body(scene, made.crates[2]);
    rig_run(scene, 100);
    assert_int_equal(chi_world_step(scene->world).solves, 0);
    expect_vector(rig_body(scene, made.crates[2]).position, before.position, 0);
    chi_contact contacts[8];
    assert_int_equal(chi_world_get_contacts(scene->world, contacts, 8), CRATES + 1);
    double force = 0;
    for (int i = 0; i <= CRATES; i++) {
        force += contacts[i].force;
    }
    expect_near(force, (3 + 2 + 1 + 1) * CRATE_MASS * GRAVITY, 0.02);
    expect_vector(rig_hinge(scene, made.shoulder).force, VEC(0, CRATE_MASS * GRAVITY, 0), 1e-3);

    /* Nor does waking begin or end anything. */
    expect_ok(chi_world_apply_force(scene->world, made.crates[2], VEC(0, -1e-3, 0), ZERO, NULL));
    expect_ok(chi_world_apply_force(scene->world, made.arm, VEC(0, -1, 0), ZERO, NULL));
    rig_run(scene, 1);
    assert_false(sleeps(scene, made.crates[0]));
    expect_vector(rig_hinge(scene, made.shoulder).force, VEC(0, CRATE_MASS * GRAVITY + 1, 0), 1e-2);
    rig_run(scene, SETTLING_FRAMES);
    assert_true(sleeps(scene, made.crates[0]));
    assert_int_equal(all_events(scene), events);
    rig_close(scene);
}

/* After the call, the body wakes and comes to move at this speed along the axis, and the bystander sleeps on. */
#define expect_moved(call, body, axis, speed)                                                                          \
    do {                                                                                                               \
        shelf made = open_shelf();                                                                                     \
        chi_world *world = made.scene.world;                                                                           \
        expect_ok(call);                                                                                               \
        expect_at_least(fastest_along(&made, made.body, axis), speed);                                                 \
    } while (0)

static double fastest_along(shelf *made, chi_body_id body, vec3 axis) {
    double fastest = 0;
    for (int frame = 0; frame < 12; frame++) {
        rig_run(&made->scene, 1);
        fastest = most(fastest, dot(rig_body(&made->scene, body).velocity, axis));
        require(sleeps(&made->scene, made->bystander));
    }
    rig_close(&made->scene);
    return fastest;
}

TEST(what_loses_its_support_falls_at_once) {
    double fall = 0.999 * 12 * GRAVITY * FRAME_TIME;
    expect_moved(chi_world_set_enabled(world, made.board, false, NULL), crates[2], neg(Y_AXIS), fall);
    expect_moved(chi_world_teleport(world, made.board, place(VEC(3, 0, 0)), NULL), crates[2], neg(Y_AXIS), fall);
    expect_moved(chi_world_set_enabled(world, made.crates[0], false, NULL), crates[2], neg(Y_AXIS), 0.7);
    expect_moved(chi_world_teleport(world, made.crates[0], place(X_AXIS), NULL), crates[2], neg(Y_AXIS), 0.7);
}

TEST(kinematic_bodies_belts_and_magnets_wake_what_they_reach) {
    expect_moved(chi_world_set_velocity(world, made.board, VEC(0, 1e-4, 0), ZERO, NULL), crates[2], Y_AXIS, 0.9e-4);
    expect_moved(chi_world_set_velocity(world, made.post, VEC(0, 1, 0), ZERO, NULL), arm, Y_AXIS, 0.9);
    expect_moved(chi_world_set_enabled(world, made.belt, true, NULL), crates[0], X_AXIS, 0.1);
    expect_moved(chi_world_set_velocity(world, made.magnet, VEC(10, 0, 0), ZERO, NULL), crates[2], Y_AXIS, 0.01);
    expect_moved(chi_world_teleport(world, made.magnet, place(VEC(0, 0.2, 0)), NULL), crates[2], Y_AXIS, 0.1);
}

TEST(each_call_that_changes_a_sleeper_wakes_it) {
    vec3 up = VEC(0, 0.1, 0);
    chi_motor raised = SERVO;
    raised.target = 1;
    expect_moved(chi_world_set_velocity(world, made.crates[0], mul(up, 30), ZERO, NULL), crates[2], Y_AXIS, 0.7);
    expect_moved(chi_world_apply_impulse(world, made.crates[2], up, up, NULL), crates[2], Y_AXIS, 0.7);
    expect_moved(chi_world_apply_force(world, made.crates[2], mul(up, 60), ZERO, NULL), crates[2], Y_AXIS, 0.7);
    expect_moved(chi_world_set_motor(world, made.shoulder, raised, NULL), arm, Y_AXIS, 0.1);
    expect_moved(chi_world_set_hinge(world, made.shoulder, -1, 0, NULL), arm, Y_AXIS, 0.1);
}

TEST(a_call_that_changes_nothing_wakes_nothing) {
    shelf made = open_shelf();
    chi_world *world = made.scene.world;
    expect_ok(chi_world_set_motor(world, made.shoulder, SERVO, NULL));
    expect_ok(chi_world_set_velocity(world, made.crates[0], ZERO, ZERO, NULL));
    expect_ok(chi_world_set_enabled(world, made.board, true, NULL));
    expect_ok(chi_world_teleport(world, made.board, place(VEC(0, -HALF, 0)), NULL));
    expect_ok(chi_world_apply_force(world, made.crates[1], ZERO, ZERO, NULL));
    assert_int_equal(chi_world_apply_impulse(world, made.crates[1], VEC(1e6, 0, 0), ZERO, NULL), CHI_ERROR_LIMIT);
    assert_int_equal(chi_world_step(world).solves, 0);
    rig_close(&made.scene);
}

TEST(a_sensor_that_goes_is_left) {
    shelf made = open_shelf();
    expect_ok(chi_world_set_enabled(made.scene.world, made.sensor, false, NULL));
    rig_run(&made.scene, 1);
    assert_int_equal(made.scene.event_counts[CHI_EVENT_SENSOR_EXIT], CRATES);
    rig_close(&made.scene);
}

/* The shot comes straight, or off a wall within the same substep, which no straight line foretells. */
TEST(a_shot_at_any_speed_passes_its_momentum_to_sleepers) {
    dice random = {3};
    for (int round = 0; round < 24; round++) {
        bool rebounds = round % 2;
        double speed = roll_scale(&random, rebounds ? 30 : 0.5, 400);
        rig scene = rig_open(weightless());
        chi_collider_def rubber = with_friction(ball(0.01, 0.01), 0);
        rubber.material.restitution = 1;
        chi_body_id shot = add_spare(&scene, CHI_BODY_DYNAMIC, ZERO, rubber);
        chi_body_id row[CRATES];
        for (int i = 0; i < CRATES; i++) {
            row[i] = rig_add(&scene, thrown(VEC(0.04 + 0.025 * i, 0, 0), ZERO), rubber);
        }
        rubber.shape = block(VEC(0.01, 1, 1), 0).shape;
        rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(-0.04, 0, 0)), rubber);
        rig_start(&scene);
        rig_run(&scene, SETTLING_FRAMES);
        require(sleeps(&scene, row[0]));
        expect_ok(chi_world_set_enabled(scene.world, shot, true, NULL));
        expect_ok(chi_world_set_velocity(scene.world, shot, VEC(rebounds ? -speed : speed, 0, 0), ZERO, NULL));
        rig_run(&scene, 10);
        expect_near(rig_body(&scene, row[CRATES - 1]).velocity.x, speed, 0.01 * speed);
        expect_at_most(rig_body(&scene, shot).position.x, rig_body(&scene, row[0]).position.x - 0.0199);
        rig_close(&scene);
    }
}

static void expect_never_asleep(rig *scene, chi_body_id body, int frames) {
    rig_start(scene);
    for (int frame = 0; frame < frames; frame++) {
        rig_run(scene, 1);
        require(!sleeps(scene, body));
    }
    rig_close(scene);
}

TEST(a_slow_drift_roll_or_motor_stays_awake) {
    for (int digits = 3; digits <= 7; digits++) {
        double speed = pow(10, -digits);
        rig scene = rig_open(weightless());
        expect_never_asleep(&scene, rig_add(&scene, thrown(ZERO, VEC(speed, 0, 0)), crate()), 200);

        scene = rig_open(chi_default_settings());
        chi_body_id post = rig_add(&scene, body_at(CHI_BODY_FIXED, Y_AXIS), ball(0.001, 0));
        chi_body_id wheel = rig_add(&scene, thrown(ZERO, ZERO), crate());
        chi_hinge_def hinge = hinge_between(post, wheel, ZERO, Z_AXIS);
        hinge.motor = (chi_motor){.mode = CHI_MOTOR_SPEED, .target = speed, .max_torque = 1};
        rig_join(&scene, hinge);
        expect_never_asleep(&scene, wheel, 200);

        if (digits <= 4) {
            scene = rig_open(chi_default_settings());
            add_floor(&scene);
            chi_body_def rolling = thrown(VEC(0, HALF, 0), VEC(speed, 0, 0));
            rolling.spin = VEC(0, 0, -speed / HALF);
            expect_never_asleep(&scene, rig_add(&scene, rolling, ball(HALF, 0.1)), 200);
        }
    }
}

TEST(a_ball_that_rolls_over_many_crates_stays_awake) {
    rig scene = rig_open(chi_default_settings());
    add_floor(&scene);
    for (int i = 0; i < 4; i++) {
        rig_add(&scene, thrown(VEC(i % 2 ? 0.1 : -0.1, HALF, i < 2 ? 0.1 : -0.1), ZERO), crate());
    }
    rig_add(&scene, thrown(VEC(0, 3 * HALF, 0), ZERO), block(VEC(0.15, HALF, 0.15), 1));
    chi_body_def rolling = thrown(VEC(0, 5 * HALF, 0), VEC(1e-3, 0, 0));
    rolling.spin = VEC(0, 0, -1e-3 / HALF);
    expect_never_asleep(&scene, rig_add(&scene, rolling, ball(HALF, 0.01)), 200);
}

TEST(a_ball_that_spins_on_the_spot_costs_nothing_and_turns_on) {
    enum { FRAMES = 305 };
    for (int resisted = 0; resisted < 2; resisted++) {
        rig scene = rig_open(chi_default_settings());
        add_floor(&scene);
        chi_body_id neighbour = rig_add(&scene, thrown(VEC(0, HALF, 0), ZERO), crate());
        chi_body_def spinning = thrown(VEC(2 * HALF + 4e-4, HALF, 0), ZERO);
        spinning.spin = VEC(0, 7, 0);
        chi_collider_def marble = ball(HALF, 0.01);
        marble.material.rolling_resistance = resisted * 1e-6;
        chi_body_id top = rig_add(&scene, spinning, marble);
        /* It passes close enough to wake them in the middle of a frame, and touches nothing. */
        chi_body_def passing = thrown(VEC(-30.13, 0.005, HALF + 0.01), VEC(10, 0, 0));
        chi_collider_def skater = with_friction(ball(0.005, 0.01), 0);
        skater.material.minimum_friction = true;
        rig_add(&scene, passing, skater);
        rig_start(&scene);
        rig_run(&scene, FRAMES);
        assert_true(sleeps(&scene, neighbour) == !resisted && !sleeps(&scene, top));
        if (!resisted) {
            quat expected = chi_quat_about(Y_AXIS, 7 * FRAMES * FRAME_TIME);
            expect_vector(rotate(rig_body(&scene, top).rotation, X_AXIS), rotate(expected, X_AXIS), 1e-3);
            expect_vector(rig_body(&scene, top).spin, spinning.spin, 1e-3);
        }
        rig_close(&scene);
    }
}

TEST(what_is_about_to_fall_stays_awake) {
    for (int digits = 1; digits <= 6; digits++) {
        double tilt = pow(10, -digits);
        vec3 up = {sin(tilt), cos(tilt), 0};
        /* Long pendulums, which start at the top of a small swing or of a whole turn. */
        for (int side = -1; side <= 1; side += 2) {
            rig scene = rig_open(chi_default_settings());
            chi_body_id post = rig_add(&scene, body_at(CHI_BODY_FIXED, Z_AXIS), ball(0.001, 0));
            chi_body_id bob = rig_add(&scene, thrown(mul(up, 10 * side), ZERO), crate());
            rig_join(&scene, hinge_between(post, bob, ZERO, Z_AXIS));
            expect_never_asleep(&scene, bob, 400);
        }
        rig scene = rig_open(chi_default_settings());
        add_floor(&scene);
        chi_collider_def rod = ball(0.01, 1);
        rod.shape = (chi_shape){.type = CHI_SHAPE_CAPSULE, .radius = 0.01, .half_height = 2};
        chi_body_def standing = thrown(add(VEC(0, 0.01, 0), mul(up, 2)), ZERO);
        standing.rotation = chi_quat_about(Z_AXIS, -tilt);
        expect_never_asleep(&scene, rig_add(&scene, standing, rod), 120);
    }
}

TEST(a_restore_on_any_frame_gives_the_bits_of_an_unbroken_run) {
    static uint8_t bytes[32768];
    shelf made = open_shelf();
    chi_world *world = made.scene.world;
    dice random = {8};
    uint32_t sleeping_frames = 0;
    for (int frame = 0; frame < 500; frame++) {
        size_t size = 0;
        expect_ok(chi_world_save(world, bytes, sizeof bytes, &size, NULL));
        chi_world *copy = chi_world_create(made.scene.model, NULL, NULL, NULL);
        expect_ok(chi_world_restore(copy, bytes, size, NULL));
        chi_pose drop = place(add(VEC(0, 0.15, 0), roll_vector(&random, 0.01)));
        chi_hinge_state hinges[2];
        for (int side = 0; side < 2; side++) {
            chi_world *run = side ? copy : world;
            if (frame % 170 == 5) {
                expect_ok(chi_world_teleport(run, made.bystander, drop, NULL));
            }
            chi_world_step(run);
            expect_ok(chi_world_get_hinge(run, made.shoulder, &hinges[side], NULL));
        }
        require(chi_world_hash(copy) == chi_world_hash(world));
        expect_vector(hinges[1].torque, hinges[0].torque, 0);
        sleeping_frames += sleeps(&made.scene, made.crates[0]);
        chi_world_destroy(copy);
    }
    expect_between(sleeping_frames, 100, 450);
    rig_close(&made.scene);
}

RUN_TESTS(cmocka_unit_test(sleepers_do_no_work_and_keep_their_contacts_overlaps_and_loads),
          cmocka_unit_test(what_loses_its_support_falls_at_once),
          cmocka_unit_test(kinematic_bodies_belts_and_magnets_wake_what_they_reach),
          cmocka_unit_test(each_call_that_changes_a_sleeper_wakes_it),
          cmocka_unit_test(a_call_that_changes_nothing_wakes_nothing), cmocka_unit_test(a_sensor_that_goes_is_left),
          cmocka_unit_test(a_shot_at_any_speed_passes_its_momentum_to_sleepers),
          cmocka_unit_test(a_slow_drift_roll_or_motor_stays_awake),
          cmocka_unit_test(a_ball_that_rolls_over_many_crates_stays_awake),
          cmocka_unit_test(a_ball_that_spins_on_the_spot_costs_nothing_and_turns_on),
          cmocka_unit_test(what_is_about_to_fall_stays_awake),
          cmocka_unit_test(a_restore_on_any_frame_gives_the_bits_of_an_unbroken_run))
