/* What the clean-up is for: a car does not feel where a road was put together. */
#include "chicane/race.h"
#include "support/dice.h"
#include "support/maquette.h"

enum { SLABS = 24, SETTLING_FRAMES = 20, RUN_UP_FRAMES = 62, FRAMES = 125 };

#define SLAB_LENGTH 0.5 /* m */

typedef struct ride {
    double bounce; /* m/s: the most vertical speed */
    double drift;  /* m, sideways */
    /* m, after the run-up. A closed step leaves the road a little twisted, and a rigid car that stands on three wheels
     * gains speed more slowly. */
    double distance;
} ride;

static ride drive(maquette *road) {
    road->tags = "{'Line':{'role':'route','points':[[0,0,-1],[0,0,-40],[9,0,-40],[9,0,9],[0,0,9]]}}";
    chi_race_def def = chi_default_race_def();
    def.track = maquette_bake(road);
    def.top_speed = 5;
    assert_int_equal(def.track->info.group_count, 1);
    chi_race *race = chi_race_create(&def, NULL, NULL, NULL);
    require(race);
    ride result = {0};
    double start = 0;
    double run_up = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        chi_race_step(race, &(chi_input){.throttle = 255});
        chi_car_state car;
        chi_body_state chassis;
        expect_ok(chi_race_get_car(race, 0, &car, NULL));
        expect_ok(chi_world_get_body(chi_race_world(race), car.chassis, &chassis, NULL));
        start = frame ? start : chassis.position.x;
        result.bounce = frame < SETTLING_FRAMES ? 0 : most(result.bounce, fabs(chassis.velocity.y));
        run_up = frame <= RUN_UP_FRAMES ? chassis.position.z : run_up;
        result.distance = run_up - chassis.position.z;
        result.drift = fabs(chassis.position.x - start);
    }
    chi_race_destroy(race);
    maquette_release(road);
    return result;
}

/* Closed slabs of two widths, or sheets whose edges are divided unlike, each up to `error` out of place. */
static ride drive_over_pieces(bool solid, double error) {
    dice random = {11};
    maquette road = {0};
    for (int i = 0; i < SLABS; i++) {
        double half = i % 3 ? 0.5 : 0.4;
        vec3 low = {-half, roll(&random, -error, error), roll(&random, -error, error) - SLAB_LENGTH * (i + 1)};
        if (solid) {
            maquette_box(&road, sub(low, (vec3){0, 0.02, 0}), add(low, (vec3){2 * half, 0, SLAB_LENGTH}));
        } else {
            maquette_sheet(&road, low, (vec3){0, 0, SLAB_LENGTH}, (vec3){2 * half, 0, 0}, 2,
                           1 + roll_below(&random, 9));
        }
        maquette_node(&road, "'name':'Piece'");
    }
    return drive(&road);
}

TEST(seams_are_not_felt) {
    maquette whole = {0};
    maquette_floor(&whole, (vec3){-0.5, 0, -SLABS * SLAB_LENGTH}, (vec3){0.5, 0, 0});
    maquette_node(&whole, "'name':'Whole'");
    ride smooth = drive(&whole);
    expect_at_least(smooth.distance, 4);
    for (int variant = 0; variant < 4; variant++) {
        double error = variant < 2 ? 0 : 8e-5;
        ride pieced = drive_over_pieces(variant % 2, error);
        expect_near(pieced.distance, smooth.distance, 0.02);
        expect_at_most(pieced.drift, 0.02);
        /* A closed step is a slope of up to 0.16 mm in 5 cm. Hitting it open would throw a wheel up at 0.8 m/s. */
        expect_at_most(pieced.bounce, error > 0 ? 0.016 : 0.001);
    }
}

RUN_TESTS(cmocka_unit_test(seams_are_not_felt))
