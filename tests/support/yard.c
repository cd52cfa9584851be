#include "support/yard.h"

static void add_gate(yard *place) {
    chi_body_def gate = body_at(CHI_BODY_KINEMATIC, VEC(1, 0.2, 0));
    gate.motion = (chi_motion){CHI_CURVE_SINE, X_AXIS, .travel = 0.1, .period = 1};
    place->gate = rig_add(&place->scene, gate, ball(0.01, 0));
    place->flap = rig_add(&place->scene, thrown(VEC(1, 0.1, 0), ZERO), block(VEC(0.002, 0.05, 0.02), 0.01));
    chi_hinge_def hinge = hinge_between(place->gate, place->flap, gate.position, Z_AXIS);
    hinge.limited = true;
    hinge.upper = 0.2;
    rig_join(&place->scene, hinge);
}

yard yard_open(chi_settings settings) {
    yard place = {.scene = rig_open(settings)};
    rig *scene = &place.scene;
    rig_add_terrain(scene, (terrain){{-2, 0, -2}, 0.25, 16, 16, 2, .group = 1, .friction = 0.5});
    chi_collider_def zone = block(VEC(0.03, 0.1, 1), 0);
    zone.sensor = true;
    rig_add(scene, body_at(CHI_BODY_FIXED, VEC(0.15, 0, 0)), zone);
    chi_body_def pusher = body_at(CHI_BODY_KINEMATIC, VEC(-0.03, 0.03, 0.04));
    pusher.velocity.x = 0.2;
    place.pusher = rig_add(scene, pusher, block(VEC(0.01, 0.029, 0.1), 0));
    for (int i = 0; i < YARD_CRATES; i++) {
        int row = i / 4;
        vec3 at = {0.025 * row, 0.01, 0.025 * (i % 4) + 0.003 * row};
        place.crates[i] = rig_add(scene, thrown(at, ZERO), block(splat(0.01), 0.02));
    }
    place.car = rig_add_car(scene, (car_setup){.at = {0.1, 0, 0.6}, .speed = 1});
    add_gate(&place);
    chi_body_def waiting = thrown(VEC(0.1, 0.3, -1), VEC(0, -5, 20));
    waiting.enabled = false;
    place.ball = rig_add(scene, waiting, ball(0.005, 0.005));
    rig_start(scene);
    return place;
}

static void act(const yard *place, chi_world *world) {
    uint64_t frame = chi_world_frame(world);
    if (frame % 5 == 0) {
        expect_ok(chi_world_apply_force(world, place->crates[0], VEC(0, 0.1, 0), VEC(0, 0.001, 0), NULL));
    }
    if (frame % 20 == 0) {
        expect_ok(chi_world_set_enabled(world, place->ball, frame % 40 != 0, NULL));
    }
    if (frame == 30) {
        expect_ok(chi_world_set_motor(world, place->car.axles[0], (chi_motor){CHI_MOTOR_OFF, 0, 0}, NULL));
    }
}

void yard_run(const yard *place, chi_world *world, int frames) {
    for (int i = 0; i < frames; i++) {
        chi_world_step(world);
        act(place, world);
    }
}
