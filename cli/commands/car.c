/* chicane car: what a car file becomes, without racing it. */
#include "cars.h"
#include "report.h"

#include "base/memory.h"
#include "base/vector.h"

typedef struct inspection {
    const char *name;
    car_arguments car;
    bool json;
} inspection;

static void print_json(const chi_car_info *info) {
    report out = cli_report_begin(stdout);
    cli_report_text(&out, "name", info->name);
    cli_report_number(&out, "mass_kg", info->mass);
    cli_report_count(&out, "wheels", info->wheel_count);
    cli_report_count(&out, "round_wheels", info->round_wheel_count);
    cli_report_count(&out, "rollers", info->roller_count);
    cli_report_count(&out, "blades", info->blade_count);
    cli_report_count(&out, "projectiles", info->projectile_count);
    cli_report_count(&out, "colliders", info->collider_count);
    cli_report_count(&out, "enclosed", info->enclosed_count);
    cli_report_number(&out, "cost", info->cost);
    cli_report_object(&out, "bounds");
    cli_report_vector(&out, "min", info->min);
    cli_report_vector(&out, "max", info->max);
    cli_report_end(&out);
}

static void print_table(const chi_car_info *info) {
    vec3 size = mul(sub(info->max, info->min), 1000);
    printf("name         %s\n", info->name);
    printf("mass         %.1f g\n", 1000 * info->mass);
    printf("size         %.0f mm long, %.0f wide, %.0f high\n", size.z, size.x, size.y);
    printf("wheels       %u, of which %u round\n", info->wheel_count, info->round_wheel_count);
    printf("rollers      %u\n", info->roller_count);
    printf("blades       %u\n", info->blade_count);
    printf("projectiles  %u\n", info->projectile_count);
    printf("shapes       %u solid, %u of mass alone\n", info->collider_count, info->enclosed_count);
    printf("cost         %.1f ordinary cars\n", info->cost);
}

static int run(const void *given) {
    inspection arguments = *(const inspection *)given;
    arguments.car.names = (text_list){{arguments.name}, 1};
    car_list cars;
    bool loaded = cli_load_cars(&arguments.car, &cars);
    if (loaded) {
        chi_car_info info = chi_car_get_info(cars.items[0]);
        (arguments.json ? print_json : print_table)(&info);
    }
    cli_release_cars(&cars);
    return loaded ? EXIT_OK : EXIT_REFUSED;
}

#define AT(member) .offset = offsetof(inspection, member)

static const option_def OPTIONS[] = {
    {"CAR", NULL, "a .json, .glb or .gltf file, or a built-in name", OPTION_TEXT, AT(name), .required = true},
    {"--tags", "FILE", "tags by node name, for glTF", OPTION_TEXT, AT(car.tags)},
    {"--scale", "K", "scale glTF", OPTION_NUMBER, AT(car.scale), .least = 1e-6, .most = 1e6},
    CAR_LIMIT_OPTIONS(inspection),
    {"--json", NULL, "print one JSON object", OPTION_FLAG, AT(json)},
};

static const inspection DEFAULTS = {.car = NO_CAR_ARGUMENTS};

const command cli_car_command = {
    .name = "car",
    .summary = "check a car file, and report what it becomes",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .defaults = &DEFAULTS,
    .arguments_size = sizeof DEFAULTS,
    .run = run,
};
