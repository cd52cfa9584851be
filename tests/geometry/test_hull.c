#include "geometry/convex.h"
#include "support/dice.h"
#include "support/expect.h"
#include "support/ledger.h"

#include <libqhull_r/geom_r.h>
#include <libqhull_r/libqhull_r.h>

enum { MOST_POINTS = 1000 };

static double qhull_volume(vec3 *points, uint32_t count, uint32_t *vertex_count) {
    qhT state;
    qh_zero(&state, stderr);
    char options[] = "qhull Pp";
    assert_int_equal(qh_new_qhull(&state, 3, (int)count, &points->x, False, options, NULL, stderr), 0);
    qh_getarea(&state, state.facet_list);
    double volume = state.totvol;
    *vertex_count = (uint32_t)state.num_vertices;
    int long_blocks = 0;
    int long_bytes = 0;
    qh_freeqhull(&state, False);
    qh_memfreeshort(&state, &long_blocks, &long_bytes);
    return volume;
}

static double volume_of(hull solid) { return chi_convex_volume(&(convex){.type = CHI_SHAPE_HULL, .hull = solid}); }

/* Closed, with flat faces, made of the points and holding them all. */
static void expect_sound(const hull *solid, const vec3 *points, uint32_t count, double tolerance) {
    static uint8_t uses[HULL_MAX_VERTICES][HULL_MAX_VERTICES];
    memset(uses, 0, sizeof uses);
    uint32_t half_edges = 0;
    for (uint32_t f = 0; f < solid->face_count; f++) {
        const hull_face *face = &solid->faces[f];
        const uint16_t *corners = &solid->corners[face->first_corner];
        expect_near(norm(face->normal), 1, 1e-14);
        for (uint32_t i = 0; i < face->corner_count; i++, half_edges++) {
            uses[corners[i]][corners[(i + 1) % face->corner_count]]++;
            expect_between(dot(face->normal, solid->vertices[corners[i]]) - face->offset, -tolerance, 0);
        }
        for (uint32_t i = 0; i < count; i++) {
            expect_at_most(dot(face->normal, points[i]) - face->offset, tolerance);
        }
    }
    for (uint32_t a = 0; a < solid->vertex_count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            require(uses[a][b] == uses[b][a] && uses[a][b] <= 1);
        }
    }
    assert_int_equal(solid->vertex_count + solid->face_count, half_edges / 2 + 2);
}

static hull build(const vec3 *points, uint32_t count, arena *memory) {
    hull solid;
    expect_ok(chi_hull_build(points, count, memory, &solid, NULL));
    return solid;
}

TEST(random_clouds_match_qhull) {
    dice random = {1};
    for (int round = 0; round < 200; round++) {
        vec3 points[200];
        uint32_t count = 5 + roll_below(&random, 195);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = round % 2 ? roll_direction(&random) : roll_vector(&random, 1);
        }
        arena memory = chi_arena(NULL);
        hull solid = build(points, count, &memory);
        uint32_t vertex_count = 0;
        expect_near(volume_of(solid) / qhull_volume(points, count, &vertex_count), 1, 1e-6);
        assert_int_equal(solid.vertex_count, vertex_count);
        expect_sound(&solid, points, count, 1e-5);
        chi_arena_release(&memory);
    }
}

/* Lattice points are coplanar, collinear and repeated; noise around the tolerance makes them nearly so. */
TEST(nearly_degenerate_clouds_match_qhull) {
    dice random = {2};
    for (int round = 0; round < 1500; round++) {
        vec3 points[120];
        double noise = round % 4 ? roll_scale(&random, 1e-16, 1e-4) : 0;
        double thinness = round % 3 ? 1 : roll_scale(&random, 1e-3, 1);
        quat tilt = round % 5 ? roll_rotation(&random) : QUAT_IDENTITY;
        for (uint32_t i = 0; i < COUNT_OF(points); i++) {
            vec3 cell = roll_vector(&random, 2.4);
            vec3 lattice = {rint(cell.x), rint(cell.y) * thinness, rint(cell.z)};
            points[i] = add(rotate(tilt, mul(lattice, 0.25)), roll_vector(&random, noise));
        }
        arena memory = chi_arena(NULL);
        hull solid = build(points, COUNT_OF(points), &memory);
        expect_sound(&solid, points, COUNT_OF(points), 2e-5);
        if (noise == 0 || noise > 1e-10) {
            uint32_t vertex_count = 0;
            expect_near(volume_of(solid), qhull_volume(points, COUNT_OF(points), &vertex_count), 2e-5);
        }
        chi_arena_release(&memory);
    }
}

static vec3 as_floats(vec3 p) { return (vec3){(float)p.x, (float)p.y, (float)p.z}; }

static uint32_t lattice_sheet(vec3 *points, quat tilt) {
    uint32_t count = 0;
    for (int x = -2; x <= 2; x++) {
        for (int y = -2; y <= 2; y++) {
            for (int z = -2; z <= 2; z++) {
                points[count++] = as_floats(rotate(tilt, (vec3){x * 0.025, y * 0.00025, z * 0.01}));
            }
        }
    }
    return count;
}

TEST(a_tilted_sheet_in_floats_has_six_faces) {
    dice random = {3};
    for (int round = 0; round < 200; round++) {
        vec3 points[125];
        uint32_t count = lattice_sheet(points, roll_rotation(&random));
        arena memory = chi_arena(NULL);
        hull solid = build(points, count, &memory);
        assert_int_equal(solid.vertex_count, 8);
        assert_int_equal(solid.face_count, 6);
        expect_ok(chi_hull_approximate(points, count, 8, &memory, &solid, NULL));
        expect_near(volume_of(solid), 0.1 * 0.001 * 0.04, 1e-10);
        chi_arena_release(&memory);
    }
}

static uint32_t prism(vec3 *points, uint32_t sides) {
    for (uint32_t i = 0; i < sides; i++) {
        points[2 * i] = (vec3){cos(2 * PI * i / sides), 0.3, sin(2 * PI * i / sides)};
        points[2 * i + 1] = (vec3){points[2 * i].x, -0.3, points[2 * i].z};
    }
    return 2 * sides;
}

TEST(the_order_of_points_does_not_matter) {
    dice random = {4};
    vec3 points[MOST_POINTS];
    for (uint32_t sides = 3; sides <= 128; sides += 25) {
        uint32_t count = prism(points, sides);
        arena memory = chi_arena(NULL);
        hull first = build(points, count, &memory);
        assert_int_equal(first.face_count, sides + 2);
        for (uint32_t i = 1; i < count; i++) {
            uint32_t other = roll_below(&random, i + 1);
            vec3 held = points[i];
            points[i] = points[other];
            points[other] = held;
        }
        hull second = build(points, count, &memory);
        assert_memory_equal(first.vertices, second.vertices, count * sizeof(vec3));
        assert_memory_equal(first.faces, second.faces, first.face_count * sizeof(hull_face));
        chi_arena_release(&memory);
    }
}

TEST(too_many_vertices_are_refused_or_approximated) {
    dice random = {5};
    vec3 points[MOST_POINTS];
    for (uint32_t i = 0; i < MOST_POINTS; i++) {
        points[i] = roll_direction(&random);
    }
    arena memory = chi_arena(NULL);
    hull solid;
    chi_error error;
    chi_hull_build(points, HULL_MAX_VERTICES + 1, &memory, &solid, &error);
    expect_refusal(&error, CHI_ERROR_LIMIT, "more than 256 vertices");
    assert_int_equal(chi_hull_build(points, MOST_POINTS, &memory, &solid, NULL), CHI_ERROR_LIMIT);
    expect_ok(chi_hull_approximate(points, MOST_POINTS, 64, &memory, &solid, NULL));
    assert_int_equal(solid.vertex_count, 64);
    expect_between(volume_of(solid) / (4 * PI / 3), 0.85, 1);
    chi_arena_release(&memory);
}

TEST(flat_hulls_are_refused) {
    dice random = {6};
    const vec3 spreads[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}};
    for (size_t kind = 0; kind < COUNT_OF(spreads); kind++) {
        vec3 points[20];
        quat tilt = roll_rotation(&random);
        mat3 spread = mat3_diagonal(spreads[kind]);
        for (uint32_t i = 0; i < COUNT_OF(points); i++) {
            points[i] = as_floats(rotate(tilt, mat3_apply(&spread, roll_vector(&random, 1))));
        }
        arena memory = chi_arena(NULL);
        hull solid;
        chi_error error = {0};
        chi_hull_build(points, COUNT_OF(points), &memory, &solid, &error);
        expect_refusal(&error, CHI_ERROR_ARGUMENT, "flat");
    }
}

static chi_status build_prism(const chi_allocator *allocator, chi_error *error) {
    vec3 points[MOST_POINTS];
    arena memory = chi_arena(allocator);
    hull solid;
    chi_status status = chi_hull_build(points, prism(points, 20), &memory, &solid, error);
    chi_arena_release(&memory);
    return status;
}

TEST(any_allocation_may_fail) { assert_true(fail_each_allocation(build_prism) > 5); }

RUN_TESTS(cmocka_unit_test(random_clouds_match_qhull), cmocka_unit_test(nearly_degenerate_clouds_match_qhull),
          cmocka_unit_test(a_tilted_sheet_in_floats_has_six_faces),
          cmocka_unit_test(the_order_of_points_does_not_matter),
          cmocka_unit_test(too_many_vertices_are_refused_or_approximated), cmocka_unit_test(flat_hulls_are_refused),
          cmocka_unit_test(any_allocation_may_fail))
