#include "support/expect.h"
#include "support/shapes.h"

static convex make(chi_shape shape, arena *memory, vec3 *centroid) {
    convex result;
    expect_ok(chi_convex_make(&shape, memory, &result, centroid, NULL));
    return result;
}

static void expect_mass(chi_shape shape, double volume, vec3 inertia) {
    vec3 centroid;
    convex made = make(shape, NULL, &centroid);
    mat3 found = chi_convex_inertia(&made);
    expect_near(chi_convex_volume(&made), volume, 1e-12);
    expect_vector(add(found.x, add(found.y, found.z)), inertia, 1e-12);
}

TEST(plain_shapes_match_the_textbook) {
    expect_mass((chi_shape){.type = CHI_SHAPE_SPHERE, .radius = 2}, 32 * PI / 3, splat(1.6));
    expect_mass((chi_shape){.type = CHI_SHAPE_BOX, .half = {1, 2, 3}}, 48, (vec3){13.0 / 3, 10.0 / 3, 5.0 / 3});
    expect_mass((chi_shape){.type = CHI_SHAPE_CYLINDER, .radius = 2, .half_height = 3}, 24 * PI, (vec3){4, 2, 4});
}

TEST(a_tilted_sheet_keeps_its_mass_and_gets_a_thin_core) {
    dice random = {1};
    chi_pose pose = {{5, -3, 2}, roll_rotation(&random)};
    vec3 points[8];
    for (unsigned i = 0; i < 8; i++) {
        points[i] = pose_apply(pose, (vec3){i & 1U ? 0.05 : -0.05, i & 2U ? 0.0005 : -0.0005, i & 4U ? 0.02 : -0.02});
    }
    arena memory = chi_arena(NULL);
    vec3 centroid;
    convex sheet = make((chi_shape){.type = CHI_SHAPE_HULL, .points = points, .point_count = 8}, &memory, &centroid);
    mat3 inertia = chi_convex_inertia(&sheet);
    vec3 normal = rotate(pose.rotation, (vec3){0, 1, 0});
    expect_vector(centroid, pose.position, 1e-12);
    expect_near(chi_convex_volume(&sheet), 4e-6, 1e-16);
    expect_vector(mat3_apply(&inertia, normal), mul(normal, (0.05 * 0.05 + 0.02 * 0.02) / 3), 1e-14);
    expect_near(sheet.inradius, 0.0005, 1e-12);
    expect_near(sheet.core_radius, 0.00025, 1e-12);
    chi_arena_release(&memory);
}

static void expect_integrals(const convex *shape, dice *random) {
    enum { SAMPLES = 100000 };
    mat3 stretch = mat3_diagonal(shape->half);
    vec3 axis = roll_direction(random);
    vec3 sum = ZERO;
    double moment = 0;
    double inside = 0;
    for (int i = 0; i < SAMPLES; i++) {
        vec3 point = mat3_apply(&stretch, roll_vector(random, 1));
        if (height_over(shape, point) < 0) {
            inside++;
            sum = add(sum, point);
            moment += norm_squared(reject(point, axis));
        }
    }
    double tolerance = 5 / sqrt(inside);
    mat3 inertia = chi_convex_inertia(shape);
    expect_near(8 * shape->half.x * shape->half.y * shape->half.z * inside / SAMPLES / chi_convex_volume(shape), 1,
                tolerance);
    expect_vector(mul(sum, 1 / inside), ZERO, tolerance * shape->circumradius);
    expect_near(moment / inside / dot(axis, mat3_apply(&inertia, axis)), 1, tolerance);
}

TEST(every_shape_matches_sampling) {
    dice random = {2};
    arena memory = chi_arena(NULL);
    for (unsigned round = 0; round < 20; round++) {
        convex shape = roll_convex(&random, (chi_shape_type)(round % CHI_SHAPE_MESH), &memory);
        expect_integrals(&shape, &random);
        expect_near(height_over(&shape, ZERO), -shape.inradius, 1e-15);
        expect_between(shape.core_radius, shape.inradius / 4, shape.inradius / 2);
        for (int i = 0; i < 100; i++) {
            expect_between(reach_along(&shape, roll_direction(&random)), shape.inradius - 1e-15,
                           shape.circumradius + 1e-15);
        }
    }
    chi_arena_release(&memory);
}

RUN_TESTS(cmocka_unit_test(plain_shapes_match_the_textbook),
          cmocka_unit_test(a_tilted_sheet_keeps_its_mass_and_gets_a_thin_core),
          cmocka_unit_test(every_shape_matches_sampling))
