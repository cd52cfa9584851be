/* Conformance of fatigue, breaking and debris. */
#include "determinism/vectors/yard.h"

#include "chicane/query.h"

#define PROP "'role':'decoration','destructible':true"

static void break_now(yard *place, uint32_t entity) {
    chi_strain_entity(race_scenery(place->race), entity, HUGE_VALUE);
}

/* A ball of 0.1 kg meets the prop's near face, z = -0.95, within three frames. */
static void strike(yard *place, double speed) {
    yard_throw(place, (vec3){0, 0.05, -0.93 + speed * 0.02}, (vec3){0, 0, -speed});
    yard_drive(place, COAST, 3);
}

static chi_status start_weightless(yard *place, chi_material material) {
    yard_use_block(place, BALL(0.02), 0.1, material);
    place->def.settings.gravity = ZERO;
    return yard_start(place);
}

YARD_VECTOR(fatigue) {
    yard_box(place, (vec3){0, 0.05, -1}, splat(0.1), PROP ",'toughness':0.5");
    CHI_TRY(start_weightless(place, (chi_material){0}));
    strike(place, 0.09);
    EXPECT(yard_entity(place, 0).fatigue == 0 && yard_chassis(place).velocity.z > -0.01);
    strike(place, 1);
    EXPECT_NEAR(yard_entity(place, 0).fatigue, 0.5 * 0.1 * 1 / 0.5, 1e-4);
    strike(place, 2);
    EXPECT_NEAR(yard_entity(place, 0).fatigue, 0.5 * 0.1 * (1 + 4) / 0.5, 1e-4);
    CHI_TRY(yard_note(place, "half"));
    strike(place, 2.5);
    EXPECT(yard_entity(place, 0).broken && yard_entity(place, 0).fatigue == 1);
    return yard_note(place, "broken");
}

static bool blocks_ray(const yard *place) {
    chi_hit hit = {0};
    chi_world_cast_ray(place->world, (vec3){0, 0.05, -0.5}, (vec3){0, 0, -1}, CATEGORY_TRACK, &hit, NULL);
    return hit.collider.index != CHI_NONE;
}

YARD_VECTOR(breaking) {
    yard_magnet(place, 1, 0.5);
    yard_box(place, (vec3){0, 0.05, -1}, splat(0.1),
             PROP ",'toughness':0.01,'speed':1,'curve':'sine','axis':[1,0,0],'travel':0.01,'period':1");
    CHI_TRY(start_weightless(place, (chi_material){.friction = 0.5, .susceptibility = 1}));
    yard_throw(place, (vec3){0, 0.05, -0.8}, (vec3){0, 0, -1});
    yard_drive(place, COAST, 1);
    EXPECT(yard_chassis(place).velocity.z < -1 && blocks_ray(place));
    for (int frame = 0; frame < 30 && !yard_entity(place, 0).broken; frame++) {
        yard_drive(place, COAST, 1);
    }
    chi_entity_state broken = yard_entity(place, 0);
    EXPECT(broken.broken && broken.break_frame == chi_world_frame(place->world));
    EXPECT(place->output.event_count == 1 && place->output.events[0].type == CHI_RACE_EVENT_BREAK);
    EXPECT(place->output.events[0].index == 0 && place->output.events[0].car == 0);
    EXPECT(!race_body(place->race, broken.body).enabled && !blocks_ray(place));
    CHI_TRY(yard_note(place, "at-the-break"));

    /* Neither its shape, its belt nor its magnet acts on what now passes through its place. */
    vec3 velocity = {0, 0, -0.5};
    yard_throw(place, (vec3){0, 0.05, -0.92}, velocity);
    yard_drive(place, COAST, 20);
    EXPECT_SAME(yard_chassis(place).velocity, velocity, 1e-12);
    EXPECT_SAME(yard_entity(place, 0).pose.position, broken.pose.position, 0);
    return yard_note(place, "later");
}

YARD_VECTOR(fragments) {
    yard_box(place, (vec3){2, 1, 0}, (vec3){0.3, 0.1, 0.2},
             PROP ",'toughness':1,'fragments':7,'mass':0.7,"
                  "'curve':'continuous','axis':[0,1,0],'turn':1,'travel':0.2,'period':2");
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    CHI_TRY(start_weightless(place, (chi_material){0}));
    yard_drive(place, COAST, 7);
    chi_body_state whole = race_body(place->race, yard_entity(place, 0).body);
    EXPECT(whole.velocity.y > 0.5 && whole.spin.y > 3 &&
           !race_body(place->race, yard_fragment(place, 0, 0).body).enabled);
    break_now(place, 0);

    const track_entity *entity = &place->track->entities[0];
    double mass = 0;
    vec3 momentum = ZERO;
    for (uint32_t i = 0; i < entity->fragment_count; i++) {
        chi_fragment_state fragment = yard_fragment(place, 0, i);
        chi_body_state body = race_body(place->race, fragment.body);
        mass += entity->fragments[i].mass.mass;
        momentum = add_scaled(momentum, body.velocity, entity->fragments[i].mass.mass);
        EXPECT(fragment.active && body.enabled);
        EXPECT_SAME(fragment.pose.position, whole.position, 1e-9);
        EXPECT_SAME(body.spin, whole.spin, 1e-6);
        EXPECT_SAME(body.velocity, add(whole.velocity, cross(whole.spin, sub(body.position, whole.position))), 1e-6);
    }
    EXPECT(entity->fragment_count == 7 && mass == entity->mass.mass && mass == 0.7);
    EXPECT_SAME(momentum, mul(whole.velocity, mass), 1e-6);
    yard_drive(place, COAST, 10);
    return yard_note(place, "snapshot");
}

static bool is_active(const yard *place, uint32_t entity, uint32_t index) {
    chi_fragment_state fragment = yard_fragment(place, entity, index);
    return fragment.active && race_body(place->race, fragment.body).enabled;
}

/* Entities 7 and 3 break first, and then the rest of the first eight, which makes 63 fragments; the last adds 2. */
YARD_VECTOR(debris_queue) {
    static const uint32_t counts[] = {7, 8, 8, 8, 8, 8, 8, 8, 2};
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) {
        yard_box(place, (vec3){2.0 + i, 1, 0}, splat(0.1), PROP ",'toughness':1,'fragments':%u", counts[i]);
    }
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    CHI_TRY(start_weightless(place, (chi_material){0}));
    break_now(place, 7);
    break_now(place, 3);
    yard_drive(place, COAST, 1);
    for (uint32_t i = 0; i < 8; i++) {
        break_now(place, i);
    }
    yard_drive(place, COAST, 1);
    EXPECT(chi_race_get_info(place->race).active_fragments == 63 && is_active(place, 3, 0));
    break_now(place, 8);
    yard_drive(place, COAST, 1);
    EXPECT(chi_race_get_info(place->race).active_fragments == 64);
    EXPECT(!race_body(place->race, yard_fragment(place, 3, 0).body).enabled && yard_fragment(place, 3, 0).opacity == 1);
    EXPECT(is_active(place, 3, 1) && is_active(place, 7, 0) && is_active(place, 0, 0) && is_active(place, 8, 1));
    CHI_TRY(yard_note(place, "full"));

    yard_drive(place, COAST, FRAGMENT_FADE_FRAMES / 2);
    EXPECT_NEAR(yard_fragment(place, 3, 0).opacity, 0.5, 1e-12);
    yard_drive(place, COAST, 299 - (uint32_t)chi_world_frame(place->world));
    EXPECT(is_active(place, 7, 7));
    yard_drive(place, COAST, 1);
    EXPECT(!is_active(place, 7, 7) && is_active(place, 0, 0));
    yard_drive(place, COAST, 2 + FRAGMENT_FADE_FRAMES);
    EXPECT(chi_race_get_info(place->race).active_fragments == 0 && yard_fragment(place, 8, 1).opacity == 0);
    return yard_note(place, "empty");
}

static chi_status restore_both_ways(yard *place, chi_debris_mode mode, const char *name) {
    yard_snapshot *before = &place->saved[0];
    yard_snapshot *after = &place->saved[1];
    place->def.settings.debris_mode = mode;
    CHI_TRY(yard_start(place));
    yard_drive(place, FULL_THROTTLE, 15);
    CHI_TRY(yard_save(place, before));
    EXPECT(yard_drive(place, FULL_THROTTLE, 25) == 1 << CHI_RACE_EVENT_BREAK);
    CHI_TRY(yard_save(place, after));
    yard_drive(place, FULL_THROTTLE, 10);
    uint64_t end = chi_race_hash(place->race);

    CHI_TRY(chi_race_restore(place->race, before->bytes, before->size, place->error));
    EXPECT(chi_race_hash(place->race) == before->hash && !yard_entity(place, 0).broken && !is_active(place, 0, 0));
    EXPECT(yard_drive(place, FULL_THROTTLE, 35) == 1 << CHI_RACE_EVENT_BREAK && chi_race_hash(place->race) == end);

    CHI_TRY(yard_start(place));
    CHI_TRY(chi_race_restore(place->race, after->bytes, after->size, place->error));
    EXPECT(yard_entity(place, 0).broken && is_active(place, 0, 0) == (mode == CHI_DEBRIS_PHYSICAL));
    EXPECT(yard_drive(place, FULL_THROTTLE, 10) == 0 && chi_race_hash(place->race) == end);
    return yard_note(place, name);
}

YARD_VECTOR(restore_across_break) {
    yard_box(place, (vec3){0, 0.025, -0.5}, splat(0.05), PROP ",'toughness':0.01,'fragments':4,'mass':0.02");
    CHI_TRY(restore_both_ways(place, CHI_DEBRIS_VISUAL, "visual"));
    return restore_both_ways(place, CHI_DEBRIS_PHYSICAL, "physical");
}

typedef struct witness {
    uint64_t frame;
    chi_race_event event;
    chi_event impact;
} witness;

static void watch_for_break(void *context, uint64_t frame, const chi_race_output *output) {
    witness *seen = context;
    if (output->event_count && output->events[0].type == CHI_RACE_EVENT_BREAK) {
        *seen = (witness){frame, output->events[0], output->physics.events[0]};
    }
}

/* bevy_ggrs#81. A shot at frame 95 breaks a prop at frame 100, and one peer hears of the shot only at frame 105. */
YARD_VECTOR(mispredicted_break) {
    yard_box(place, (vec3){0, 0.05, -1}, (vec3){0.4, 0.1, 0.1}, PROP ",'toughness':0.01,'fragments':4");
    yard_use_block(place, BALL(0.02), 1, (chi_material){0});
    place->description.launcher = (car_launcher){1, {{0, 0.03, 0}, QUAT_IDENTITY}, 0.003, 0.001, 12.5, 1, {""}};
    place->def.settings.gravity = ZERO;
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    CHI_TRY(yard_start(place));
    place->other = chi_race_create_sibling(place->race, 0, NULL, NULL, place->error);
    witness shooter = {0};
    witness latecomer = {0};
    chi_rollback_def def = {.race = place->other, .after_step = watch_for_break, .context = &latecomer, .window = 16};
    place->peer = chi_rollback_create(&def, NULL, place->error);
    EXPECT(place->peer != NULL);

    chi_input inputs[105] = {[95] = {.fire = CHI_FIRE_LAUNCHER}};
    for (uint32_t frame = 0; frame < 105; frame++) {
        yard_drive(place, inputs[frame], 1);
        watch_for_break(&shooter, frame + 1, &place->output);
        CHI_TRY(frame < 95 ? chi_rollback_add_input(place->peer, 0, frame, &inputs[frame], place->error) : CHI_OK);
        EXPECT(chi_rollback_advance(place->peer, NULL));
    }
    EXPECT_NEAR((double)shooter.frame, 100, 0);
    EXPECT(latecomer.frame == 0);
    for (uint32_t frame = 95; frame < 105; frame++) {
        CHI_TRY(chi_rollback_add_input(place->peer, 0, frame, &inputs[frame], place->error));
    }
    chi_rollback_correct(place->peer);

    chi_rollback_info status = chi_rollback_get_info(place->peer);
    EXPECT(status.rollbacks == 1 && status.resimulated_frames == 10 && status.confirmed_frame == 105);
    EXPECT(latecomer.frame == 100 && latecomer.event.index == shooter.event.index && latecomer.event.car == 0);
    EXPECT(latecomer.impact.body.index == shooter.impact.body.index &&
           latecomer.impact.energy == shooter.impact.energy);
    EXPECT_SAME(latecomer.event.point, shooter.event.point, 0);
    chi_fragment_state fragment;
    CHI_TRY(chi_race_get_fragment(place->other, 0, 3, &fragment, place->error));
    EXPECT(fragment.active && fragment.body.index == yard_fragment(place, 0, 3).body.index);
    EXPECT(chi_race_hash(place->other) == chi_race_hash(place->race));
    return yard_note(place, "snapshot");
}
