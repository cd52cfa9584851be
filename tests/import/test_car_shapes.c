/* Wheels with known outlines, against the shapes that are fitted to them. */
#include "import/car/shapes.h"

#include "base/trigonometry.h"
#include "geometry/convex.h"
#include "support/dice.h"
#include "support/expect.h"
#include "support/shapes.h"

#define RADIUS 0.013
#define HALF_WIDTH 0.0045

enum { MOST_POINTS = 4096 };

typedef struct model {
    vec3 points[MOST_POINTS];
    uint32_t indices[MOST_POINTS];
    uint32_t count;
    arena memory;
    fitted_shapes fitted;
} model;

static model wheel;

static void add_triangle(vec3 a, vec3 b, vec3 c) {
    vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++, wheel.count++) {
        wheel.points[wheel.count] = corners[i];
        wheel.indices[wheel.count] = wheel.count;
    }
}

static vec3 polar(double radius, double angle, double y) {
    sine_cosine turn = chi_sine_cosine(angle);
    return (vec3){radius * turn.cosine, y, radius * turn.sine};
}

/* The rim of a prism along Y, between two corners. */
static void add_side(vec3 a, vec3 b, double half_width) {
    vec3 lift = {0, half_width, 0};
    add_triangle(sub(a, lift), sub(b, lift), add(b, lift));
    add_triangle(sub(a, lift), add(b, lift), add(a, lift));
}

/* Its corners lie at the two radii in turn. */
static void add_prism(int corners, double radius, double other_radius, double phase) {
    for (int i = 0; i < corners; i++) {
        vec3 a = polar(i % 2 ? other_radius : radius, phase + 2 * PI * i / corners, 0);
        vec3 b = polar(i % 2 ? radius : other_radius, phase + 2 * PI * (i + 1) / corners, 0);
        add_side(a, b, HALF_WIDTH);
        add_triangle((vec3){0, HALF_WIDTH, 0}, (vec3){a.x, HALF_WIDTH, a.z}, (vec3){b.x, HALF_WIDTH, b.z});
    }
}

/* A bar through the axle, 1 mm thick and 2 mm wide. */
static void add_spoke(double angle) {
    vec3 along = polar(RADIUS, angle, 0);
    vec3 across = polar(0.0005, angle + PI / 2, 0);
    vec3 corners[] = {add(along, across), sub(across, along), neg(add(along, across)), sub(along, across)};
    for (int i = 0; i < 4; i++) {
        add_side(corners[i], corners[(i + 1) % 4], 0.001);
    }
}

/* Fits what has been added, and starts a new model. */
static uint32_t fit(shape_fit how) {
    chi_arena_release(&wheel.memory);
    wheel.memory = chi_arena(NULL);
    gltf_triangles mesh = {wheel.points, wheel.indices, wheel.count, wheel.count / 3};
    expect_ok(chi_fit_shapes(&mesh, how, &wheel.memory, &wheel.fitted, NULL));
    wheel.count = 0;
    return wheel.fitted.count;
}

static bool covers(vec3 point) {
    bool covered = false;
    for (uint32_t i = 0; i < wheel.fitted.count; i++) {
        convex shape;
        vec3 centroid;
        expect_ok(chi_convex_make(&wheel.fitted.shapes[i], &wheel.memory, &shape, &centroid, NULL));
        covered = covered || height_over(&shape, sub(point, add(centroid, wheel.fitted.positions[i]))) < 1e-9;
    }
    return covered;
}

static void expect_cylinder(double radius, double tolerance) {
    assert_int_equal(wheel.fitted.shapes[0].type, CHI_SHAPE_CYLINDER);
    expect_near(wheel.fitted.shapes[0].radius, radius, tolerance);
    expect_near(wheel.fitted.shapes[0].half_height, HALF_WIDTH, 1e-12);
}

TEST(twelve_sides_are_round_and_eleven_are_not) {
    dice random = {1};
    for (int sides = 3; sides <= 64; sides++) {
        add_prism(sides, RADIUS, RADIUS, sides % 4 ? roll(&random, -PI, PI) : 0);
        assert_int_equal(fit(FIT_ANY), 1);
        if (sides >= 12) {
            expect_cylinder(RADIUS, 1e-12);
        } else {
            assert_int_equal(wheel.fitted.shapes[0].type, CHI_SHAPE_HULL);
            assert_int_equal(wheel.fitted.shapes[0].point_count, 2 * sides);
        }
    }
}

TEST(a_tag_decides_either_way) {
    add_prism(6, RADIUS, RADIUS, 0);
    assert_int_equal(fit(FIT_CYLINDER), 1);
    expect_cylinder(RADIUS, 1e-12);
    add_prism(16, RADIUS, RADIUS, 0);
    assert_int_equal(fit(FIT_CORNERS), 1);
    assert_int_equal(wheel.fitted.shapes[0].point_count, 32);
}

TEST(a_shallow_tread_is_round) {
    add_prism(48, RADIUS, 0.98 * RADIUS, 0);
    assert_int_equal(fit(FIT_ANY), 1);
    expect_cylinder(RADIUS, 1e-12);
}

TEST(a_star_keeps_its_points_and_the_gaps_between_them) {
    dice random = {2};
    for (int points = 3; points <= CAR_MAX_LOBES; points++) {
        double phase = points % 2 ? roll(&random, -PI, PI) : 0;
        add_prism(2 * points, RADIUS, 0.4 * RADIUS, phase);
        assert_int_equal(fit(FIT_ANY), points + 1);
        expect_cylinder(0.4 * RADIUS, 0.02 * RADIUS);
        for (int i = 0; i < points; i++) {
            assert_true(covers(polar(RADIUS, phase + 2 * PI * i / points, HALF_WIDTH)));
            assert_true(covers(polar(0.5 * RADIUS, phase + 2 * PI * i / points, 0)));
            assert_false(covers(polar(0.45 * RADIUS, phase + 2 * PI * (i + 0.5) / points, 0)));
        }
    }
}

TEST(two_crossed_triangles_are_a_star) {
    add_prism(3, RADIUS, RADIUS, 0);
    add_prism(3, RADIUS, RADIUS, PI / 3);
    assert_int_equal(fit(FIT_ANY), 7);
    expect_cylinder(RADIUS / sqrt(3), 1e-9);
}

TEST(spikes_stay_thin_on_their_tyre) {
    add_prism(24, 0.01, 0.01, 0);
    for (int i = 0; i < 4; i++) {
        add_spoke(i * PI / 4);
    }
    assert_int_equal(fit(FIT_ANY), 9);
    expect_cylinder(0.01, 1e-4);
    for (int i = 0; i < 8; i++) {
        assert_true(covers(polar(RADIUS, i * PI / 4, 0)));
        assert_false(covers(polar(0.0105, i * PI / 4, 0.0012)));
        assert_false(covers(polar(0.0105, i * PI / 4 + 0.06, 0)));
    }
}

TEST(too_many_teeth_make_one_hull) {
    add_prism(2 * (CAR_MAX_LOBES + 1), RADIUS, 0.7 * RADIUS, 0);
    assert_int_equal(fit(FIT_ANY), 1);
    assert_true(covers(polar(RADIUS, 0, HALF_WIDTH)));
}

TEST(a_bar_is_one_hull_and_a_sheet_is_nothing) {
    add_spoke(0.3);
    assert_int_equal(fit(FIT_ANY), 1);
    assert_int_equal(wheel.fitted.shapes[0].point_count, 8);
    add_triangle(polar(RADIUS, 0, 0), polar(RADIUS, 2, 0), polar(RADIUS, 4, 0));
    assert_int_equal(fit(FIT_ANY), 0);
}

RUN_TESTS(cmocka_unit_test(twelve_sides_are_round_and_eleven_are_not), cmocka_unit_test(a_tag_decides_either_way),
          cmocka_unit_test(a_shallow_tread_is_round),
          cmocka_unit_test(a_star_keeps_its_points_and_the_gaps_between_them),
          cmocka_unit_test(two_crossed_triangles_are_a_star), cmocka_unit_test(spikes_stay_thin_on_their_tyre),
          cmocka_unit_test(too_many_teeth_make_one_hull), cmocka_unit_test(a_bar_is_one_hull_and_a_sheet_is_nothing))
