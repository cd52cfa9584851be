#include "geometry/ray.h"
#include "support/expect.h"
#include "support/shapes.h"

static double height_at(const convex *shape, const ray *line, double fraction) {
    return height_over(shape, add_scaled(line->origin, line->translation, fraction));
}

/* The height is convex along the ray, so thirds find its least value. */
static double lowest_height(const convex *shape, const ray *line, double end) {
    double start = 0;
    for (int i = 0; i < 90; i++) {
        double third = (end - start) / 3;
        if (height_at(shape, line, start + third) < height_at(shape, line, end - third)) {
            end -= third;
        } else {
            start += third;
        }
    }
    return height_at(shape, line, start);
}

static ray roll_ray(dice *random, const convex *shape) {
    const vec3 special[] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, 0}};
    uint32_t kind = roll_below(random, 12);
    vec3 direction = kind < COUNT_OF(special) ? special[kind] : roll_direction(random);
    mat3 stretch = mat3_diagonal(shape->half);
    vec3 through = mat3_apply(&stretch, roll_vector(random, 1.2));
    double length = roll_scale(random, 0.001, 100);
    return (ray){add_scaled(through, direction, -length * roll(random, -0.2, 1.2)), mul(direction, length)};
}

static bool expect_true_answer(const convex *shape, const ray *line) {
    ray_hit hit;
    if (!chi_ray_convex(line, shape, &hit)) {
        expect_at_least(lowest_height(shape, line, 1), -1e-12);
        return false;
    }
    expect_between(hit.fraction, 0, 1);
    if (height_at(shape, line, 0) <= 0) {
        expect_near(hit.fraction, 0, 0);
        return true;
    }
    vec3 point = add_scaled(line->origin, line->translation, hit.fraction);
    expect_near(height_over(shape, point), 0, 1e-12);
    expect_at_least(lowest_height(shape, line, hit.fraction), -1e-12);
    expect_near(dot(hit.normal, point), reach_along(shape, hit.normal), 1e-10);
    expect_at_most(dot(hit.normal, line->translation), 0);
    return true;
}

TEST(rays_match_a_search_along_them) {
    dice random = {1};
    for (chi_shape_type type = 0; type < CHI_SHAPE_MESH; type++) {
        arena memory = chi_arena(NULL);
        int hits = 0;
        for (int round = 0; round < 100; round++) {
            convex shape = roll_convex(&random, type, &memory);
            for (int i = 0; i < 30; i++) {
                ray line = roll_ray(&random, &shape);
                hits += expect_true_answer(&shape, &line);
            }
        }
        expect_between(hits, 100, 2900);
        chi_arena_release(&memory);
    }
}

TEST(triangles_are_hit_inside_their_edges_from_either_side) {
    dice random = {2};
    for (int round = 0; round < 10000; round++) {
        vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = roll_vector(&random, 1);
        }
        vec3 aim = add(roll_vector(&random, 0.7), splat(0.5));
        vec3 edges[2] = {sub(corners[1], corners[0]), sub(corners[2], corners[0])};
        vec3 target = add_scaled(add_scaled(corners[0], edges[0], aim.x), edges[1], aim.y);
        vec3 translation = roll_vector(&random, 3);
        ray line = {add_scaled(target, translation, -aim.z), translation};
        ray_hit hit;
        bool expected = aim.x > 0 && aim.y > 0 && aim.x + aim.y < 1 && aim.z > 0 && aim.z < 1;
        assert_int_equal(chi_ray_triangle(&line, corners, &hit), expected);
        if (expected) {
            expect_near(hit.fraction, aim.z, 1e-9);
            expect_near(fabs(dot(hit.normal, unit(cross(edges[0], edges[1])))), 1, 1e-12);
            expect_at_most(dot(hit.normal, translation), 0);
        }
    }
}

TEST(no_ray_slips_through_a_seam) {
    dice random = {3};
    for (int round = 0; round < 20000; round++) {
        chi_pose pose = {.position = roll_vector(&random, 100)};
        pose.rotation = roll_rotation(&random);
        const vec3 rim[] = {pose_apply(pose, (vec3){1, 0, 0}), pose_apply(pose, (vec3){-1, 0, 1}),
                            pose_apply(pose, (vec3){-1, 0, -1})};
        vec3 target = lerp(pose.position, rim[0], round % 2 ? 0 : roll(&random, 0, 0.9));
        vec3 direction = roll_direction(&random);
        ray line = {sub(target, direction), mul(direction, 2)};
        bool found = false;
        for (int i = 0; i < 3; i++) {
            ray_hit hit;
            found = found || chi_ray_triangle(&line, (vec3[]){pose.position, rim[i], rim[(i + 1) % 3]}, &hit);
        }
        require(found);
    }
}

RUN_TESTS(cmocka_unit_test(rays_match_a_search_along_them),
          cmocka_unit_test(triangles_are_hit_inside_their_edges_from_either_side),
          cmocka_unit_test(no_ray_slips_through_a_seam))
