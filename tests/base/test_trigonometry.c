#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/expect.h"
#include "support/turn.h"

enum { ROUNDS = 50000 };

TEST(rounding_matches_libm) {
    dice random = {1};
    for (int i = 0; i < ROUNDS; i++) {
        double x = i < 40 ? (i - 20) * 0.5 : roll_scale(&random, 1e-3, 1e18) * (i % 2 ? 1 : -1);
        expect_near(chi_round(x), rint(x), 0);
        expect_near(chi_floor(x), floor(x), 0);
    }
}

TEST(sine_and_cosine_match_libm) {
    dice random = {2};
    for (int i = 0; i < ROUNDS; i++) {
        double angle = roll_scale(&random, 1e-4, 1e5) * (i % 2 ? 1 : -1);
        sine_cosine ours = chi_sine_cosine(angle);
        expect_near(ours.sine, sin(angle), 1e-15);
        expect_near(ours.cosine, cos(angle), 1e-15);
        expect_between(chi_wrap_angle(angle), -PI, PI);
        expect_near(sin(chi_wrap_angle(angle)), sin(angle), 1e-10);
    }
}

TEST(arctangent_matches_libm) {
    dice random = {3};
    for (int i = 0; i < ROUNDS; i++) {
        vec3 point = roll_vector(&random, 1);
        point.y *= roll_scale(&random, 1e-3, 1e3);
        expect_near(chi_arctangent(point.y, point.x), atan2(point.y, point.x), 1e-15);
    }
    expect_near(chi_arctangent(0, 0), 0, 0);
    expect_near(chi_arctangent(0, -1), PI, 1e-15);
    expect_near(chi_arctangent(-1, 0), -PI / 2, 1e-15);
}

TEST(the_forms_of_a_rotation_agree) {
    expect_vector(rotate(chi_quat_about((vec3){0, 1, 0}, PI / 2), (vec3){0, 0, 1}), ((vec3){1, 0, 0}), 1e-15);
    dice random = {4};
    for (int i = 0; i < ROUNDS; i++) {
        vec3 axis = roll_direction(&random);
        double angle = roll_scale(&random, 1e-9, 3.14);
        quat rotation = chi_quat_from_turn(mul(axis, angle));
        mat3 axes = mat3_from_quat(rotation);
        vec3 point = roll_direction(&random);
        expect_vector(turn_from_quat(rotation), mul(axis, angle), 1e-14);
        expect_vector(mat3_apply(&axes, point), rotate(chi_quat_about(axis, angle), point), 1e-14);
        expect_vector(rotate(chi_quat_from_axes(&axes), point), rotate(rotation, point), 1e-14);
    }
}

RUN_TESTS(cmocka_unit_test(rounding_matches_libm), cmocka_unit_test(sine_and_cosine_match_libm),
          cmocka_unit_test(arctangent_matches_libm), cmocka_unit_test(the_forms_of_a_rotation_agree))
