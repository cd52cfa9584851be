/* Conformance of what a track's entities do while they are whole. */
#include "determinism/vectors/yard.h"

#include "base/trigonometry.h"
#include "world/world.h"

#define GRAVITY 9.81

static chi_status drive_at_wall(yard *place, const char *role, vec3 *end) {
    yard_clear(place);
    if (role) {
        yard_box(place, (vec3){0, 0.1, -0.5}, (vec3){1, 0.2, 0.02}, "'role':'%s'", role);
    }
    CHI_TRY(yard_start(place));
    yard_drive(place, FULL_THROTTLE, 50);
    *end = yard_chassis(place).position;
    return CHI_OK;
}

YARD_VECTOR(visual_only) {
    vec3 stopped = ZERO;
    vec3 unhindered = ZERO;
    vec3 through = ZERO;
    CHI_TRY(drive_at_wall(place, "decoration", &stopped));
    CHI_TRY(drive_at_wall(place, NULL, &unhindered));
    CHI_TRY(drive_at_wall(place, "visual", &through));
    EXPECT(stopped.z > -0.49 && through.z < -1);
    EXPECT_SAME(through, unhindered, 0);
    return yard_note(place, "snapshot");
}

/* Frame 1,000,000 is 16,666 2/3 s: with a period of 4 s and a phase of 0.25, 11/12 of the way through a cycle. */
YARD_VECTOR(platform) {
    static const struct {
        const char *curve;
        double share;
    } platforms[] = {{"sine", -0.5}, {"linear", -1.0 / 3}, {"step", -23.0 / 27}, {"continuous", -0.5}};
    for (uint32_t i = 0; i < COUNT_OF(platforms); i++) {
        yard_box(place, (vec3){2.0 + i, 1, 0}, splat(0.25),
                 "'role':'kinematic','curve':'%s','axis':[0,1,0],'travel':0.5,'turn':90,'period':4,'phase':0.25",
                 platforms[i].curve);
    }
    CHI_TRY(yard_start(place));
    /* An emulated processor cannot afford the steps. test_rules.c takes them all, and shows that it makes no odds. */
    place->world->state.frame = 1000000 - 10;
    yard_drive(place, COAST, 10);
    for (uint32_t i = 0; i < COUNT_OF(platforms); i++) {
        chi_entity_state entity = yard_entity(place, i);
        chi_body_state body = race_body(place->race, entity.body);
        sine_cosine turn = chi_sine_cosine(i == 3 ? 2 * PI * 11 / 12 : PI / 2 * platforms[i].share);
        EXPECT_SAME(body.position, ((vec3){2.0 + i, 1 + 0.5 * platforms[i].share, 0}), 1e-10);
        EXPECT_SAME(rotate(body.rotation, (vec3){1, 0, 0}), ((vec3){turn.cosine, 0, -turn.sine}), 1e-10);
        EXPECT_SAME(entity.pose.position, body.position, 1e-10);
    }
    return yard_note(place, "snapshot");
}

/* A belt of 1 m/s whose top is 10 mm up, with a block set on it. */
static chi_status start_on_belt(yard *place, chi_shape shape, double friction) {
    yard_clear(place);
    yard_box(place, (vec3){0, 0.005, -1}, (vec3){0.5, 0.01, 4}, "'role':'conveyor','speed':1,'friction':%g", friction);
    yard_use_block(place, shape, 0.05, (chi_material){.friction = friction});
    place->description.colliders[0].pose.rotation = chi_quat_about((vec3){0, 0, 1}, PI / 2);
    CHI_TRY(yard_start(place));
    yard_throw(place, (vec3){0, 0.03, 0}, ZERO);
    return CHI_OK;
}

/* godot-rapier-physics#2. Friction 0.5 gives 0.5 g, so 1 m/s takes 0.204 s, which is between frames 12 and 13. */
YARD_VECTOR(conveyor) {
    CHI_TRY(start_on_belt(place, CUBE(0.04), 0.5));
    yard_drive(place, COAST, 12);
    EXPECT_NEAR(-yard_chassis(place).velocity.z, 0.5 * GRAVITY * 0.2, 0.005);
    yard_drive(place, COAST, 1);
    EXPECT_NEAR(-yard_chassis(place).velocity.z, 1, 0.002);
    CHI_TRY(yard_note(place, "cube"));

    CHI_TRY(start_on_belt(place, (chi_shape){.type = CHI_SHAPE_CYLINDER, .radius = 0.02, .half_height = 0.02}, 0.5));
    yard_drive(place, COAST, 30);
    EXPECT_NEAR(-yard_chassis(place).velocity.z, 1.0 / 3, 0.002);
    return yard_note(place, "wheel");
}

YARD_VECTOR(conveyor_without_grip) {
    CHI_TRY(start_on_belt(place, CUBE(0.04), 0));
    yard_drive(place, COAST, 30);
    EXPECT_NEAR(yard_chassis(place).velocity.z, 0, 1e-6);
    CHI_TRY(yard_note(place, "no-friction"));

    /* Half a millimetre up is within the prediction distance, but is no contact. */
    CHI_TRY(start_on_belt(place, CUBE(0.04), 0.5));
    place->def.settings.gravity = ZERO;
    CHI_TRY(yard_start(place));
    yard_throw(place, (vec3){0, 0.0305, 0}, ZERO);
    yard_drive(place, COAST, 30);
    EXPECT_SAME(yard_chassis(place).velocity, ZERO, 0);
    return yard_note(place, "no-contact");
}

/* On a steel ball of 100 kg, which in one frame moves too little to matter. */
static vec3 force_at(yard *place, vec3 position) {
    yard_throw(place, position, ZERO);
    yard_drive(place, COAST, 1);
    return mul(yard_chassis(place).velocity, 100 * CHI_FRAMES_PER_SECOND);
}

YARD_VECTOR(magnet) {
    static const double distances[] = {0.006, 0.01, 0.02, 0.04, 0.09, 0.11};
    /* It rests at x = -0.02 until 1.5 s, and at 0.02 from 2.5 s to 3.5 s. */
    yard_magnet(place, 2, 0.1);
    yard_box(place, (vec3){0, 0.01, -1}, splat(0.002),
             "'role':'kinematic','curve':'step','axis':[1,0,0],'travel':0.02,'period':4,'phase':0.5");
    yard_use_block(place, BALL(0.004), 100, (chi_material){.susceptibility = 0.5});
    place->def.settings.gravity = ZERO;
    CHI_TRY(yard_start(place));
    yard_drive(place, COAST, 40);
    for (int side = -1; side <= 1; side += 2) {
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            double pull = distances[i] > 0.1 ? 0 : 2 * 0.5 * square(0.01 / most(distances[i], 0.01));
            vec3 force = force_at(place, (vec3){0.02 * side, 0.01 + distances[i], -1});
            EXPECT_SAME(force, ((vec3){0, -pull, 0}), 0.001 * pull);
        }
        yard_drive(place, COAST, 120);
    }
    force_at(place, (vec3){0, 0.03, -1});
    return yard_note(place, "snapshot");
}
