#include "race/fixture.h"

#include "chicane/car.h"
#include "support/ledger.h"

#define SEEN(type) (1U << (type))

/* The frames until the event, which must come within `limit`. */
static uint32_t drive_until(yard *place, chi_input input, chi_race_event_type type, uint32_t limit) {
    uint32_t frames = 1;
    for (; !(yard_drive(place, input, 1) & SEEN(type)); frames++) {
        require(frames < limit);
    }
    return frames;
}

/* Carries every car along the route at its own speed, without physics. Returns the events seen. */
static uint32_t carry(yard *place, const double *speeds, uint32_t frames) {
    uint32_t seen = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (uint32_t car = 0; car < place->def.car_count; car++) {
            double progress = place->race->state.racers[car].progress + speeds[car] / CHI_FRAMES_PER_SECOND;
            vec3 above = add(chi_route_at(&place->race->plan->line, progress).position, (vec3){0, 0.05 + 0.1 * car, 0});
            chi_world_teleport(place->world, yard_car(place, car).chassis, (chi_pose){above, QUAT_IDENTITY}, NULL);
        }
        seen |= yard_drive(place, COAST, 1);
    }
    return seen;
}

YARD_TEST(throttle_sets_the_speed_and_the_brake_stops) {
    expect_ok(yard_start(place));
    yard_drive(place, (chi_input){.throttle = 102}, 60);
    expect_near(yard_chassis(place).velocity.z, -1, 0.005);
    yard_drive(place, COAST, 30);
    expect_near(yard_chassis(place).velocity.z, -1, 0.005);
    /* A fifth of four motors' 3 mN m on wheels of 13 mm, against 146 g and the wheels' own inertia. */
    yard_drive(place, (chi_input){.throttle = 255, .brake = 51}, 30);
    expect_near(yard_chassis(place).velocity.z, -1 + 0.5 * (0.2 * 4 * 0.003 / 0.013) / (0.146 + 0.006), 0.01);
    yard_drive(place, (chi_input){.brake = 255}, 30);
    expect_near(yard_chassis(place).velocity.z, 0, 1e-3);
    expect_near(yard_car(place, 0).distance, -yard_chassis(place).position.z, 1e-6);
}

YARD_TEST(lap_times_and_the_finishing_order_resolve_within_a_frame) {
    place->def.car_count = 3;
    place->def.lap_count = 2;
    place->def.settings.gravity = ZERO;
    expect_ok(yard_start(place));
    assert_int_equal(yard_car(place, 2).place, 3);
    static const double times[] = {4.010, 4.005, 6};
    double speeds[3];
    for (uint32_t car = 0; car < 3; car++) {
        speeds[car] = (2 * 60 - place->race->state.racers[car].start) / times[car];
    }
    assert_false(carry(place, speeds, 240) & SEEN(CHI_RACE_EVENT_FINISH));
    assert_true(carry(place, speeds, 1) & SEEN(CHI_RACE_EVENT_FINISH));
    assert_int_equal(place->output.events[2].index, 2);
    assert_int_equal(place->output.events[3].index, 1);
    carry(place, speeds, 10);
    for (uint32_t car = 0; car < 2; car++) {
        chi_car_state state = yard_car(place, car);
        assert_true(state.finished && state.laps == 2 && state.place == 2 - car);
        expect_near(state.finish_time, times[car], 1e-9);
        expect_near(state.best_lap_time, 60 / speeds[car], 1e-9);
        expect_near(state.distance, 2 * 60, 1e-9);
        expect_near(state.mean_speed, speeds[car], 1e-9);
    }
    assert_true(!yard_car(place, 2).finished && yard_car(place, 2).laps == 1 && yard_car(place, 2).place == 3);
    assert_int_equal(chi_race_get_info(place->race).finished_count, 2);
}

YARD_TEST(crossing_the_line_to_and_fro_gives_no_lap) {
    place->def.settings.gravity = ZERO;
    expect_ok(yard_start(place));
    for (int i = 0; i < 6; i++) {
        assert_int_equal(carry(place, &(double){i % 2 ? -6 : 6}, 10), 0);
    }
    expect_near(yard_car(place, 0).mean_speed, 0, 1e-9);
}

YARD_TEST(a_stuck_car_respawns_after_three_seconds_of_throttle) {
    yard_box(place, (vec3){0, 0.1, -0.03}, (vec3){2, 0.2, 0.02}, "'role':'wall'");
    expect_ok(yard_start(place));
    assert_int_equal(yard_drive(place, COAST, 200), 0);
    assert_int_equal(drive_until(place, FULL_THROTTLE, CHI_RACE_EVENT_RESPAWN, 200), 180);
    assert_int_equal(place->output.events[0].index, CHI_RESPAWN_STUCK);
    expect_vector(yard_chassis(place).velocity, ZERO, 0);
    expect_between(yard_chassis(place).position.z, 0.5, 1.5);
    expect_near(yard_chassis(place).position.y, 0.013, 0.0005);
}

YARD_TEST(a_kill_volume_catches_a_car_that_crosses_it_within_a_frame) {
    yard_box(place, (vec3){0, 0.5, -4}, (vec3){1, 1, 0.001}, "'role':'kill'");
    expect_ok(yard_start(place));
    yard_throw(place, (vec3){0, 0.3, -3}, (vec3){0, 0, -120});
    assert_int_equal(yard_drive(place, COAST, 1), SEEN(CHI_RACE_EVENT_RESPAWN));
    assert_int_equal(place->output.events[0].index, CHI_RESPAWN_KILLED);
    assert_int_equal(yard_car(place, 0).respawns, 1);
}

/* The gate is 3 m long, so the usual run-up would end beside it. */
YARD_TEST(a_crushed_car_respawns_out_of_reach_and_its_neighbour_stays) {
    yard_box(place, (vec3){0.21, 0.05, -3}, (vec3){0.02, 0.1, 4}, "'role':'wall'");
    yard_box(place, (vec3){0, 0.05, -3}, (vec3){0.02, 0.1, 3}, "'axis':'x','travel':0.19,'period':3");
    place->def.car_count = 2;
    expect_ok(yard_start(place));
    yard_throw(place, (vec3){0.1, 0.0131, -4}, ZERO);
    drive_until(place, COAST, CHI_RACE_EVENT_RESPAWN, 45);
    assert_int_equal(place->output.events[0].index, CHI_RESPAWN_CRUSHED);
    assert_true(place->output.physics.caps & CHI_CAP_CRUSH);
    expect_between(yard_chassis(place).position.z, -1.5 + 0.07, -1.5 + 0.2);
    assert_int_equal(yard_drive(place, COAST, 200), 0);
    assert_true(yard_car(place, 0).respawns == 1 && yard_car(place, 1).respawns == 0);
}

YARD_TEST(a_car_far_from_the_road_is_lost) {
    expect_ok(yard_start(place));
    yard_throw(place, (vec3){-3, 0.02, -2}, ZERO);
    assert_int_equal(yard_drive(place, COAST, 1), SEEN(CHI_RACE_EVENT_RESPAWN));
    assert_int_equal(place->output.events[0].index, CHI_RESPAWN_LOST);
    expect_near(yard_chassis(place).position.x, 0, 1e-6);
}

YARD_TEST(a_missed_checkpoint_sends_the_car_back) {
    yard_box(place, (vec3){0, 0.1, -2}, (vec3){0.2, 0.2, 0.01}, "'role':'checkpoint'");
    expect_ok(yard_start(place));
    yard_throw(place, (vec3){0.3, 0.013, -1}, ZERO);
    drive_until(place, FULL_THROTTLE, CHI_RACE_EVENT_RESPAWN, 100);
    assert_int_equal(place->race->state.racers[0].checkpoints, 0);
    expect_at_least(yard_chassis(place).position.z, -2);
    drive_until(place, FULL_THROTTLE, CHI_RACE_EVENT_CHECKPOINT, 100);
    assert_int_equal(yard_drive(place, FULL_THROTTLE, 60), 0);
}

YARD_TEST(checkpoints_are_due_in_the_order_of_the_route) {
    yard_box(place, (vec3){0, 0.1, -2}, (vec3){1, 0.2, 0.01}, "'role':'checkpoint'");
    yard_box(place, (vec3){0, 0.1, -1}, (vec3){1, 0.2, 0.01}, "'role':'checkpoint'");
    expect_ok(yard_start(place));
    for (uint32_t i = 0; i < 2; i++) {
        drive_until(place, FULL_THROTTLE, CHI_RACE_EVENT_CHECKPOINT, 100);
        assert_int_equal(place->output.events[0].index, i);
        expect_near(yard_chassis(place).position.z, -1.0 - i, 0.1);
    }
}

YARD_TEST(a_second_of_facing_backward_is_one_turn_around) {
    expect_ok(yard_start(place));
    chi_pose backward = {{0, 0.0131, -1}, {0, 1, 0, 0}};
    expect_ok(chi_world_teleport(place->world, yard_car(place, 0).chassis, backward, NULL));
    assert_int_equal(drive_until(place, COAST, CHI_RACE_EVENT_TURN_AROUND, 100), 60);
    yard_drive(place, COAST, 200);
    assert_int_equal(yard_car(place, 0).turn_arounds, 1);
}

YARD_TEST(the_grid_leaves_out_a_place_that_is_taken) {
    yard_box(place, (vec3){0, 0.1, 0.4}, (vec3){1, 0.2, 0.3}, "'role':'decoration'");
    place->def.car_count = CHI_MAX_CARS;
    expect_ok(yard_start(place));
    yard_drive(place, COAST, 30);
    for (uint32_t car = 0; car < CHI_MAX_CARS; car++) {
        chi_body_state body = race_body(place->race, yard_car(place, car).chassis);
        expect_at_least(fabs(body.position.z - 0.4), 0.15 + 0.074);
        expect_near(body.position.y, 0.013, 1e-4);
        expect_vector(body.velocity, ZERO, 1e-3);
        assert_int_equal(yard_car(place, car).place, car + 1);
    }
}

YARD_TEST(a_sibling_is_the_race_of_its_seed) {
    place->def.seed = 5;
    expect_ok(yard_start(place));
    uint64_t hash = chi_race_hash(place->race);
    place->def.seed = 6;
    expect_ok(yard_start(place));
    assert_true(chi_race_hash(place->race) != hash);
    yard_drive(place, FULL_THROTTLE, 10);
    place->other = chi_race_create_sibling(place->race, 5, NULL, NULL, NULL);
    assert_true(chi_race_hash(place->other) == hash);
    chi_race_destroy(place->other);
    place->other = NULL;
}

static void start_gunner(yard *place) {
    yard_use_block(place, BALL(0.02), 0.1, (chi_material){0});
    place->description.launcher = (car_launcher){3, {{0, 0, -0.1}, QUAT_IDENTITY}, 0.003, 0.001, 20, 10, {""}};
    place->def.settings.gravity = ZERO;
    expect_ok(yard_start(place));
}

YARD_TEST(a_shot_recoils_and_the_launcher_waits_for_its_balls) {
    const chi_input fire = {.fire = CHI_FIRE_LAUNCHER};
    start_gunner(place);
    yard_throw(place, (vec3){0, 0.1, -5}, (vec3){0, 0, -1});
    assert_int_equal(drive_until(place, fire, CHI_RACE_EVENT_SHOT, 1), 1);
    expect_vector(race_body(place->race, yard_car(place, 0).first_projectile).velocity, ((vec3){0, 0, -21}), 1e-5);
    expect_vector(yard_chassis(place).velocity, ((vec3){0, 0, -1 + 20 * 0.001 / 0.1}), 1e-5);
    assert_int_equal(drive_until(place, fire, CHI_RACE_EVENT_SHOT, 200), 10);
    assert_int_equal(drive_until(place, fire, CHI_RACE_EVENT_SHOT, 200), 10);
    assert_int_equal(drive_until(place, fire, CHI_RACE_EVENT_SHOT, 200), SHOT_LIFE_FRAMES - 20);
    assert_int_equal(place->output.events[0].index, 0);
}

YARD_TEST(a_muzzle_beyond_a_wall_does_not_shoot_through_it) {
    yard_box(place, (vec3){0, 0.5, -5.05}, (vec3){1, 1, 0.002}, "'role':'wall'");
    start_gunner(place);
    yard_throw(place, (vec3){0, 0.1, -5}, ZERO);
    yard_drive(place, (chi_input){.fire = CHI_FIRE_LAUNCHER}, 3);
    expect_at_least(race_body(place->race, yard_car(place, 0).first_projectile).position.z, -5.05);
}

YARD_TEST(a_ball_with_no_room_is_not_fired) {
    const chi_input fire = {.fire = CHI_FIRE_LAUNCHER};
    yard_use_block(place, BALL(0.02), 0.1, (chi_material){0});
    place->description.launcher = (car_launcher){3, {{0, 0, -0.1}, QUAT_IDENTITY}, 0.5, 0.001, 20, 10, {""}};
    expect_ok(yard_start(place));
    assert_false(yard_drive(place, fire, 20) & SEEN(CHI_RACE_EVENT_SHOT));
    yard_throw(place, (vec3){0, 1, -5}, ZERO);
    assert_true(yard_drive(place, fire, 1) & SEEN(CHI_RACE_EVENT_SHOT));
}

YARD_TEST(a_blade_spins_while_it_is_asked_to) {
    place->car = chi_car_builtin("standard+blade", NULL, NULL);
    place->def.cars[0] = place->car;
    expect_ok(yard_start(place));
    chi_body_id blade = {yard_car(place, 0).chassis.index + yard_car(place, 0).part_count - 1};
    const car_part *part = &place->car->description.parts[place->car->description.part_count - 1];
    assert_int_equal(part->role, CAR_BLADE);
    yard_drive(place, (chi_input){.brake = 255}, 10);
    expect_near(race_body(place->race, blade).spin.y, 0, 0.1);
    yard_drive(place, (chi_input){.brake = 255, .fire = CHI_FIRE_BLADE}, 60);
    expect_near(race_body(place->race, blade).spin.y, part->speed, 0.01 * fabs(part->speed));
}

YARD_TEST(a_million_frames_leave_a_platform_on_its_formula) {
    yard_box(place, (vec3){2, 1, 0}, splat(0.25),
             "'role':'kinematic','axis':[0,1,0],'travel':0.5,'period':4,'phase':0.25");
    yard_use_block(place, BALL(0.02), 0.1, (chi_material){0});
    expect_ok(yard_start(place));
    expect_ok(chi_world_set_enabled(place->world, yard_car(place, 0).chassis, false, NULL));
    yard_drive(place, COAST, 1000000);
    expect_vector(race_body(place->race, yard_entity(place, 0).body).position, ((vec3){2, 0.75, 0}), 1e-10);
}

YARD_TEST(visual_debris_starts_in_the_entity_and_lasts_five_seconds) {
    yard_box(place, (vec3){2, 0.1, 0}, splat(0.2), "'role':'decoration','destructible':1,'toughness':1,'fragments':8");
    expect_ok(yard_start(place));
    uint32_t bodies = chi_model_get_info(chi_race_model(place->race)).body_count;
    assert_int_equal(bodies, 1 + 1 + 9);
    expect_near(yard_fragment(place, 0, 0).opacity, 0, 0);
    assert_true(chi_strain_entity(race_scenery(place->race), 0, 1));
    expect_vector(yard_fragment(place, 0, 5).pose.position, yard_entity(place, 0).pose.position, 1e-12);
    yard_drive(place, COAST, FRAGMENT_LIFE_FRAMES);
    for (uint32_t i = 0; i < 8; i++) {
        chi_fragment_state fragment = yard_fragment(place, 0, i);
        assert_true(fragment.opacity == 1 && !fragment.active && fragment.body.index == CHI_NONE);
        expect_between(pose_apply(fragment.pose, place->track->entities[0].fragments[i].pose.position).y, 0, 0.1);
    }
    yard_drive(place, COAST, FRAGMENT_FADE_FRAMES);
    expect_near(yard_fragment(place, 0, 0).opacity, 0, 0);
}

YARD_TEST(fragments_of_nested_crates_are_not_thrown_out_of_each_other) {
    for (int i = 0; i < 3; i++) {
        yard_box(place, (vec3){2 + 0.01 * i, 0.1, 0}, splat(0.2),
                 "'role':'decoration','destructible':1,'toughness':1,'fragments':8");
    }
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    expect_ok(yard_start(place));
    assert_true(chi_strain_entity(race_scenery(place->race), 0, 1));
    assert_true(chi_strain_entity(race_scenery(place->race), 1, 1));
    for (int frame = 0; frame < 60; frame++) {
        yard_drive(place, COAST, 1);
        expect_at_most(place->output.physics.deepest_sink, 0.0005);
        assert_int_equal(place->output.physics.stops, 0);
    }
    for (uint32_t i = 0; i < 16; i++) {
        chi_fragment_state fragment = yard_fragment(place, i / 8, i % 8);
        vec3 centre = pose_apply(fragment.pose, place->track->entities[i / 8].fragments[i % 8].pose.position);
        assert_true(fragment.active);
        expect_near(centre.x, 2, 0.1);
        expect_near(centre.y, 0.05, 0.005);
    }
}

static void expect_refused(yard *place, const char *words) {
    assert_int_equal(yard_start(place), CHI_ERROR_ARGUMENT);
    expect_refusal(place->error, CHI_ERROR_ARGUMENT, words);
    place->def = chi_default_race_def();
}

YARD_TEST(what_makes_no_sense_is_refused) {
    place->def.car_count = 9;
    expect_refused(place, "number of cars");
    place->def.top_speed = NAN;
    expect_refused(place, "top speed");
    place->def.settings.substeps = 0;
    expect_refused(place, "substeps");
    expect_ok(yard_start(place));
    assert_int_equal(chi_race_get_car(place->race, 1, &(chi_car_state){0}, NULL), CHI_ERROR_ARGUMENT);
    assert_int_equal(chi_race_get_entity(place->race, 0, &(chi_entity_state){0}, NULL), CHI_ERROR_ARGUMENT);
    place->track->info.piece_count = 0;
    expect_refused(place, "no room behind the start line");
    place->track->info.route_point_count = 0;
    expect_refused(place, "no route");
}

static chi_race_def allocating_def;

static chi_status create_and_play(const chi_allocator *allocator, chi_error *error) {
    chi_race *race = chi_race_create(&allocating_def, NULL, allocator, error);
    chi_race *sibling = race ? chi_race_create_sibling(race, 1, NULL, allocator, error) : NULL;
    chi_rollback_def def = {.race = sibling, .window = 4, .self_test = 2};
    chi_rollback *peer = sibling ? chi_rollback_create(&def, allocator, error) : NULL;
    const ledger *book = allocator->context;
    size_t requests = book->requests;
    while (chi_rollback_advance(peer, NULL)) {
    }
    assert_int_equal(book->requests, requests);
    chi_rollback_destroy(peer);
    chi_race_destroy(sibling);
    chi_race_destroy(race);
    return peer ? CHI_OK : error->status;
}

YARD_TEST(every_allocation_may_fail_and_a_step_makes_none) {
    yard_box(place, (vec3){2, 0.1, 0}, splat(0.2), "'role':'decoration','destructible':1,'toughness':1,'fragments':2");
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    expect_ok(yard_start(place));
    allocating_def = place->def;
    assert_true(fail_each_allocation(create_and_play) > 20);
}

YARD_TEST(a_recoil_that_meets_a_cap_is_reported) {
    chi_describe_reference_car(WHEELS_ROUND, &place->description);
    place->description.launcher = (car_launcher){.projectile_count = 1,
                                                 .pose = {{0, 0.01, -0.1}, QUAT_IDENTITY},
                                                 .radius = 0.003,
                                                 .mass = 1,
                                                 .speed = 500,
                                                 .reload_frames = 1};
    expect_ok(yard_start(place));
    yard_throw(place, (vec3){0, 100, 0}, ZERO);
    yard_drive(place, (chi_input){.fire = CHI_FIRE_LAUNCHER}, 1);
    assert_true(place->output.physics.caps & CHI_CAP_SPEED);
}

YARD_TEST(a_top_speed_that_the_wheels_cannot_turn_at_is_refused) {
    chi_describe_reference_car(WHEELS_ROUND, &place->description);
    for (uint32_t i = 0; i < place->description.collider_count; i++) {
        place->description.colliders[i].shape.radius = 0.002;
    }
    place->def.top_speed = 99;
    expect_ok(yard_start(place));
    place->def.top_speed = 101;
    yard_start(place);
    expect_refusal(place->error, CHI_ERROR_ARGUMENT, "a wheel's spin");
}

RUN_TESTS(cmocka_unit_test(throttle_sets_the_speed_and_the_brake_stops),
          cmocka_unit_test(lap_times_and_the_finishing_order_resolve_within_a_frame),
          cmocka_unit_test(crossing_the_line_to_and_fro_gives_no_lap),
          cmocka_unit_test(a_stuck_car_respawns_after_three_seconds_of_throttle),
          cmocka_unit_test(a_kill_volume_catches_a_car_that_crosses_it_within_a_frame),
          cmocka_unit_test(a_crushed_car_respawns_out_of_reach_and_its_neighbour_stays),
          cmocka_unit_test(a_car_far_from_the_road_is_lost), cmocka_unit_test(a_missed_checkpoint_sends_the_car_back),
          cmocka_unit_test(checkpoints_are_due_in_the_order_of_the_route),
          cmocka_unit_test(a_second_of_facing_backward_is_one_turn_around),
          cmocka_unit_test(the_grid_leaves_out_a_place_that_is_taken),
          cmocka_unit_test(a_sibling_is_the_race_of_its_seed),
          cmocka_unit_test(a_shot_recoils_and_the_launcher_waits_for_its_balls),
          cmocka_unit_test(a_muzzle_beyond_a_wall_does_not_shoot_through_it),
          cmocka_unit_test(a_ball_with_no_room_is_not_fired), cmocka_unit_test(a_blade_spins_while_it_is_asked_to),
          cmocka_unit_test(a_million_frames_leave_a_platform_on_its_formula),
          cmocka_unit_test(visual_debris_starts_in_the_entity_and_lasts_five_seconds),
          cmocka_unit_test(fragments_of_nested_crates_are_not_thrown_out_of_each_other),
          cmocka_unit_test(what_makes_no_sense_is_refused),
          cmocka_unit_test(every_allocation_may_fail_and_a_step_makes_none),
          cmocka_unit_test(a_recoil_that_meets_a_cap_is_reported),
          cmocka_unit_test(a_top_speed_that_the_wheels_cannot_turn_at_is_refused))
