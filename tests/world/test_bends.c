/* A gentle bend is taken without a stop, and what is not in the way is not felt. */
#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

#define RADIUS 0.01

/* A frictionless strip of facets in one group, from the origin along Z. Each turns up by its angle. */
typedef struct strip {
    rig scene;
    chi_body_id ground;
    vec3 end;
    double slope;
} strip;

static strip open_strip(chi_settings settings) {
    strip road = {.scene = rig_open(settings)};
    chi_body_def fixed = body_at(CHI_BODY_FIXED, ZERO);
    road.ground = chi_builder_add_body(road.scene.builder, &fixed);
    return road;
}

static vec3 heading(const strip *road) { return rotate(chi_quat_about(X_AXIS, -road->slope), Z_AXIS); }

static chi_collider_def ice(void) {
    chi_collider_def surface = with_friction(chi_default_collider_def(), 0);
    surface.group = 1;
    return surface;
}

static void add_facet(strip *road, double angle, double length, double middle, chi_collider_def surface) {
    road->slope += angle;
    vec3 half = mul(heading(road), length / 2);
    rig_add_panel(&road->scene, road->ground, add(add(road->end, half), VEC(middle, 0, 0)), VEC(0.05, 0, 0), half,
                  surface);
    road->end = add_scaled(road->end, half, 2);
}

static chi_body_id launch(strip *road, chi_collider_def shape, double speed) {
    chi_body_id body =
        rig_add(&road->scene, thrown(VEC(0.003, RADIUS, 0.02), VEC(0, 0, speed)), with_friction(shape, 0));
    rig_start(&road->scene);
    return body;
}

/* Meeting a facet leaves cos(angle) of the speed. Turning by halves, in two substeps, leaves the most. */
TEST(a_bend_costs_no_stop_and_the_speed_of_its_facets) {
    enum { FACETS = 12 };
    dice random = {3};
    uint32_t hits = 0;
    for (int round = 0; round < 40; round++) {
        double angle = roll(&random, 2, 5) * DEGREE;
        double speed = roll(&random, 2, 5);
        double length = roll(&random, 0.1, 0.2);
        strip road = open_strip(weightless());
        add_facet(&road, 0, length, 0, ice());
        for (int i = 1; i <= FACETS; i++) {
            add_facet(&road, angle, i < FACETS ? length : 10, 0, ice());
        }
        chi_body_id body = launch(&road, round % 2 ? ball(RADIUS, 0.005) : tyre(RADIUS, 0.004, 0.005), speed);
        rig_run(&road.scene, 90);
        chi_body_state last = rig_body(&road.scene, body);
        expect_between(norm(last.velocity) / speed, pow(cos(angle), FACETS) - 1e-3,
                       pow(cos(angle / 2), 2 * FACETS) + 1e-3);
        expect_vector(unit(last.velocity), heading(&road), 0.005);
        expect_vector(last.spin, ZERO, 0.5);
        expect_between(road.scene.deepest_sink, 0, 2.5e-4);
        hits += road.scene.hits;
        rig_close(&road.scene);
    }
    assert_in_range(hits, 0, 40 * FACETS / 20);
}

static void expect_straight_on(strip *road, double speed) {
    chi_body_id body = launch(road, ball(RADIUS, 0.005), speed);
    rig_run(&road->scene, 30);
    expect_vector(rig_body(&road->scene, body).velocity, VEC(0, 0, speed), 1e-9);
    assert_int_equal(road->scene.event_counts[CHI_EVENT_IMPACT], 0);
    rig_close(&road->scene);
}

TEST(a_facet_that_is_not_in_the_way_gives_no_impulse) {
    dice random = {4};
    for (int round = 0; round < 200; round++) {
        double angle = roll(&random, 1, 6) * DEGREE;
        strip road = open_strip(weightless());
        add_facet(&road, 0, roll(&random, 0.1, 0.2), 0, ice());
        chi_collider_def surface = ice();
        double middle = 0;
        if (round % 4 == 0) { /* a crest */
            angle = -angle;
        } else if (round % 4 == 1) { /* a ramp beside the path */
            middle = 0.003 + RADIUS + 0.05 + 1e-4;
        } else if (round % 4 == 2) { /* one that ends just under it */
            road.end.y -= 0.1 * sin(angle) + 1e-4;
        } else { /* one that the filters rule out */
            surface.filter.mask = 0;
        }
        add_facet(&road, angle, 0.1, middle, surface);
        expect_straight_on(&road, roll(&random, 2, 8));
    }
}

TEST(a_bouncy_facet_still_throws_the_ball_off) {
    chi_collider_def rubber = ice();
    chi_collider_def bouncy = ball(RADIUS, 0.005);
    rubber.material.restitution = bouncy.material.restitution = 1;
    strip road = open_strip(weightless());
    add_facet(&road, 0, 0.1, 0, rubber);
    add_facet(&road, 4 * DEGREE, 1, 0, rubber);
    chi_body_id body = launch(&road, bouncy, 4);
    rig_run(&road.scene, 10);
    expect_vector(rig_body(&road.scene, body).velocity, VEC(0, 4 * sin(8 * DEGREE), 4 * cos(8 * DEGREE)), 0.002);
    rig_close(&road.scene);
}

RUN_TESTS(cmocka_unit_test(a_bend_costs_no_stop_and_the_speed_of_its_facets),
          cmocka_unit_test(a_facet_that_is_not_in_the_way_gives_no_impulse),
          cmocka_unit_test(a_bouncy_facet_still_throws_the_ball_off))
