/* Creating a race. */
#include "base/check.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "race/placement.h"

#include <string.h>

#define MAX_TOP_SPEED 200.0 /* m/s */

enum { MAX_LAPS = 1000000, EVENTS_FOR_A_CAR = 4 /* besides checkpoints: a shot, a turn-around, a lap, a finish */ };

chi_race_def chi_default_race_def(void) {
    return (chi_race_def){.car_count = 1, .lap_count = 3, .top_speed = 2.5, .settings = chi_default_settings()};
}

static chi_status check_def(const chi_race_def *def, chi_error *error) {
    CHI_TRY(check_present("the race's definition", def, error));
    CHI_TRY(CHECK_RESERVED(def, error));
    CHI_TRY(check_present("the race's track", def->track, error));
    CHI_TRY(chi_check_whole("the number of cars", def->car_count, 1, CHI_MAX_CARS, error));
    CHI_TRY(chi_check_whole("the number of laps", def->lap_count, 0, MAX_LAPS, error));
    return chi_check_range("the top speed", def->top_speed, 0, MAX_TOP_SPEED, error);
}

/* What is needed only while a plan is made. */
typedef struct workshop {
    arena memory;
    chi_builder *builder;
    chi_car *reference;
} workshop;

static const chi_car *reference_car(workshop *shop) {
    if (!shop->reference) {
        car_description *description = ARENA_NEW(&shop->memory, car_description, 1);
        if (description) {
            chi_describe_reference_car(WHEELS_ROUND, description);
            shop->reference = chi_car_create(description, &shop->memory.allocator, NULL);
        }
    }
    return shop->reference;
}

static chi_status add_cars(race_plan *plan, const chi_race_def *def, workshop *shop, chi_error *error) {
    hasher digest;
    chi_hasher_start(&digest);
    for (uint32_t i = 0; i < def->car_count; i++) {
        const chi_car *car = def->cars[i] ? def->cars[i] : reference_car(shop);
        size_t size = car ? chi_car_encoded_size(car) : 0;
        uint8_t *bytes = ARENA_NEW(&shop->memory, uint8_t, size);
        if (!car || !bytes) {
            return chi_out_of_memory(error);
        }
        chi_car_encode(car, bytes);
        chi_hasher_add(&digest, bytes, size);
        chi_rig_build(&plan->rigs[i], car, i, shop->builder);
    }
    plan->cars_digest = chi_hasher_value(&digest);
    return CHI_OK;
}

static chi_status make_plan(chi_race *race, const chi_race_def *def, workshop *shop, chi_error *error) {
    race_plan *plan = ARENA_NEW(&race->memory, race_plan, 1);
    if (!plan) {
        return chi_out_of_memory(error);
    }
    race->plan = plan;
    plan->car_count = def->car_count;
    plan->lap_count = def->lap_count;
    plan->top_speed = def->top_speed;
    plan->gravity = def->settings.gravity;
    plan->track_digest = chi_hash(def->track->info.cid, strlen(def->track->info.cid));
    CHI_TRY(chi_route_build(&plan->line, def->track, &race->memory, error));
    shop->builder = chi_builder_create(&def->settings, &race->memory.allocator, error);
    if (!shop->builder) {
        return error->status;
    }
    chi_scenery_build(&plan->scene, def->track, def->settings.debris_mode, shop->builder, &race->memory);
    if (race->memory.failed) {
        return chi_out_of_memory(error);
    }
    CHI_TRY(add_cars(plan, def, shop, error));
    plan->model = chi_builder_build(shop->builder, error);
    race->own_model = plan->model;
    return plan->model ? CHI_OK : error->status;
}

static chi_status plan_race(chi_race *race, const chi_race_def *def, chi_error *error) {
    workshop shop = {.memory = chi_arena(&race->memory.allocator)};
    chi_status status = make_plan(race, def, &shop, error);
    chi_builder_destroy(shop.builder);
    chi_car_destroy(shop.reference);
    chi_arena_release(&shop.memory);
    return status;
}

static chi_status start(chi_race *race, uint32_t seed, const chi_workers *workers, chi_error *error) {
    const race_plan *plan = race->plan;
    size_t most_events =
        plan->car_count * (plan->line.checkpoint_count + EVENTS_FOR_A_CAR) + plan->scene.breakable_count;
    race->events = ARENA_NEW(&race->memory, chi_race_event, most_events);
    race->backup = ARENA_RESERVE(&race->memory, uint8_t, chi_model_snapshot_capacity(plan->model));
    if (race->memory.failed) {
        return chi_out_of_memory(error);
    }
    race->world = chi_world_create(plan->model, workers, &race->memory.allocator, error);
    return race->world ? chi_line_up(race, seed, error) : error->status;
}

/* From a definition, or if there is none from a plan that exists. */
static chi_race *create(const chi_race_def *def, const race_plan *plan, uint32_t seed, const chi_workers *workers,
                        const chi_allocator *allocator, chi_error *error) {
    if (chi_check_allocator(allocator, error) != CHI_OK) {
        return NULL;
    }
    arena memory = chi_arena(allocator);
    chi_race *race = ARENA_NEW(&memory, chi_race, 1);
    if (!race) {
        (void)chi_out_of_memory(error);
        return NULL;
    }
    race->memory = memory;
    race->plan = plan;
    chi_error refusal = {CHI_ERROR_ARGUMENT, ""};
    uint64_t host_mode = chi_enter_float_mode();
    bool started = (!def || plan_race(race, def, &refusal) == CHI_OK) && start(race, seed, workers, &refusal) == CHI_OK;
    chi_leave_float_mode(host_mode);
    if (!started) {
        chi_race_destroy(race);
        chi_set_error(error, refusal.status, "%s", refusal.message);
        return NULL;
    }
    return race;
}

chi_race *chi_race_create(const chi_race_def *def, const chi_workers *workers, const chi_allocator *allocator,
                          chi_error *error) {
    return check_def(def, error) == CHI_OK ? create(def, NULL, def->seed, workers, allocator, error) : NULL;
}

chi_race *chi_race_create_sibling(const chi_race *original, uint32_t seed, const chi_workers *workers,
                                  const chi_allocator *allocator, chi_error *error) {
    if (check_present("the original race", original, error) != CHI_OK) {
        return NULL;
    }
    return create(NULL, original->plan, seed, workers, allocator, error);
}

void chi_race_destroy(chi_race *race) {
    if (race) {
        chi_world_destroy(race->world);
        chi_model_destroy(race->own_model);
        chi_arena_release(&race->memory);
    }
}
