/* One part on more surfaces than there is room for manifolds. */
#include "base/trigonometry.h"

#include "support/rig.h"

typedef struct paving {
    uint32_t side; /* tiles under the slab, each way */
    bool meshes;
    double friction;
    double unevenness; /* of that, which makes every tile a material of its own */
} paving;

static void add_tile(rig *scene, paving floor, uint32_t index) {
    double half = 0.1 / floor.side;
    uint32_t column = index / floor.side;
    vec3 top = VEC((2 * column + 1) * half - 0.1, 0, (2 * (index % floor.side) + 1) * half - 0.1);
    chi_collider_def tile = with_friction(block(VEC(half, 0.01, half), 0), floor.friction + floor.unevenness * index);
    if (floor.meshes) {
        chi_body_def def = body_at(CHI_BODY_FIXED, ZERO);
        rig_add_panel(scene, chi_builder_add_body(scene->builder, &def), top, mul(Z_AXIS, half), mul(X_AXIS, half),
                      tile);
    } else {
        rig_add(scene, body_at(CHI_BODY_FIXED, sub(top, VEC(0, 0.01, 0))), tile);
    }
}

/* Returns whether room for contacts ran out. */
static bool expect_slab_to_slide(paving floor) {
    enum { FRAMES = 6 };
    rig scene = rig_open(chi_default_settings());
    for (uint32_t i = 0; i < 3 * floor.side * floor.side / 2; i++) {
        add_tile(&scene, floor, i);
    }
    chi_body_id slab = rig_add(&scene, thrown(VEC(0, 0.005, 0), VEC(0.5, 0, 0)),
                               with_friction(block(VEC(0.099, 0.005, 0.099), 0.1), floor.friction));
    rig_start(&scene);
    rig_run(&scene, FRAMES);
    double time = FRAMES * FRAME_TIME;
    chi_body_state state = rig_body(&scene, slab);
    expect_vector(state.velocity, VEC(0.5 - floor.friction * GRAVITY * time, 0, 0), 0.003);
    expect_vector(state.position, VEC((0.5 - 0.5 * floor.friction * GRAVITY * time) * time, 0.005, 0), 0.001);
    assert_int_equal(scene.stops, 0);
    bool crowded = scene.caps & CHI_CAP_CONTACTS;
    rig_close(&scene);
    return crowded;
}

TEST(a_slab_slides_over_separate_tiles_as_over_one) {
    const uint32_t sides[] = {2, 7, 12, 50};
    for (size_t i = 0; i < 4 * COUNT_OF(sides); i++) {
        require(!expect_slab_to_slide((paving){sides[i / 4], i & 1U, i & 2U ? 0.1 : 0, 0}));
    }
}

TEST(it_still_slides_where_no_two_tiles_feel_alike_and_that_is_reported) {
    require(expect_slab_to_slide((paving){12, false, 0.1, 1e-6}));
}

TEST(a_box_across_two_floors_touches_both) {
    rig scene = rig_open(chi_default_settings());
    for (int side = -1; side <= 1; side += 2) {
        rig_add(&scene, body_at(CHI_BODY_FIXED, VEC(side, -0.5, 0)), block(VEC(0.99, 0.5, 1), 0));
    }
    rig_add(&scene, thrown(VEC(0, 0.1, 0), ZERO), block(splat(0.1), 1));
    rig_start(&scene);
    rig_run(&scene, 10);
    assert_int_equal(scene.event_counts[CHI_EVENT_CONTACT_BEGIN], 2);
    assert_int_equal(scene.event_counts[CHI_EVENT_CONTACT_END], 0);
    rig_close(&scene);
}

/* Each stud is near the ball in a direction of its own, and so takes a manifold. */
TEST(near_misses_leave_room_for_the_floor) {
    enum { STUDS = 40 };
    rig scene = rig_open(chi_default_settings());
    for (int i = 0; i < STUDS; i++) {
        vec3 out = rotate(chi_quat_about(Y_AXIS, 2 * PI * i / STUDS), X_AXIS);
        rig_add(&scene, body_at(CHI_BODY_FIXED, add(VEC(0, 0.1, 0), mul(out, 0.1065))), ball(0.005, 0));
    }
    rig_add_floor(&scene, (chi_material){.friction = 0.5});
    chi_body_id sphere = rig_add(&scene, thrown(VEC(0, 0.104, 0), ZERO), ball(0.1, 1));
    rig_start(&scene);
    rig_run(&scene, 30);
    require(scene.caps & CHI_CAP_CONTACTS);
    assert_int_equal(scene.stops, 0);
    expect_vector(rig_body(&scene, sphere).position, VEC(0, 0.1, 0), 3e-4);
    expect_vector(rig_body(&scene, sphere).velocity, ZERO, 1e-4);
    rig_close(&scene);
}

RUN_TESTS(cmocka_unit_test(a_slab_slides_over_separate_tiles_as_over_one),
          cmocka_unit_test(it_still_slides_where_no_two_tiles_feel_alike_and_that_is_reported),
          cmocka_unit_test(a_box_across_two_floors_touches_both),
          cmocka_unit_test(near_misses_leave_room_for_the_floor))
