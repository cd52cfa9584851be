/* Times rays, shape casts and overlaps among 1,000 and 10,000 balls that lie equally densely, and prints the
 * microseconds of one query of each kind. */
#include "base/vector.h"
#include "chicane/query.h"
#include "message.h"
#include "report.h"
#include "system.h"

enum { QUERIES = 2000, TRIES = 3 };

/* m */
#define PITCH 0.1
#define RADIUS 0.02
#define CAST_LENGTH 0.5

typedef enum query { RAY, CAST, OVERLAP, QUERY_COUNT } query;

/* The next of a sequence that spreads evenly over a cube (Roberts's additive recurrence). */
static vec3 spread(uint32_t number, double side) {
    vec3 at = mul((vec3){0.8191725134, 0.6710436067, 0.5497004779}, number);
    return mul(sub(at, (vec3){(uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z}), side);
}

static chi_model *build_cloud(uint32_t count, double side, chi_error *error) {
    chi_builder *builder = chi_builder_create(NULL, NULL, error);
    chi_body_def body = chi_default_body_def();
    chi_collider_def ball = chi_default_collider_def();
    ball.shape = (chi_shape){.type = CHI_SHAPE_SPHERE, .radius = RADIUS};
    ball.mass = 0.01;
    for (uint32_t i = 0; builder && i < count; i++) {
        body.position = spread(i, side);
        chi_builder_add_collider(builder, chi_builder_add_body(builder, &body), &ball);
    }
    chi_model *model = builder ? chi_builder_build(builder, error) : NULL;
    chi_builder_destroy(builder);
    return model;
}

/* Each cast goes from one place in the cloud toward another, and is as long in either cloud. */
static double time_queries(const chi_world *world, query kind, double side) {
    const chi_shape probe = {.type = CHI_SHAPE_BOX, .half = {RADIUS, RADIUS, RADIUS}};
    double start = cli_now_us();
    for (uint32_t i = 0; i < QUERIES; i++) {
        chi_pose from = {spread(100000 + i, side), QUAT_IDENTITY};
        vec3 way = mul(unit(sub(spread(200000 + 7 * i, side), from.position)), CAST_LENGTH);
        chi_hit hit;
        uint32_t count = 0;
        if (kind == RAY) {
            chi_world_cast_ray(world, from.position, way, UINT32_MAX, &hit, NULL);
        } else if (kind == CAST) {
            chi_world_cast_shape(world, &probe, from, way, UINT32_MAX, &hit, NULL);
        } else {
            chi_world_overlap(world, &probe, from, UINT32_MAX, NULL, 0, &count, NULL);
        }
    }
    return (cli_now_us() - start) / QUERIES;
}

static bool report_cloud(report *out, const char *key, uint32_t count, chi_error *error) {
    static const char *const names[QUERY_COUNT] = {"ray", "cast", "overlap"};
    double side = PITCH * cbrt(count);
    chi_model *model = build_cloud(count, side, error);
    chi_world *world = model ? chi_world_create(model, NULL, NULL, error) : NULL;
    bool made = world != NULL;
    cli_report_object(out, key);
    for (query kind = RAY; made && kind < QUERY_COUNT; kind++) {
        double quickest = HUGE_VALUE;
        for (int i = 0; i < TRIES; i++) {
            quickest = least(quickest, time_queries(world, kind, side));
        }
        cli_report_number(out, names[kind], quickest);
    }
    cli_report_close(out);
    chi_world_destroy(world);
    chi_model_destroy(model);
    return made;
}

int main(void) {
    chi_error error;
    report out = cli_report_begin(stdout);
    bool measured = report_cloud(&out, "few", 1000, &error) && report_cloud(&out, "many", 10000, &error);
    cli_report_end(&out);
    return measured ? 0 : cli_refuse_file("the cloud of balls", &error);
}
