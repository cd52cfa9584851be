#include "geometry/box_index.h"
#include "support/dice.h"
#include "support/expect.h"

enum { CAPACITY = 600 };

static bounds roll_box(dice *random, vec3 centre, vec3 spread) {
    vec3 at = roll_vector(random, 1);
    at = add(centre, (vec3){at.x * spread.x, at.y * spread.y, at.z * spread.z});
    return roll_below(random, 20) ? bounds_around(at, splat(roll_scale(random, 1e-3, 0.3))) : BOUNDS_EMPTY;
}

static void expect_as_one_by_one(const box_index *index, bounds region, uint32_t from) {
    uint32_t found[CAPACITY];
    uint32_t count = index_search(index, &region, from, found);
    uint32_t expected = 0;
    for (uint32_t item = from; item < index->count; item++) {
        if (bounds_overlap(&region, &index->boxes[item])) {
            require(expected < count && found[expected++] == item);
        }
    }
    assert_int_equal(count, expected);
}

/* One index goes through all the rounds, so each finds it arranged for other boxes. */
TEST(a_search_finds_what_a_scan_does_whatever_the_tree_has_been_through) {
    const uint32_t counts[] = {0, 1, 16, 17, 17, 64, 65, 65, 512, 513, CAPACITY, CAPACITY};
    dice random = {1};
    arena memory = chi_arena(NULL);
    box_index index;
    chi_index_reserve(&index, &memory, CAPACITY, chi_can_use_avx2());
    require(!memory.failed);
    for (uint32_t round = 0; round < 5 * COUNT_OF(counts); round++) {
        uint32_t count = counts[round % COUNT_OF(counts)];
        vec3 centre = roll_vector(&random, roll_scale(&random, 1, 1e6));
        vec3 spread = {roll_below(&random, 2), 3, roll_below(&random, 2)};
        for (uint32_t i = 0; i < count; i++) {
            index.boxes[i] = roll_box(&random, centre, spread);
        }
        chi_index_update(&index, count);
        for (int search = 0; search < 100; search++) {
            expect_as_one_by_one(&index, roll_box(&random, centre, spread), roll_below(&random, count / 2 + 1));
            if (count) {
                uint32_t item = roll_below(&random, count);
                vec3 corner = index.boxes[item].high;
                expect_as_one_by_one(&index, (bounds){corner, corner}, 0);
                chi_index_move(&index, item, roll_box(&random, centre, spread));
            }
        }
    }
    chi_arena_release(&memory);
}

RUN_TESTS(cmocka_unit_test(a_search_finds_what_a_scan_does_whatever_the_tree_has_been_through))
