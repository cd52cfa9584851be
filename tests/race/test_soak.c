/* Eight armed cars on `works` with physical debris, driven at random, under a peer that hears every input late.
 * CHICANE_SOAK_SECONDS sets the simulated time; `make soak` asks for an hour. */
#include "race/fixture.h"

#include "chicane/car.h"
#include "chicane/query.h"
#include "support/dice.h"
#include "support/ledger.h"

enum { DELAY = 4, DEFAULT_SECONDS = 4, MOST_BODIES = 1024, REPORT_FRAMES = 300 * CHI_FRAMES_PER_SECOND };

typedef struct soak {
    yard *place; /* whose race runs straight */
    uint32_t body_count;
    chi_body_state before[MOST_BODIES];
    uint64_t events[CHI_RACE_EVENT_BREAK + 1];
    uint64_t escapes, cut_frames;
    double deepest_sink;
    size_t largest_snapshot;
} soak;

static bool crosses_ground(const soak *run, vec3 from, vec3 to) {
    chi_hit hit;
    expect_ok(chi_world_cast_ray(run->place->world, from, sub(to, from), CATEGORY_GROUND, &hit, NULL));
    return hit.collider.index != CHI_NONE;
}

/* A ball may bounce round an edge within a frame, so its path is taken through its impacts. */
static bool ball_escaped(const soak *run, chi_body_id ball, double radius) {
    const chi_step_output *physics = &run->place->output.physics;
    vec3 from = run->before[ball.index].position;
    for (const chi_event *event = physics->events; event < physics->events + physics->event_count; event++) {
        if (event->type == CHI_EVENT_IMPACT &&
            (event->body.index == ball.index || event->other_body.index == ball.index)) {
            vec3 centre = add_scaled(event->point, event->normal, event->body.index == ball.index ? radius : -radius);
            if (crosses_ground(run, from, centre)) {
                return true;
            }
            from = centre;
        }
    }
    return crosses_ground(run, from, race_body(run->place->race, ball).position);
}

static void look_for_escapes(soak *run, uint32_t car, bool respawned) {
    const chi_race *race = run->place->race;
    const car_rig *rig = &race->plan->rigs[car];
    uint64_t escapes = run->escapes;
    if (!respawned) {
        run->escapes +=
            crosses_ground(run, run->before[rig->chassis.index].position, race_body(race, rig->chassis).position);
    }
    for (uint32_t i = 0; i < rig->launcher.projectile_count; i++) {
        chi_body_id ball = {rig->first_projectile.index + i};
        if (run->before[ball.index].enabled && race_body(race, ball).enabled) {
            run->escapes += ball_escaped(run, ball, rig->launcher.radius);
        }
    }
    if (run->escapes > escapes) {
        print_error("car %u or its shot escaped in frame %llu\n", car,
                    (unsigned long long)chi_race_get_info(race).frame);
    }
}

static void step_and_inspect(soak *run, const chi_input *inputs) {
    yard *place = run->place;
    place->output = chi_race_step(place->race, inputs);
    run->cut_frames += place->output.physics.stops > 0;
    run->deepest_sink = most(run->deepest_sink, place->output.physics.deepest_sink);
    bool respawned[CHI_MAX_CARS] = {false};
    for (uint32_t i = 0; i < place->output.event_count; i++) {
        const chi_race_event *event = &place->output.events[i];
        run->events[event->type]++;
        if (event->type == CHI_RACE_EVENT_RESPAWN) {
            respawned[event->car] = true;
        }
    }
    for (uint32_t car = 0; car < CHI_MAX_CARS; car++) {
        look_for_escapes(run, car, respawned[car]);
    }
    for (uint32_t i = 0; i < run->body_count; i++) {
        chi_body_state body = race_body(place->race, (chi_body_id){i});
        require(vec3_is_finite(body.position) && vec3_is_finite(body.velocity) && vec3_is_finite(body.spin));
        require(fabs(quat_dot(body.rotation, body.rotation) - 1) < 1e-6);
        run->before[i] = body;
    }
}

static chi_input roll_input(dice *random) {
    chi_input input = {.throttle = (uint8_t)(160 + roll_below(random, 96))};
    input.brake = roll_below(random, 20) ? 0 : 128;
    input.fire = (uint8_t)roll_below(random, 4);
    return input;
}

static void print_counts(const soak *run, uint64_t frames) {
    print_message("%.0f frames: %.0f rollbacks, %.0f laps, %.0f shots, %.0f breaks, %.0f respawns, %.0f escapes, "
                  "%.0f cut frames, deepest sinking %.2f mm, largest snapshot %zu bytes\n",
                  (double)frames, (double)chi_rollback_get_info(run->place->peer).rollbacks,
                  (double)run->events[CHI_RACE_EVENT_LAP], (double)run->events[CHI_RACE_EVENT_SHOT],
                  (double)run->events[CHI_RACE_EVENT_BREAK], (double)run->events[CHI_RACE_EVENT_RESPAWN],
                  (double)run->escapes, (double)run->cut_frames, 1000 * run->deepest_sink, run->largest_snapshot);
}

static void play(soak *run, uint64_t frames) {
    yard *place = run->place;
    dice random = {9};
    chi_input inputs[CHI_MAX_CARS] = {{0}};
    for (int i = 0; i < DELAY; i++) {
        assert_true(chi_rollback_advance(place->peer, NULL));
    }
    for (uint64_t frame = 0; frame < frames; frame++) {
        for (uint32_t car = 0; car < CHI_MAX_CARS; car++) {
            inputs[car] = frame == 0 || roll_below(&random, 90) == 0 ? roll_input(&random) : inputs[car];
            expect_ok(chi_rollback_add_input(place->peer, car, frame, &inputs[car], NULL));
        }
        step_and_inspect(run, inputs);
        assert_true(chi_rollback_advance(place->peer, NULL));
        chi_confirmed_frame confirmed;
        expect_ok(chi_rollback_get_confirmed(place->peer, frame + 1, &confirmed, NULL));
        assert_true(confirmed.hash == chi_race_hash(place->race));
        run->largest_snapshot =
            confirmed.snapshot_size > run->largest_snapshot ? confirmed.snapshot_size : run->largest_snapshot;
        if (frame + 1 == frames || (frame + 1) % REPORT_FRAMES == 0) {
            print_counts(run, frame + 1);
        }
    }
}

YARD_TEST(works_stays_sound) {
    const char *asked = getenv("CHICANE_SOAK_SECONDS");
    uint64_t frames = CHI_FRAMES_PER_SECOND * (asked ? strtoull(asked, NULL, 10) : DEFAULT_SECONDS);
    use_track(place, "assets/tracks/works.glb");
    chi_car *gunner = chi_car_builtin("heavy+launcher", NULL, NULL);
    place->car = chi_car_builtin("standard+blade+launcher", NULL, NULL);
    for (uint32_t car = 0; car < CHI_MAX_CARS; car++) {
        place->def.cars[car] = car % 4 ? gunner : place->car;
    }
    place->def.car_count = CHI_MAX_CARS;
    place->def.lap_count = 0;
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    expect_ok(yard_start(place));

    static ledger book;
    chi_allocator allocator = ledger_allocator(&book);
    place->other = chi_race_create(&place->def, NULL, &allocator, NULL);
    place->peer = chi_rollback_create(&(chi_rollback_def){.race = place->other, .window = 2 * DELAY}, &allocator, NULL);
    chi_car_destroy(gunner);
    size_t allocations = book.requests;
    static soak run;
    run = (soak){.place = place, .body_count = chi_model_get_info(chi_race_model(place->race)).body_count};
    require(place->peer && run.body_count <= MOST_BODIES);
    for (uint32_t i = 0; i < run.body_count; i++) {
        run.before[i] = race_body(place->race, (chi_body_id){i});
    }
    play(&run, frames);

    chi_rollback_info status = chi_rollback_get_info(place->peer);
    assert_true(status.rollbacks > 0 && run.events[CHI_RACE_EVENT_SHOT] > 0 && run.events[CHI_RACE_EVENT_BREAK] > 0);
    assert_int_equal(book.requests, allocations);
    assert_int_equal(run.escapes, 0);
}

RUN_TESTS(cmocka_unit_test(works_stays_sound))
