#include "race/fixture.h"

#include "chicane/car.h"
#include "support/dice.h"

/* The link's delay is 100 ms, give or take 50, so that packets overtake each other. */
enum {
    LEAST_DELAY = 3,
    MOST_DELAY = 9,
    LOSS_PERCENT = 10,
    WINDOW = 24,
    IN_FLIGHT = MOST_DELAY + 1,
    MOST_FRAMES = 10000
};

/* Each packet repeats all that the other side has not acknowledged. */
typedef struct packet {
    uint64_t due_tick;                /* 0 if there is none */
    uint64_t first_input, inputs_end; /* the inputs themselves are the sender's script */
    uint64_t confirmed_frame;
    uint64_t first_hash, hashes[2 * WINDOW + 1]; /* up to the confirmed frame's */
} packet;

typedef struct player {
    chi_race *race;
    chi_rollback *peer;
    chi_input script[MOST_FRAMES];
    uint64_t acknowledged;
    packet outbox[IN_FLIGHT];
} player;

static player players[2];
static uint64_t planted_frame;

/* Flips the lowest bit of a coordinate, on one peer only, on the way to the planted frame. */
static void plant_difference(void *context, chi_world *world, const void *inputs) {
    (void)inputs;
    if (chi_world_frame(world) + 1 == planted_frame) {
        chi_body_id body = *(const chi_body_id *)context;
        chi_body_state state;
        expect_ok(chi_world_get_body(world, body, &state, NULL));
        state.position.z = nextafter(state.position.z, 1);
        expect_ok(chi_world_teleport(world, body, body_pose(&state), NULL));
    }
}

static void join(yard *place, uint32_t index, dice *random, chi_body_id *victim) {
    player *self = &players[index];
    memset(self, 0, sizeof *self);
    self->race = chi_race_create_sibling(place->race, 0, NULL, NULL, NULL);
    chi_rollback_def def = chi_default_rollback_def();
    def.race = self->race;
    def.window = WINDOW;
    def.before_step = victim ? plant_difference : NULL;
    def.context = victim;
    self->peer = chi_rollback_create(&def, NULL, NULL);
    require(self->peer);
    chi_input input = FULL_THROTTLE;
    for (uint32_t frame = 0; frame < MOST_FRAMES; frame++) {
        if (roll_below(random, 30) == 0) {
            input.throttle = (uint8_t)(128 + roll_below(random, 128));
            input.brake = roll_below(random, 10) ? 0 : 100;
            input.fire = roll_below(random, 4) ? 0 : CHI_FIRE_LAUNCHER;
        }
        self->script[frame] = input;
    }
}

static void leave(void) {
    for (int i = 0; i < 2; i++) {
        chi_rollback_destroy(players[i].peer);
        chi_race_destroy(players[i].race);
    }
}

static void send(player *self, uint64_t tick, dice *random) {
    chi_rollback_info status = chi_rollback_get_info(self->peer);
    packet *out = &self->outbox[tick % IN_FLIGHT];
    *out = (packet){
        .first_input = self->acknowledged, .inputs_end = status.frame, .confirmed_frame = status.confirmed_frame};
    out->first_hash = status.confirmed_frame > WINDOW ? status.confirmed_frame - WINDOW : 0;
    for (uint64_t frame = out->first_hash; frame <= status.confirmed_frame; frame++) {
        chi_confirmed_frame confirmed;
        expect_ok(chi_rollback_get_confirmed(self->peer, frame, &confirmed, NULL));
        out->hashes[frame - out->first_hash] = confirmed.hash;
    }
    if (roll_below(random, 100) >= LOSS_PERCENT) {
        out->due_tick = tick + LEAST_DELAY + roll_below(random, MOST_DELAY - LEAST_DELAY + 1);
    }
}

static void receive(player *self, uint32_t sender, const packet *in) {
    for (uint64_t frame = in->first_input; frame < in->inputs_end; frame++) {
        expect_ok(chi_rollback_add_input(self->peer, sender, frame, &players[sender].script[frame], NULL));
    }
    for (uint64_t frame = in->first_hash; frame <= in->confirmed_frame; frame++) {
        expect_ok(chi_rollback_add_hash(self->peer, frame, in->hashes[frame - in->first_hash], NULL));
    }
    self->acknowledged = in->confirmed_frame > self->acknowledged ? in->confirmed_frame : self->acknowledged;
}

static void take_turn(uint32_t index, uint64_t tick, uint64_t last_frame, dice *random) {
    player *self = &players[index];
    for (int i = 0; i < IN_FLIGHT; i++) {
        if (players[!index].outbox[i].due_tick == tick) {
            receive(self, !index, &players[!index].outbox[i]);
        }
    }
    chi_rollback_correct(self->peer);
    uint64_t frame = chi_rollback_get_info(self->peer).frame;
    if (frame < last_frame) {
        expect_ok(chi_rollback_add_input(self->peer, index, frame, &self->script[frame], NULL));
        chi_rollback_advance(self->peer, NULL);
    }
    send(self, tick, random);
}

static void play_over_link(yard *place, uint64_t frames, chi_body_id *victim) {
    dice random = {4};
    join(place, 0, &random, NULL);
    join(place, 1, &random, victim);
    for (uint64_t tick = 1; tick < frames + frames / 100 + 100; tick++) {
        take_turn(0, tick, frames, &random);
        take_turn(1, tick, frames, &random);
    }
}

static void start_duel(yard *place) {
    use_track(place, "assets/tracks/works.glb");
    place->car = chi_car_builtin("standard+launcher", NULL, NULL);
    place->def.cars[0] = place->car;
    place->def.car_count = 2;
    place->def.lap_count = 0;
    expect_ok(yard_start(place));
}

YARD_TEST(two_peers_agree_over_a_bad_link) {
    start_duel(place);
    play_over_link(place, MOST_FRAMES, NULL);
    for (uint32_t frame = 0; frame < MOST_FRAMES; frame++) {
        chi_race_step(place->race, (chi_input[]){players[0].script[frame], players[1].script[frame]});
    }
    assert_true(yard_car(place, 0).laps > 2);
    for (int i = 0; i < 2; i++) {
        chi_rollback_info status = chi_rollback_get_info(players[i].peer);
        assert_false(status.desync.found);
        assert_int_equal(status.confirmed_frame, MOST_FRAMES);
        assert_true(status.rollbacks > 200);
        assert_true(chi_race_hash(players[i].race) == chi_race_hash(place->race));
    }
    leave();
}

/* The bit is in a projectile that is never shot, where no step can smear it over other fields or round it away. */
YARD_TEST(a_planted_bit_is_reported_by_frame_body_and_field) {
    place->car = chi_car_builtin("standard+launcher", NULL, NULL);
    place->def.cars[1] = place->car;
    place->def.car_count = 2;
    expect_ok(yard_start(place));
    chi_car_state gunner = yard_car(place, 1);
    chi_body_id victim = {gunner.first_projectile.index + gunner.projectile_count - 1};
    planted_frame = 37;
    play_over_link(place, 200, &victim);
    for (int i = 0; i < 2; i++) {
        chi_desync desync = chi_rollback_get_info(players[i].peer).desync;
        assert_true(desync.found);
        assert_int_equal(desync.frame, planted_frame);
        chi_confirmed_frame theirs;
        expect_ok(chi_rollback_get_confirmed(players[!i].peer, desync.frame, &theirs, NULL));
        expect_ok(chi_rollback_explain(players[i].peer, theirs.snapshot, theirs.snapshot_size, NULL));
        desync = chi_rollback_get_info(players[i].peer).desync;
        assert_int_equal(desync.difference.body.index, victim.index);
        assert_string_equal(desync.difference.field, "position.z");
    }
    leave();
}

/* A game whose state outside the world is not rolled back: it pushes only the first time that it sees frame 5. */
typedef struct forgetful_game {
    chi_body_id body;
    bool pushed;
} forgetful_game;

static void push_once(void *context, chi_world *world, const void *inputs) {
    (void)inputs;
    forgetful_game *game = context;
    if (chi_world_frame(world) == 5 && !game->pushed) {
        expect_ok(chi_world_apply_force(world, game->body, (vec3){0, 10, 0}, ZERO, NULL));
        game->pushed = true;
    }
}

YARD_TEST(the_self_test_finds_state_that_is_not_rolled_back) {
    expect_ok(yard_start(place));
    forgetful_game game = {yard_car(place, 0).chassis, false};
    chi_rollback_def def = {.world = place->world, .window = 3, .self_test = 3};
    def.before_step = push_once;
    def.context = &game;
    place->peer = chi_rollback_create(&def, NULL, NULL);
    for (int frame = 0; frame < 10; frame++) {
        assert_int_equal(chi_rollback_get_info(place->peer).desync.found, frame > 5);
        assert_true(chi_rollback_advance(place->peer, NULL));
    }
    chi_desync desync = chi_rollback_get_info(place->peer).desync;
    assert_true(desync.frame == 6 && desync.difference.differs && desync.difference.body.index == game.body.index);
}

YARD_TEST(the_window_and_the_history_have_ends) {
    expect_ok(yard_start(place));
    yard_drive(place, COAST, 7);
    chi_rollback_def def = {.race = place->race, .window = 4, .history = 2};
    chi_rollback *peer = chi_rollback_create(&def, NULL, NULL);
    place->peer = peer;
    while (chi_rollback_advance(peer, NULL)) {
    }
    assert_int_equal(chi_rollback_get_info(peer).frame, 7 + 4);
    assert_int_equal(chi_rollback_add_input(peer, 1, 7, &COAST, NULL), CHI_ERROR_ARGUMENT);
    assert_int_equal(chi_rollback_add_input(peer, 0, 7 + 16, &COAST, NULL), CHI_ERROR_LIMIT);
    assert_int_equal(chi_rollback_add_hash(peer, UINT64_MAX, 0, NULL), CHI_ERROR_LIMIT);
    for (uint64_t frame = 7 + 15; frame >= 7; frame--) {
        expect_ok(chi_rollback_add_input(peer, 0, frame, &COAST, NULL));
    }
    assert_int_equal(chi_rollback_add_input(peer, 0, 9, &FULL_THROTTLE, NULL), CHI_ERROR_MISMATCH);
    while (chi_rollback_advance(peer, NULL)) {
    }
    chi_rollback_info status = chi_rollback_get_info(peer);
    assert_true(status.confirmed_frame == 23 && status.frame == 27 && status.rollbacks == 0);
    chi_confirmed_frame confirmed;
    expect_ok(chi_rollback_get_confirmed(peer, 21, &confirmed, NULL));
    assert_int_equal(chi_rollback_get_confirmed(peer, 20, &confirmed, NULL), CHI_ERROR_LIMIT);
    assert_int_equal(chi_rollback_get_confirmed(peer, 24, &confirmed, NULL), CHI_ERROR_ARGUMENT);
    def.self_test = 5;
    assert_null(chi_rollback_create(&def, NULL, place->error));
    expect_refusal(place->error, CHI_ERROR_ARGUMENT, "self-test");
}

YARD_TEST(a_rewind_that_is_refused_is_a_desync) {
    expect_ok(yard_start(place));
    place->race->state.racers[0].next_shot = 1; /* no snapshot of a car without a launcher may have this */
    chi_rollback_def def = chi_default_rollback_def();
    def.race = place->race;
    place->peer = chi_rollback_create(&def, NULL, NULL);
    assert_true(chi_rollback_advance(place->peer, NULL));
    expect_ok(chi_rollback_add_input(place->peer, 0, 0, &FULL_THROTTLE, NULL));
    chi_rollback_correct(place->peer);
    chi_desync desync = chi_rollback_get_info(place->peer).desync;
    assert_true(desync.found && desync.frame == 0);
}

RUN_TESTS(cmocka_unit_test(two_peers_agree_over_a_bad_link),
          cmocka_unit_test(a_planted_bit_is_reported_by_frame_body_and_field),
          cmocka_unit_test(the_self_test_finds_state_that_is_not_rolled_back),
          cmocka_unit_test(the_window_and_the_history_have_ends),
          cmocka_unit_test(a_rewind_that_is_refused_is_a_desync))
