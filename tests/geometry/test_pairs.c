/* Gaps, patches and sweeps for every pair of shapes, against certificates and searches. */
#include "base/trigonometry.h"
#include "geometry/patch.h"
#include "geometry/sweep.h"
#include "support/expect.h"
#include "support/shapes.h"

enum { ROUNDS = 40 };

typedef struct pair {
    convex shapes[2];
    chi_pose poses[2];
    transform places[2];
} pair;

static solid side(const pair *both, int which) { return (solid){&both->shapes[which], &both->places[which]}; }

static double reach_of(solid a, vec3 direction) {
    return dot(a.at->origin, direction) + reach_along(a.shape, mat3_unapply(&a.at->axes, direction));
}

static double clearance(const pair *both, vec3 axis) {
    return -reach_of(side(both, 0), neg(axis)) - reach_of(side(both, 1), axis);
}

static double height_of(solid a, vec3 point) { return height_over(a.shape, transform_unapply(a.at, point)); }

/* The true separation is the best clearance along any axis. This searches ever nearer the best so far. */
static double searched_separation(const pair *both, dice *random, vec3 *axis) {
    double best = -HUGE_VALUE;
    *axis = ZERO;
    for (int i = 0; i < 1500; i++) {
        vec3 tried = unit(add_scaled(*axis, roll_direction(random), i < 500 ? 100 : roll_scale(random, 1e-5, 0.3)));
        if (clearance(both, tried) > best) {
            best = clearance(both, tried);
            *axis = tried;
        }
    }
    return best;
}

static void shift(pair *both, vec3 offset) {
    both->poses[0].position = add(both->poses[0].position, offset);
    both->places[0] = transform_from_pose(both->poses[0]);
}

/* Half of the pairs have parallel axes, or nearly so: that is where searches stall. */
static pair roll_pair(dice *random, unsigned kinds, arena *memory) {
    pair both;
    quat common = roll_rotation(random);
    uint32_t alignment = roll_below(random, 4);
    for (int i = 0; i < 2; i++) {
        both.shapes[i] =
            roll_convex(random, (chi_shape_type)(i ? kinds / CHI_SHAPE_MESH : kinds % CHI_SHAPE_MESH), memory);
        quat square_turn = chi_quat_about((vec3){1, 0, 0}, roll_below(random, 2) * PI / 2);
        quat wobble = chi_quat_from_turn(roll_vector(random, alignment ? 1e-3 : 0));
        both.poses[i].rotation =
            alignment < 2 ? quat_mul(quat_mul(common, square_turn), wobble) : roll_rotation(random);
        both.poses[i].position = add(splat(3), roll_vector(random, 0.7 * both.shapes[i].circumradius));
        both.places[i] = transform_from_pose(both.poses[i]);
    }
    return both;
}

/* Moves the pair to about this separation. */
static vec3 set_apart(pair *both, dice *random, double separation) {
    vec3 axis;
    double found = searched_separation(both, random, &axis);
    shift(both, mul(axis, separation - found));
    return axis;
}

/* The first is any convex shape, and the second may also be a triangle. */
static void for_every_pair(uint64_t seed, void (*check)(pair *both, dice *random)) {
    dice random = {seed};
    for (unsigned kinds = 0; kinds < CHI_SHAPE_MESH * SHAPE_TYPE_COUNT; kinds++) {
        arena memory = chi_arena(NULL);
        for (int round = 0; round < ROUNDS; round++) {
            pair both = roll_pair(&random, kinds, &memory);
            check(&both, &random);
        }
        chi_arena_release(&memory);
    }
}

/* A capsule's outline is its segment moved along the normal, whose far end may lie under its skin. */
static void expect_on(solid a, vec3 point, double tolerance) {
    double hidden = a.shape->type == CHI_SHAPE_CAPSULE ? a.shape->radius : 0;
    expect_between(height_of(a, point), -hidden - tolerance, tolerance);
}

static void expect_on_both(const pair *both, const gap *point, double tolerance) {
    expect_near(norm(point->normal), 1, 1e-9);
    expect_on(side(both, 0), point->point, tolerance);
    expect_on(side(both, 1), add_scaled(point->point, point->normal, -point->separation), tolerance);
}

/* The axis bounds the distance from below and the two points bound it from above, so nothing is searched. */
static void check_apart(pair *both, dice *random) {
    set_apart(both, random, roll_scale(random, 1e-6, 0.1));
    gap found = chi_distance(side(both, 0), side(both, 1), roll_direction(random), HUGE_VALUE);
    expect_near(found.separation, clearance(both, found.normal), 1e-9);
    expect_on_both(both, &found, 2e-5);
    vec3 axis;
    expect_at_least(found.separation, searched_separation(both, random, &axis) - 2 * GAP_PRECISION);
}

TEST(gaps_between_solids_are_the_distance) { for_every_pair(1, check_apart); }

static void check_overlapping(pair *both, dice *random) {
    set_apart(both, random, -roll_scale(random, 1e-6, 0.02));
    gap found = chi_distance(side(both, 0), side(both, 1), roll_direction(random), HUGE_VALUE);
    vec3 axis;
    double searched = searched_separation(both, random, &axis);
    expect_near(found.separation, clearance(both, found.normal), 1e-9);
    expect_at_least(found.separation, least(searched - 0.02 * fabs(searched) - 1e-6, -SHALLOW_OVERLAP));
}

TEST(gaps_in_overlap_are_the_shortest_way_out) { for_every_pair(2, check_overlapping); }

static void check_patch(pair *both, dice *random) {
    const double reach = 0.002;
    vec3 hint = set_apart(both, random, roll(random, -0.0002, 0.001));
    gap nearest = chi_distance(side(both, 0), side(both, 1), hint, HUGE_VALUE);
    patch found;
    chi_patch_between(side(both, 0), side(both, 1), &nearest, reach, &found);
    assert_in_range(found.count, 1, PATCH_POINTS);
    expect_near(found.points[0].separation, nearest.separation, 5e-5);
    for (uint32_t i = 0; i < found.count; i++) {
        expect_between(found.points[i].separation, found.points[0].separation, most(reach, nearest.separation));
        expect_on_both(both, &found.points[i], 1e-4);
    }
}

TEST(patches_lie_on_both_solids) { for_every_pair(3, check_patch); }

typedef struct flight {
    chi_pose start;
    vec3 velocity, spin;
} flight;

static transform fly(const void *context, double time) {
    const flight *way = context;
    return transform_from_pose((chi_pose){add_scaled(way->start.position, way->velocity, time),
                                          quat_mul(chi_quat_from_turn(mul(way->spin, time)), way->start.rotation)});
}

static double separation_in_flight(const pair *both, const flight ways[2], double time) {
    transform a = fly(&ways[0], time);
    transform b = fly(&ways[1], time);
    return chi_distance((solid){&both->shapes[0], &a}, (solid){&both->shapes[1], &b}, (vec3){0, 1, 0}, HUGE_VALUE)
        .separation;
}

static void check_sweep(pair *both, dice *random) {
    enum { SAMPLES = 100 };
    vec3 axis = set_apart(both, random, roll_scale(random, 1e-4, 0.05));
    sweep moving = {.duration = 1, .tolerance = 1e-5};
    flight ways[2];
    transform ends[2];
    for (int i = 0; i < 2; i++) {
        vec3 heading = add_scaled(roll_direction(random), axis, i ? 0.7 : -0.7);
        ways[i] = (flight){both->poses[i], mul(heading, roll_scale(random, 0.001, 0.5)), ZERO};
        ways[i].spin = roll_vector(random, roll_below(random, 2) * 0.25);
        ends[i] = fly(&ways[i], 1);
        *(i ? &moving.b : &moving.a) = (mover){&both->shapes[i], &both->places[i], &ends[i], fly, &ways[i]};
        moving.max_acceleration += norm_squared(ways[i].spin) * both->shapes[i].circumradius;
    }
    sweep_hit hit = {.time = 1};
    if (chi_sweep(&moving, 0, 1, roll_direction(random), &hit)) {
        expect_near(separation_in_flight(both, ways, hit.time), 0, 1.1 * moving.tolerance);
    }
    for (int i = 1; i <= SAMPLES; i++) {
        expect_at_least(separation_in_flight(both, ways, hit.time * i / SAMPLES), -1.1 * moving.tolerance);
    }
}

TEST(sweeps_stop_at_the_first_touch) { for_every_pair(4, check_sweep); }

/* The edge of a bar rolls over that of a sheet. It starts deeper than the level, and draws slowly away. */
TEST(crossed_edges_that_turn_and_part_do_not_hit) {
    vec3 corners[3] = {{0, 0, -1}, {0, 0, 1}, {0, -1, 0}};
    convex sheet = triangle_shape(corners);
    convex bar = {.type = CHI_SHAPE_BOX, .half = {0.044, 0.001, 0.001}, .circumradius = 0.0441};
    flight way = {{{0, 0.001 * sqrt(2) - 0.0003, 0}, chi_quat_about((vec3){1, 0, 0}, PI / 4)}, {0, 0.02, 0}, {0, 0, 9}};
    const transform start = fly(&way, 0);
    const transform end = fly(&way, 0.008);
    sweep moving = {.a = {&bar, &start, &end, fly, &way},
                    .b = {&sheet, &TRANSFORM_IDENTITY, &TRANSFORM_IDENTITY, NULL, NULL},
                    .duration = 0.008,
                    .max_acceleration = 81 * bar.circumradius,
                    .tolerance = 1e-5};
    sweep_hit hit;
    assert_false(chi_sweep(&moving, -0.00025, moving.duration, (vec3){0, 1, 0}, &hit));
}

RUN_TESTS(cmocka_unit_test(crossed_edges_that_turn_and_part_do_not_hit),
          cmocka_unit_test(gaps_between_solids_are_the_distance),
          cmocka_unit_test(gaps_in_overlap_are_the_shortest_way_out), cmocka_unit_test(patches_lie_on_both_solids),
          cmocka_unit_test(sweeps_stop_at_the_first_touch))
