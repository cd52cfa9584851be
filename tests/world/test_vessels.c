/* Random bodies fly about in closed vessels of no thickness, on any budget. None gets out, and none gains energy.
 * CHICANE_VESSELS sets how many are tried on each budget, and CHICANE_FIRST_VESSEL the first seed. */
#include "base/trigonometry.h"
#include "support/dice.h"
#include "support/rig.h"

#include <stdlib.h>

enum { MOST_SIDES = 12, RINGS = 5, MOST_BODIES = 8, FRAMES = 60 };

#define SIZE 0.15

/* A surface of revolution about Y, with every other meridian pulled in. */
typedef struct vessel {
    vec3 points[RINGS * MOST_SIDES];
    uint32_t indices[6 * (RINGS - 1) * MOST_SIDES];
    uint32_t sides, triangle_count;
    chi_body_id body;
} vessel;

static void shape_vessel(dice *random, vessel *shell) {
    /* Radius and height from the bottom up: a can, a funnel, and an hourglass. */
    const double outlines[][RINGS][2] = {{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}},
                                         {{0, roll(random, -6, -1)}, {0.5, -0.5}, {1, 0}, {1, 1}, {0, 1}},
                                         {{0, -1}, {1, -1}, {0.12, 0}, {1, 1}, {0, 1}}};
    uint32_t kind = roll_below(random, COUNT_OF(outlines));
    shell->sides = 3 + roll_below(random, MOST_SIDES - 2);
    double pulled = shell->sides % 2 || shell->sides < 6 ? 1 : roll(random, 0.6, 1);
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        for (uint32_t i = 0; i < shell->sides; i++) {
            vec3 point = VEC(outlines[kind][ring][0] * (i % 2 ? pulled : 1), outlines[kind][ring][1], 0);
            shell->points[ring * shell->sides + i] =
                rotate(chi_quat_about(Y_AXIS, 2 * PI * i / shell->sides), mul(point, SIZE));
        }
    }
    shell->triangle_count = 2 * (RINGS - 1) * shell->sides;
    for (uint32_t at = 0; at < (RINGS - 1) * shell->sides; at++) {
        uint32_t next = at - at % shell->sides + (at + 1) % shell->sides;
        const uint32_t quad[6] = {at, next, next + shell->sides, at, next + shell->sides, at + shell->sides};
        memcpy(shell->indices + 6 * at, quad, sizeof quad);
    }
}

/* By the parity of a slanted ray's crossings. */
static bool encloses(const vessel *shell, vec3 point) {
    const vec3 ray = {0.3711, 0.5903, 0.7177};
    bool inside = false;
    for (const uint32_t *corner = shell->indices; corner < shell->indices + 3 * shell->triangle_count; corner += 3) {
        vec3 a = sub(shell->points[corner[0]], point);
        vec3 b = sub(shell->points[corner[1]], point);
        vec3 c = sub(shell->points[corner[2]], point);
        double side = dot(cross(a, b), c);
        inside ^=
            side * dot(cross(a, b), ray) > 0 && side * dot(cross(b, c), ray) > 0 && side * dot(cross(c, a), ray) > 0;
    }
    return inside;
}

typedef struct flier {
    chi_body_id body;
    double mass;
    vec3 gyration; /* principal moments for each kilogram */
} flier;

static flier add_flier(rig *scene, dice *random, chi_body_def def, chi_material surface, double mass) {
    double r = roll(random, 0.002, 0.006);
    const chi_collider_def shapes[] = {ball(r, mass), block(VEC(r, r / 2, r / 3), mass), drum(r, r / 2, mass)};
    const vec3 gyrations[] = {splat(0.4), {13.0 / 108, 10.0 / 27, 5.0 / 12}, {1.0 / 3, 0.5, 1.0 / 3}};
    uint32_t kind = roll_below(random, COUNT_OF(shapes));
    chi_collider_def collider = shapes[kind];
    collider.material = surface;
    return (flier){rig_add(scene, def, collider), mass, mul(gyrations[kind], r * r)};
}

/* As seen from a vessel that does not turn, and above its lowest point. */
static double energy_of(const rig *scene, const flier *bodies, uint32_t count, const vessel *shell) {
    chi_body_state frame = rig_body(scene, shell->body);
    double energy = 0;
    for (const flier *one = bodies; one < bodies + count; one++) {
        chi_body_state state = rig_body(scene, one->body);
        vec3 w = unrotate(state.rotation, state.spin);
        double turning = dot(one->gyration, VEC(w.x * w.x, w.y * w.y, w.z * w.z));
        double height = state.position.y - frame.position.y - shell->points[0].y;
        energy += one->mass * (0.5 * (norm_squared(sub(state.velocity, frame.velocity)) + turning) + GRAVITY * height);
    }
    return energy;
}

static chi_body_def move_vessel(dice *random) {
    uint32_t motion = roll_below(random, 4);
    chi_body_def def = body_at(motion ? CHI_BODY_KINEMATIC : CHI_BODY_FIXED, ZERO);
    vec3 way = roll_direction(random);
    def.velocity = mul(way, motion & 1U ? roll_scale(random, 0.1, 20) : 0);
    vec3 axis = roll_direction(random);
    def.spin = mul(axis, motion & 2U ? roll_scale(random, 2, 60) : 0);
    return def;
}

/* Returns what went wrong, or NULL. */
static const char *try_vessel(uint64_t seed, chi_settings settings) {
    dice random = {seed};
    const double restitutions[] = {0, 0.5, 0.8, 1};
    const double frictions[] = {0, 0.3, 0.8};
    chi_material surface = {.restitution = restitutions[roll_below(&random, COUNT_OF(restitutions))]};
    surface.friction = frictions[roll_below(&random, COUNT_OF(frictions))];
    rig scene = rig_open(settings);
    vessel shell;
    shape_vessel(&random, &shell);
    chi_collider_def wall = chi_default_collider_def();
    wall.material = surface;
    wall.shape = (chi_shape){.type = CHI_SHAPE_MESH,
                             .points = shell.points,
                             .point_count = RINGS * shell.sides,
                             .indices = shell.indices,
                             .triangle_count = shell.triangle_count};
    chi_body_def moving = move_vessel(&random);
    shell.body = rig_add(&scene, moving, wall);

    flier bodies[MOST_BODIES];
    uint32_t count = 1 + roll_below(&random, MOST_BODIES);
    double spread = roll_scale(&random, 1, 1000);
    for (uint32_t i = 0; i < count; i++) {
        vec3 way = roll_direction(&random);
        chi_body_def def = thrown(VEC(i & 1U ? 0.01 : -0.01, i & 2U ? 0.13 : 0.11, i & 4U ? 0.01 : -0.01),
                                  add_scaled(moving.velocity, way, roll_scale(&random, 0.5, 40)));
        def.rotation = roll_rotation(&random);
        bodies[i] = add_flier(&scene, &random, def, surface, 0.005 * roll_scale(&random, 1 / spread, spread));
    }
    rig_start(&scene);
    double start = energy_of(&scene, bodies, count, &shell);
    const char *fault = NULL;
    for (int frame = 0; frame < FRAMES && !fault; frame++) {
        rig_run(&scene, 1);
        chi_body_state at = rig_body(&scene, shell.body);
        for (uint32_t i = 0; i < count; i++) {
            vec3 seen = pose_unapply((chi_pose){at.position, at.rotation}, rig_body(&scene, bodies[i].body).position);
            fault = encloses(&shell, seen) ? fault : "a body got out";
        }
        fault = vec3_is_zero(moving.spin) && energy_of(&scene, bodies, count, &shell) > 1.01 * start
                    ? "energy was gained"
                    : fault;
        fault = scene.caps & CHI_CAP_CRUSH ? "a body was crushed" : fault;
    }
    rig_close(&scene);
    return fault;
}

static uint64_t from_environment(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

static void try_vessels(chi_settings settings) {
    uint64_t first = from_environment("CHICANE_FIRST_VESSEL", 1);
    uint64_t end = first + from_environment("CHICANE_VESSELS", 24);
    uint32_t failed = 0;
    for (uint64_t seed = first; seed < end; seed++) {
        const char *fault = try_vessel(seed, settings);
        if (fault) {
            print_error("vessel %llu: %s\n", (unsigned long long)seed, fault);
            failed++;
        }
    }
    assert_int_equal(failed, 0);
}

TEST(with_the_defaults) { try_vessels(chi_default_settings()); }

TEST(with_no_work_to_spend) {
    chi_settings settings = chi_default_settings();
    settings.work_budget = 1;
    try_vessels(settings);
}

TEST(with_one_hit_and_one_iteration) {
    chi_settings settings = chi_default_settings();
    settings.ccd_budget = 1;
    settings.solver_iterations = 1;
    try_vessels(settings);
}

RUN_TESTS(cmocka_unit_test(with_the_defaults), cmocka_unit_test(with_no_work_to_spend),
          cmocka_unit_test(with_one_hit_and_one_iteration))
