/* Clean-up, groups and pieces. */
#include "import/bake/mesh/soup.h"
#include "import/bake/stored.h"
#include "support/dice.h"
#include "support/maquette.h"

#include <stdlib.h>

/* How far a ray goes before it meets the fixed track, and how many faces it meets in all. */
static double cast(const chi_track *track, vec3 origin, vec3 direction, uint32_t *meetings) {
    double nearest = HUGE_VALUE;
    for (uint32_t p = 0; p < track->info.piece_count; p++) {
        const chi_shape *mesh = &track->pieces[p].shape;
        for (const uint32_t *i = mesh->indices; i < mesh->indices + 3 * mesh->triangle_count; i += 3) {
            triangle face = {mesh->points[i[0]], mesh->points[i[1]], mesh->points[i[2]]};
            double along = 0;
            if (chi_line_meets_triangle(origin, direction, &face, &along) && along > 0) {
                nearest = least(nearest, along);
                *meetings += 1;
            }
        }
    }
    return nearest;
}

static uint32_t faces_along_x(const chi_track *track, double y, double z) {
    uint32_t meetings = 0;
    cast(track, (vec3){-100, y, z}, (vec3){1, 0, 0}, &meetings);
    return meetings;
}

/* Crossing x = 1 in steps of 20 micrometres, the floor has no hole and no step. */
static void expect_smooth_seam(const chi_track *track, double z) {
    uint32_t meetings = 0;
    double last = cast(track, (vec3){0.999, 1, z}, (vec3){0, -1, 0}, &meetings);
    for (int i = 1; i <= 100; i++) {
        double depth = cast(track, (vec3){0.999 + 2e-5 * i, 1, z}, (vec3){0, -1, 0}, &meetings);
        expect_near(depth, 1, 3e-4);
        expect_near(depth, last, UNFELT_DISTANCE);
        last = depth;
    }
}

TEST(hairline_gaps_and_steps_are_closed) {
    dice random = {5};
    for (int trial = 0; trial < 40; trial++) {
        maquette model = {0};
        vec3 shift = {roll(&random, -1.5e-4, 1.5e-4), roll(&random, -1.5e-4, 1.5e-4), 0};
        double inset = trial % 2 ? 0.15 : 0;
        maquette_sheet(&model, ZERO, (vec3){0, 0, 1}, (vec3){1, 0, 0}, 1 + roll_below(&random, 7), 2);
        maquette_node(&model, "'name':'A'");
        maquette_sheet(&model, add(shift, (vec3){1, 0, inset}), (vec3){0, 0, 1 - 2 * inset}, (vec3){1, 0, 0},
                       1 + roll_below(&random, 7), 3);
        maquette_node(&model, "'name':'B'");
        const chi_track *track = maquette_bake(&model);
        assert_int_equal(track->info.group_count, 1);
        for (int i = 0; i < 10; i++) {
            expect_smooth_seam(track, roll(&random, 0.16, 0.84));
        }
        maquette_release(&model);
    }
}

TEST(degenerate_and_repeated_faces_go) {
    maquette model = {0};
    maquette_floor(&model, ZERO, splat(1));
    maquette_floor(&model, ZERO, splat(1));
    maquette_sheet(&model, ZERO, (vec3){1, 0, 0}, (vec3){0, 0, 1}, 1, 1);
    maquette_triangle(&model, splat(2), splat(3), splat(4));
    maquette_triangle(&model, splat(2), splat(2.00001), (vec3){2, 3, 4});
    maquette_node(&model, "'name':'Plain'");
    maquette_floor(&model, ZERO, splat(1));
    maquette_node(&model, "'extras':{'material':'ice'}");
    const chi_track *track = maquette_bake(&model);
    assert_int_equal(track->info.solid_triangle_count, 2);
    assert_int_equal(track->pieces[0].shape.point_count, 4);
    expect_near(track->regions[track->pieces[0].region].friction, 0.05, 0);
    maquette_release(&model);
}

TEST(ends_and_tabs_within_a_kit_go) {
    const double overlaps[] = {0, -1e-4, 0.01};
    for (size_t i = 0; i < COUNT_OF(overlaps); i++) {
        maquette model = {0};
        maquette_box(&model, (vec3){0, -0.02, 0}, (vec3){1, 0, 1});
        maquette_sheet(&model, (vec3){1.1, -0.015, 0.2}, (vec3){0, 0.01, 0}, (vec3){0, 0, 0.2}, 1, 1);
        maquette_node(&model, "'name':'A'");
        maquette_box(&model, (vec3){1 - overlaps[i], -0.02, 0}, (vec3){2, 0, 1});
        maquette_node(&model, "'name':'B'");
        const chi_track *track = maquette_bake(&model);
        assert_int_equal(faces_along_x(track, -0.011, 0.31), 2);
        assert_int_equal(track->info.group_count, 1);
        expect_smooth_seam(track, 0.4);
        maquette_release(&model);
    }
}

TEST(faces_that_can_be_reached_stay) {
    maquette model = {0};
    maquette_box(&model, (vec3){-5, 0, -5}, splat(5));
    maquette_node(&model, "'name':'Hall'");
    maquette_box(&model, ZERO, (vec3){0.02, 1, 1});
    maquette_node(&model, "'name':'Wide'");
    maquette_box(&model, (vec3){0.02, 0, 0.2}, (vec3){0.04, 0.5, 0.8});
    maquette_node(&model, "'name':'Narrow'");
    for (uint32_t twin = 0; twin < 2; twin++) {
        maquette_sheet(&model, (vec3){2, 0, 0}, (vec3){0, 1, 0}, (vec3){0, 0, 1}, 1, 1);
        maquette_sheet(&model, (vec3){2, 1, 0}, (vec3){0, -1, 0}, (vec3){0, 0, 1}, 1, 1);
        maquette_node(&model, "'name':'Double-sided'");
    }
    const chi_track *track = maquette_bake(&model);
    assert_int_equal(faces_along_x(track, 0.71, 0.1), 2 + 2 + 2);
    assert_int_equal(faces_along_x(track, 0.23, 0.4), 2 + 3 + 2);
    maquette_release(&model);
}

/* Seen from outside, a heap of blocks looks the same as before, whatever was dropped within it. */
TEST(clean_up_never_opens_a_hole) {
    dice random = {9};
    for (int trial = 0; trial < 30; trial++) {
        maquette model = {0};
        bounds blocks[12];
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            double steps[6];
            for (int k = 0; k < 6; k++) {
                steps[k] = ((k >= 3) + roll_below(&random, 4)) / 128.0;
            }
            blocks[i].low = (vec3){steps[0], steps[1], steps[2]};
            blocks[i].high = add(blocks[i].low, (vec3){steps[3], steps[4], steps[5]});
            maquette_box(&model, blocks[i].low, blocks[i].high);
            if (roll_below(&random, 4) || i + 1 == COUNT_OF(blocks)) {
                maquette_node(&model, "'name':'Block'");
            }
        }
        const chi_track *track = maquette_bake(&model);
        for (int ray = 0; ray < 300; ray++) {
            vec3 direction = roll_direction(&random);
            vec3 origin = add_scaled(add(splat(0.02), roll_vector(&random, 0.02)), direction, -1);
            double expected = HUGE_VALUE;
            for (const vec3 *c = model.corners.items; c < model.corners.items + model.corners.count; c += 3) {
                double along = 0;
                bool meets = chi_line_meets_triangle(origin, direction, &(triangle){c[0], c[1], c[2]}, &along);
                expected = meets ? least(expected, along) : expected;
            }
            uint32_t meetings = 0;
            expect_near(cast(track, origin, direction, &meetings), expected, 1e-9);
        }
        maquette_release(&model);
    }
}

TEST(groups_merge_only_for_one_material_that_meets_flush) {
    maquette model = {0};
    const char *tags[] = {"", "", "'material':'mud'", "'material':'mud'", ""};
    for (int i = 0; i < 5; i++) {
        maquette_floor(&model, (vec3){i, 0, 0}, (vec3){i + 1, 0, 1});
        maquette_node(&model, "'extras':{%s}", tags[i]);
    }
    maquette_sheet(&model, ZERO, (vec3){1, 0, 0}, (vec3){0, 1, 0}, 1, 1);
    maquette_node(&model, "'name':'Upright'");
    const chi_track *track = maquette_bake(&model);
    assert_int_equal(track->info.group_count, 4);
    assert_int_equal(track->info.region_count, 3);
    maquette_release(&model);
}

TEST(ground_is_cut_into_cells_and_walls_into_segments) {
    maquette model = {0};
    maquette_sheet(&model, ZERO, (vec3){0, 0, 24}, (vec3){16, 0, 0}, 24, 16);
    maquette_node(&model, "'extras':{'role':'ground'}");
    maquette_sheet(&model, ZERO, (vec3){0, 0, 24}, (vec3){0, 0.05, 0}, 48, 1);
    maquette_node(&model, "'extras':{'role':'wall'}");
    const chi_track *track = maquette_bake(&model);
    assert_int_equal(track->info.piece_count, 3 * 2 + 24);
    assert_int_equal(track->info.group_count, 2);
    for (uint32_t i = 0; i < track->info.piece_count; i++) {
        assert_int_equal(track->pieces[i].shape.triangle_count, track->pieces[i].floor ? 128 : 4);
    }
    maquette_release(&model);
}

static void shuffle(dice *random, vec3 *corners, uint32_t triangles) {
    for (size_t i = 0; i < triangles; i++) {
        vec3 *a = corners + 3 * i;
        vec3 *b = corners + 3 * (i + roll_below(random, triangles - (uint32_t)i));
        vec3 held[3] = {b[0], b[1], b[2]};
        memmove(b, a, sizeof held);
        for (uint32_t k = 0, turn = roll_below(random, 3); k < 3; k++) {
            a[k] = held[(k + turn) % 3];
        }
    }
}

static void build_rough_model(maquette *model, uint64_t order_seed) {
    const char *tags[] = {
        "", "", "'role':'wall'", "'material':'snow'", "'destructible':1,'fragments':7", "'travel':1,'material':'wood'"};
    dice shape = {3};
    dice order = {order_seed};
    for (size_t node = 0; node < COUNT_OF(tags); node++) {
        vec3 low = {0.25 * (double)node, 0, 0};
        maquette_box(model, low, add(low, (vec3){0.25, 0.02, 0.5}));
        maquette_box(model, add(low, (vec3){0, 0, 0.5}), add(low, (vec3){0.25, 0.02, 0.75}));
        maquette_sheet(model, add(low, (vec3){0, 0, 1}), (vec3){0, 0, 1}, (vec3){0.25, 0, 0}, 3 + (uint32_t)node, 9);
        for (size_t i = model->used_corners; i < model->corners.count; i++) {
            model->corners.items[i] = add(model->corners.items[i], roll_vector(&shape, 9e-5));
        }
        shuffle(&order, model->corners.items + model->used_corners,
                (uint32_t)(model->corners.count - model->used_corners) / 3);
        maquette_node(model, "'extras':{%s}", tags[node]);
    }
}

TEST(the_order_of_triangles_does_not_matter) {
    maquette first = {0};
    build_rough_model(&first, 0);
    size_t size = chi_manifest_write(maquette_bake(&first), NULL);
    uint8_t *manifest = malloc(size);
    chi_manifest_write(first.track, manifest);
    for (uint64_t seed = 1; seed <= 10; seed++) {
        maquette other = {0};
        build_rough_model(&other, seed);
        expect_ok(chi_manifest_compare(maquette_bake(&other), manifest, size, NULL));
        assert_string_not_equal(other.track->info.cid, first.track->info.cid);
        maquette_release(&other);
    }
    free(manifest);
    maquette_release(&first);
}

RUN_TESTS(cmocka_unit_test(hairline_gaps_and_steps_are_closed), cmocka_unit_test(degenerate_and_repeated_faces_go),
          cmocka_unit_test(ends_and_tabs_within_a_kit_go), cmocka_unit_test(faces_that_can_be_reached_stay),
          cmocka_unit_test(clean_up_never_opens_a_hole),
          cmocka_unit_test(groups_merge_only_for_one_material_that_meets_flush),
          cmocka_unit_test(ground_is_cut_into_cells_and_walls_into_segments),
          cmocka_unit_test(the_order_of_triangles_does_not_matter))
