#include "geometry/half_spaces.h"
#include "support/dice.h"
#include "support/expect.h"

enum { MOST_SPACES = 8 };

/* Hildreth's method: slow, and plainly convergent. */
static vec3 slow_nearest(const half_space *spaces, uint32_t count, vec3 point) {
    double pushes[MOST_SPACES] = {0};
    for (uint32_t step = 0; step < 20000 * count; step++) {
        uint32_t i = step % count;
        double push = most(pushes[i] + spaces[i].offset - dot(spaces[i].normal, point), 0);
        point = add_scaled(point, spaces[i].normal, push - pushes[i]);
        pushes[i] = push;
    }
    return point;
}

TEST(it_agrees_with_a_slow_method) {
    dice random = {1};
    for (int round = 0; round < 200; round++) {
        half_space spaces[MOST_SPACES];
        uint32_t count = 1 + roll_below(&random, MOST_SPACES);
        for (uint32_t i = 0; i < count; i++) {
            spaces[i].normal = roll_direction(&random);
            spaces[i].offset = roll(&random, -1, -0.1);
        }
        vec3 target = roll_vector(&random, 5);
        vec3 found = target;
        require(chi_nearest_in_half_spaces(spaces, count, &found));
        expect_vector(found, slow_nearest(spaces, count, target), 1e-6);
    }
}

TEST(a_narrow_wedge_ends_at_its_edge) {
    const half_space wedge[] = {{unit((vec3){1, 0, 1e-4}), 0}, {unit((vec3){-1, 0, 1e-4}), 0}};
    vec3 point = {0, 2, -3};
    require(chi_nearest_in_half_spaces(wedge, 2, &point));
    expect_vector(point, ((vec3){0, 2, 0}), 1e-6);
}

TEST(half_spaces_with_nothing_in_common_leave_the_point) {
    const half_space apart[] = {{{1, 0, 0}, 1}, {{0, 1, 0}, 1}, {unit((vec3){-1, -1, 0}), 0}, {{-1, 0, 0}, 1}};
    vec3 point = {0, 0, 7};
    require(!chi_nearest_in_half_spaces(apart, 3, &point));
    require(!chi_nearest_in_half_spaces((half_space[]){apart[0], apart[3]}, 2, &point));
    expect_vector(point, ((vec3){0, 0, 7}), 0);
}

RUN_TESTS(cmocka_unit_test(it_agrees_with_a_slow_method), cmocka_unit_test(a_narrow_wedge_ends_at_its_edge),
          cmocka_unit_test(half_spaces_with_nothing_in_common_leave_the_point))
