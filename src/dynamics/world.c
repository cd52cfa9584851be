/* Plans all the memory that a world will ever use. */
#include "base/creation.h"
#include "dynamics/rows.h"

enum { MAX_WORKERS = 64 };

static void reserve_worker(const chi_model *model, arena *memory, worker *scratch) {
    size_t twigs = 0;
    for (const model_obstacle *obstacle = model->obstacles; obstacle < model->obstacles + model->obstacle_count;
         obstacle++) {
        twigs += obstacle->mesh ? obstacle->mesh->tree.twig_count : 0;
    }
    size_t freedoms =
        FIRST_FREEDOM + (size_t)model->link_count + (size_t)model->assembly_count * ROOT_FREEDOMS + LANE_COUNT;
    scratch->block_capacity = model->contact_capacity + model->hinge_count;
    scratch->segment_capacity = scratch->block_capacity * most_segments(model);
    scratch->manifolds = ARENA_RESERVE(memory, manifold, model->contact_capacity);
    scratch->blocks = ARENA_RESERVE(memory, block, scratch->block_capacity);
    scratch->sources = ARENA_RESERVE(memory, block_source, scratch->block_capacity);
    scratch->segments = ARENA_RESERVE(memory, segment, scratch->segment_capacity);
    scratch->change = ARENA_NEW(memory, float, freedoms);
    scratch->heading = ARENA_NEW(memory, float, freedoms);
    scratch->earlier = ARENA_NEW(memory, float, freedoms);
    scratch->whitened = ARENA_NEW(memory, double, hinge_freedom(model->most_links));
    scratch->wrenches = ARENA_NEW(memory, spatial, model->most_links);
    scratch->motions = ARENA_NEW(memory, spatial, model->most_links);
    scratch->accelerations = ARENA_NEW(memory, spatial, model->most_links);
    scratch->inertias = ARENA_NEW(memory, spatial_inertia, model->most_links);
    for (size_t i = 0; i < COUNT_OF(scratch->speeds); i++) {
        scratch->speeds[i] = ARENA_NEW(memory, double, model->most_links);
    }
    scratch->neighbours = ARENA_RESERVE(memory, neighbour, model->obstacle_count);
    scratch->twigs = ARENA_RESERVE(memory, uint32_t, twigs);
    scratch->finds = ARENA_RESERVE(memory, leaf_finds, twigs * LANE_COUNT);
    scratch->boxes = ARENA_RESERVE(memory, bounds, model->part_count);
    scratch->sorted_boxes = ARENA_RESERVE(memory, bounds, model->assembly_count);
    scratch->overlapped = ARENA_RESERVE(memory, uint32_t, model->assembly_count);
    scratch->touches = ARENA_RESERVE(memory, touch, TOUCH_CAPACITY);
}

static stepper *create_stepper(const chi_model *model, const chi_workers *host, arena *memory) {
    stepper *work = ARENA_NEW(memory, stepper, 1);
    if (!work) {
        return NULL;
    }
    work->host = host ? *host : (chi_workers){.count = 1};
    work->workers = ARENA_NEW(memory, worker, work->host.count);
    for (uint32_t i = 0; work->workers && i < work->host.count; i++) {
        reserve_worker(model, memory, &work->workers[i]);
    }
    work->assemblies = ARENA_NEW(memory, assembly_run, model->assembly_count);
    work->claims = ARENA_NEW(memory, claim, model->assembly_count);
    work->links = ARENA_NEW(memory, link_run, model->link_count);
    work->frames = chi_arena_reserve(memory, model->link_count, sizeof *work->frames);
    work->postures = ARENA_RESERVE(memory, link_posture, model->link_count);
    work->factors = ARENA_RESERVE(memory, hinge_factor, model->link_count);
    work->ledgers = ARENA_NEW(memory, link_ledger, model->has_ledgers ? model->link_count : 0);
    work->parts = ARENA_NEW(memory, part_run, model->part_count);
    work->enabled = ARENA_NEW(memory, uint32_t, model->assembly_count);
    work->along_x = ARENA_NEW(memory, ranked, model->assembly_count);
    work->islands = ARENA_NEW(memory, range, model->assembly_count);
    work->members = ARENA_NEW(memory, uint32_t, model->assembly_count);
    work->members_along_x = ARENA_NEW(memory, ranked, model->assembly_count);
    work->island_of = ARENA_NEW(memory, uint32_t, model->assembly_count);
    work->event_slots = ARENA_RESERVE(memory, chi_event, model->event_capacity);
    work->events = ARENA_RESERVE(memory, chi_event, model->event_capacity);
    work->event_ranks = ARENA_RESERVE(memory, ranked, model->event_capacity);
    return work;
}

static chi_status check_workers(const chi_workers *workers, chi_error *error) {
    CHI_TRY(chi_check_whole("the workers' count", workers->count, 1, MAX_WORKERS, error));
    return workers->run ? CHI_OK : chi_fail(error, CHI_ERROR_ARGUMENT, "the workers' run function is NULL");
}

chi_world *chi_world_create(const chi_model *model, const chi_workers *workers, const chi_allocator *allocator,
                            chi_error *error) {
    if (workers && check_workers(workers, error) != CHI_OK) {
        return NULL;
    }
    arena memory;
    chi_world *world = chi_begin_object("the model", model, sizeof *world, allocator, &memory, error);
    if (!world) {
        return NULL;
    }
    world->model = model;
    world->stepper = create_stepper(model, workers, &memory);
    chi_state_allocate(model, &memory, &world->state);
    chi_state_allocate(model, &memory, &world->spare);
    if (!chi_keep_if_whole(world, &memory, error)) {
        return NULL;
    }
    world->memory = memory;
    chi_state_copy(model, &world->state, &model->initial);
    return world;
}

void chi_world_destroy(chi_world *world) {
    if (world) {
        chi_arena_release(&world->memory);
    }
}

const chi_model *chi_world_model(const chi_world *world) { return world ? world->model : NULL; }

uint64_t chi_world_frame(const chi_world *world) { return world ? world->state.frame : 0; }

void chi_world_forget_output(chi_world *world) {
    for (uint32_t i = 0; world->model->has_ledgers && i < world->model->link_count; i++) {
        world->stepper->ledgers[i].frame = (spatial){ZERO, ZERO};
    }
}

void chi_world_forget_steps(chi_world *world) {
    chi_world_forget_output(world);
    world->stepper->undisturbed = false;
}
