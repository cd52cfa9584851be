/* Random calls to a yard in which most things sleep. */
#include "support/dice.h"
#include "support/rig.h"

#include "chicane/snapshot.h"

enum { PILES = 12, PILE_HEIGHT = 3, FIRST_PIECE = 1 + PILES, BODIES = FIRST_PIECE + PILES * PILE_HEIGHT };

#define HALF 0.02

static vec3 pile_at(uint32_t pile, double height) {
    return VEC(0.11 * (pile % 4), height, 0.11 * (uint32_t)(pile / 4));
}

/* Each body has one collider, which has its number. Each pile stands on a kinematic plinth. */
static rig open_yard(dice *random) {
    rig scene = rig_open(chi_default_settings());
    rig_add_floor(&scene, chi_default_collider_def().material);
    for (uint32_t pile = 0; pile < PILES; pile++) {
        rig_add(&scene, body_at(CHI_BODY_KINEMATIC, pile_at(pile, HALF)), block(VEC(0.04, HALF, 0.04), 0));
    }
    for (uint32_t i = 0; i < PILES * PILE_HEIGHT; i++) {
        uint32_t level = i / PILES;
        double mass = roll_scale(random, 0.01, 0.1);
        chi_collider_def piece = roll_below(random, 2) ? block(splat(HALF), mass) : drum(HALF, HALF, mass);
        piece = level == PILE_HEIGHT - 1 && roll_below(random, 2) ? ball(HALF, mass) : piece;
        piece.material.rolling_resistance = 1e-3;
        rig_add(&scene, thrown(pile_at(i % PILES, HALF * (3 + 2 * level)), ZERO), piece);
    }
    rig_start(&scene);
    return scene;
}

static void meddle(chi_world *world, dice random) {
    chi_body_id any = {1 + roll_below(&random, BODIES - 1)};
    chi_body_id piece = {FIRST_PIECE + roll_below(&random, BODIES - FIRST_PIECE)};
    chi_body_state state;
    expect_ok(chi_world_get_body(world, any, &state, NULL));
    vec3 push = roll_vector(&random, 1);
    switch (roll_below(&random, 4)) {
    case 0:
        expect_ok(chi_world_set_enabled(world, any, !state.enabled, NULL));
        break;
    case 1:
        expect_ok(
            chi_world_teleport(world, piece, (chi_pose){add(pile_at(5, 0.4), mul(push, 0.1)), QUAT_IDENTITY}, NULL));
        break;
    case 2:
        expect_ok(chi_world_set_velocity(world, piece, push, push, NULL));
        break;
    default:
        expect_ok(chi_world_apply_force(world, piece, push, ZERO, NULL));
    }
}

/* Returns how many sleep. */
static uint32_t expect_sleepers_held_by_what_is_still(const rig *scene) {
    chi_contact contacts[8 * BODIES];
    bool held[BODIES] = {false};
    uint32_t count = chi_world_get_contacts(scene->world, contacts, COUNT_OF(contacts));
    for (const chi_contact *contact = contacts; contact < contacts + count; contact++) {
        chi_body_state own = rig_body(scene, (chi_body_id){contact->collider.index});
        chi_body_state other = rig_body(scene, (chi_body_id){contact->other_collider.index});
        require(other.enabled && (contact->other_collider.index < FIRST_PIECE || own.asleep == other.asleep));
        held[contact->collider.index] = held[contact->other_collider.index] = true;
    }
    uint32_t asleep = 0;
    for (chi_body_id body = {FIRST_PIECE}; body.index < BODIES; body.index++) {
        require(held[body.index] || !rig_body(scene, body).asleep);
        asleep += rig_body(scene, body).asleep;
    }
    return asleep;
}

/* One world runs on, and the other is restored for every frame from a state that it has already left. */
TEST(nothing_sleeps_in_the_air_and_a_restore_changes_nothing) {
    enum { FRAMES = 500 };
    static uint8_t bytes[65536];
    for (uint64_t seed = 1; seed <= 3; seed++) {
        dice random = {seed};
        rig scene = open_yard(&random);
        chi_world *copy = chi_world_create(scene.model, NULL, NULL, NULL);
        uint32_t asleep = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            size_t size = 0;
            expect_ok(chi_world_save(scene.world, bytes, sizeof bytes, &size, NULL));
            chi_world_step(copy);
            expect_ok(chi_world_restore(copy, bytes, size, NULL));
            if (roll_below(&random, 25) == 0) {
                dice call = {roll_bits(&random)};
                meddle(scene.world, call);
                meddle(copy, call);
            }
            require(chi_world_step(scene.world).event_count == chi_world_step(copy).event_count);
            require(chi_world_hash(copy) == chi_world_hash(scene.world));
            asleep += expect_sleepers_held_by_what_is_still(&scene);
        }
        expect_at_least(asleep, 0.3 * FRAMES * PILES * PILE_HEIGHT);
        chi_world_destroy(copy);
        rig_close(&scene);
    }
}

RUN_TESTS(cmocka_unit_test(nothing_sleeps_in_the_air_and_a_restore_changes_nothing))
