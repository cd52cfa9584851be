#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

#include "chicane/query.h"
#include "chicane/snapshot.h"

static chi_hit ray(const rig *scene, vec3 origin, vec3 translation, uint32_t mask) {
    chi_hit hit;
    expect_ok(chi_world_cast_ray(scene->world, origin, translation, mask, &hit, NULL));
    return hit;
}

static chi_hit cast(const rig *scene, chi_shape shape, vec3 origin, vec3 translation) {
    chi_hit hit;
    expect_ok(
        chi_world_cast_shape(scene->world, &shape, (chi_pose){origin, QUAT_IDENTITY}, translation, 1, &hit, NULL));
    return hit;
}

TEST(a_ray_sees_only_enabled_solids_in_its_mask) {
    rig scene = rig_open(weightless());
    for (int i = 0; i < 5; i++) {
        chi_body_def body = body_at(i % 2 ? CHI_BODY_DYNAMIC : CHI_BODY_FIXED, VEC(i + 1, 0, 0));
        chi_collider_def collider = ball(0.25, 1);
        collider.sensor = i == 0;
        collider.mass_only = i == 1;
        body.enabled = i != 2;
        collider.filter.category = i == 3 ? 2 : 1;
        rig_add(&scene, body, collider);
    }
    rig_start(&scene);
    chi_hit hit = ray(&scene, ZERO, VEC(10, 0, 0), 1);
    assert_true(hit.collider.index == 4 && hit.body.index == 4);
    expect_near(hit.fraction, 0.475, 1e-12);
    expect_vector(hit.point, VEC(4.75, 0, 0), 1e-12);
    expect_vector(hit.normal, neg(X_AXIS), 1e-12);
    assert_int_equal(ray(&scene, ZERO, VEC(10, 0, 0), 3).collider.index, 3);
    assert_int_equal(ray(&scene, ZERO, VEC(4, 0, 0), 1).collider.index, CHI_NONE);
    expect_near(ray(&scene, VEC(5, 0, 0), ZERO, 1).fraction, 0, 0);
    rig_close(&scene);
}

TEST(queries_follow_bodies_as_they_move) {
    rig scene = rig_open(weightless());
    chi_body_def def = body_at(CHI_BODY_KINEMATIC, VEC(5, 0, 0));
    def.velocity.y = 1;
    def.spin.z = PI / 2;
    rig_add_panel(&scene, chi_builder_add_body(scene.builder, &def), ZERO, X_AXIS, Z_AXIS, chi_default_collider_def());
    test_car car = rig_add_car(&scene, (car_setup){.launch = 2, .coasts = true});
    rig_start(&scene);
    rig_run(&scene, 60);
    expect_vector(ray(&scene, VEC(0, 1.9, 0), VEC(10, 0, 0), 1).point, VEC(5, 1.9, 0), 1e-6);
    vec3 axle = rig_body(&scene, car.wheels[3]).position;
    chi_hit hit = ray(&scene, add(axle, Y_AXIS), neg(Y_AXIS), 1);
    assert_int_equal(hit.body.index, car.wheels[3].index);
    expect_near(hit.fraction, 1 - WHEEL_RADIUS, 1e-6);
    rig_close(&scene);
}

static double slope(double z) { return 0.5 * z; }

TEST(casts_meet_a_sloping_mesh_where_its_plane_is) {
    const vec3 points[] = {{0, -0.1, 0}, {0.1, 0.1, 0}, {0, 0.1, 0.1}, {-0.1, 0.1, -0.1}};
    const vec3 up = unit(VEC(0, 1, -0.5));
    const struct {
        chi_shape shape;
        double reach;
    } probes[] = {{ball(0.1, 0).shape, 0.1},
                  {block(VEC(0.1, 0.2, 0.05), 0).shape, 0.2 * up.y - 0.05 * up.z},
                  {drum(0.1, 0.02, 0).shape, 0.02 * up.y - 0.1 * up.z},
                  {{CHI_SHAPE_CAPSULE, .radius = 0.05, .half_height = 0.1}, 0.05 + 0.1 * up.y},
                  {{CHI_SHAPE_HULL, .points = points, .point_count = 4}, 0.1 * up.y}};
    rig scene = rig_open(weightless());
    rig_add_terrain(&scene, (terrain){{-5, 0, -5}, 0.1, 100, 100, 10, .height = slope});
    rig_start(&scene);
    dice random = {1};
    for (size_t round = 0; round < 200; round++) {
        vec3 target = roll_vector(&random, 3);
        target.y = slope(target.z);
        vec3 back = add_scaled(reject(roll_vector(&random, 1), up), up, roll(&random, 0.3, 1));
        back = mul(back, roll_scale(&random, 1, 100));
        double side = round % 2 ? 1 : -1;
        chi_hit hit = ray(&scene, add_scaled(target, back, side), mul(back, -2 * side), 1);
        expect_vector(hit.point, target, 1e-9);
        expect_vector(hit.normal, mul(up, side), 1e-9);
        assert_int_equal(hit.collider.index, (uint32_t)(target.z + 5));

        size_t kind = round % COUNT_OF(probes);
        hit = cast(&scene, probes[kind].shape, add(target, back), mul(back, -2));
        expect_near(dot(back, up) * (1 - 2 * hit.fraction), probes[kind].reach, 2e-6);
        expect_near(dot(hit.point, up), 0, 1e-5);
        expect_vector(hit.normal, up, 0.01);
    }
    rig_close(&scene);
}

TEST(a_cast_that_starts_inside_hits_and_one_that_slides_does_not) {
    rig scene = rig_open(weightless());
    rig_add_floor(&scene, (chi_material){0});
    rig_start(&scene);
    chi_shape cube = block(splat(0.1), 0).shape;
    chi_hit hit = cast(&scene, cube, VEC(0, 0.05, 0), Y_AXIS);
    assert_true(hit.collider.index == 0 && hit.fraction == 0);
    expect_vector(hit.normal, Y_AXIS, 1e-6);
    assert_int_equal(cast(&scene, cube, VEC(0, 0.1, 0), X_AXIS).collider.index, CHI_NONE);
    assert_int_equal(cast(&scene, cube, VEC(0, 0.1, 0), neg(Y_AXIS)).collider.index, 0);
    chi_error error;
    chi_world_cast_shape(scene.world, &(chi_shape){.type = CHI_SHAPE_MESH}, POSE_IDENTITY, ZERO, 1, &hit, &error);
    expect_refusal(&error, CHI_ERROR_ARGUMENT, "not a convex shape");
    rig_close(&scene);
}

TEST(an_overlap_lists_the_lowest_ids_and_counts_all) {
    enum { BALLS = 300, CAPACITY = 100 };
    vec3 centres[BALLS];
    dice random = {2};
    rig scene = rig_open(weightless());
    for (int i = 0; i < BALLS; i++) {
        centres[i] = roll_vector(&random, 1);
        rig_add(&scene, body_at((chi_body_type)(i % 3), centres[i]), ball(0.1, 1));
    }
    rig_add_terrain(&scene, (terrain){{-2, 0, -2}, 0.2, 20, 20, .group = 1});
    rig_start(&scene);
    for (int round = 1; round <= 20; round++) {
        chi_shape probe = ball(0.1 * round, 0).shape;
        chi_collider_id found[CAPACITY];
        uint32_t count = 0;
        expect_ok(chi_world_overlap(scene.world, &probe, POSE_IDENTITY, 1, found, CAPACITY, &count, NULL));
        uint32_t expected = 0;
        for (uint32_t id = 0; id <= BALLS; id++) {
            if (id == BALLS || norm(centres[id]) < probe.radius + 0.1) {
                assert_true(expected >= CAPACITY || found[expected].index == id);
                expected++;
            }
        }
        assert_int_equal(count, expected);
    }
    rig_close(&scene);
}

enum { CROWD = 90, EVERYTHING = 1 };

typedef struct crowd {
    rig scene;
    double radii[CROWD];
} crowd;

/* Balls of each type that can be moved, or that move by themselves. */
static void gather_crowd(crowd *balls, dice *random) {
    balls->scene = rig_open(weightless());
    for (uint32_t i = 0; i < CROWD; i++) {
        chi_body_def body = thrown(roll_vector(random, 1), roll_vector(random, 2));
        body.type = i % 3 ? CHI_BODY_DYNAMIC : CHI_BODY_KINEMATIC;
        balls->radii[i] = roll(random, 0.02, 0.15);
        chi_collider_def collider = ball(balls->radii[i], 1);
        collider.filter.mask = 0;
        rig_add(&balls->scene, body, collider);
    }
    rig_start(&balls->scene);
}

/* Against the closed form for each ball in turn. A cast ball is a ray at balls that are larger by its radius. */
static void expect_true_answers(const crowd *balls, dice *random) {
    vec3 origin = roll_vector(random, 1.5);
    vec3 translation = mul(sub(roll_vector(random, 1), origin), 2);
    const double radii[] = {0, roll(random, 0.01, 0.6)};
    double fractions[] = {1, 1};
    chi_shape sphere = {.type = CHI_SHAPE_SPHERE, .radius = radii[1]};
    chi_collider_id found[3];
    uint32_t count = 0;
    uint32_t expected = 0;
    expect_ok(chi_world_overlap(balls->scene.world, &sphere, (chi_pose){origin, QUAT_IDENTITY}, EVERYTHING, found,
                                COUNT_OF(found), &count, NULL));
    for (uint32_t i = 0; i < CROWD; i++) {
        chi_body_state body = rig_body(&balls->scene, (chi_body_id){i});
        vec3 offset = sub(body.position, origin);
        for (int k = 0; k < 2 && body.enabled; k++) {
            double outside = norm_squared(offset) - square(balls->radii[i] + radii[k]);
            double along = dot(offset, translation);
            double discriminant = along * along - norm_squared(translation) * outside;
            if (outside <= 0 || (along > 0 && discriminant > 0)) {
                fractions[k] = least(fractions[k], outside <= 0 ? 0 : outside / (along + sqrt(discriminant)));
            }
            if (k == 1 && outside <= 0 && expected++ < COUNT_OF(found)) {
                assert_int_equal(found[expected - 1].index, i);
            }
        }
    }
    assert_int_equal(count, expected);
    expect_near(ray(&balls->scene, origin, translation, EVERYTHING).fraction, fractions[0], 1e-9);
    expect_near(cast(&balls->scene, sphere, origin, translation).fraction, fractions[1], 1e-4);
}

TEST(queries_follow_every_change_to_a_crowd) {
    dice random = {5};
    crowd balls;
    gather_crowd(&balls, &random);
    chi_world *world = balls.scene.world;
    static uint8_t start[32768];
    size_t size = 0;
    expect_ok(chi_world_save(world, start, sizeof start, &size, NULL));
    for (int round = 0; round < 600; round++) {
        chi_body_id body = {roll_below(&random, CROWD)};
        if (round % 100 == 99) {
            expect_ok(chi_world_restore(world, start, size, NULL));
        } else if (round % 10 == 0) {
            rig_run(&balls.scene, 1);
        } else if (round % 3 == 0) {
            expect_ok(chi_world_set_enabled(world, body, !rig_body(&balls.scene, body).enabled, NULL));
        } else {
            expect_ok(chi_world_teleport(world, body, (chi_pose){roll_vector(&random, 1), QUAT_IDENTITY}, NULL));
        }
        expect_true_answers(&balls, &random);
    }
    rig_close(&balls.scene);
}

RUN_TESTS(cmocka_unit_test(queries_follow_every_change_to_a_crowd),
          cmocka_unit_test(a_ray_sees_only_enabled_solids_in_its_mask),
          cmocka_unit_test(queries_follow_bodies_as_they_move),
          cmocka_unit_test(casts_meet_a_sloping_mesh_where_its_plane_is),
          cmocka_unit_test(a_cast_that_starts_inside_hits_and_one_that_slides_does_not),
          cmocka_unit_test(an_overlap_lists_the_lowest_ids_and_counts_all))
