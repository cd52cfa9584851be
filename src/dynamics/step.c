/* One frame. */
#include "base/float_mode.h"
#include "dynamics/ccd.h"
#include "dynamics/impulses.h"
#include "dynamics/islands.h"
#include "dynamics/limits.h"

#include <string.h>

/* Fewer parts than this take less time than it does to hand them to another thread. */
enum { LEAST_TASK_PARTS = 16 };

static void add_tally(tally *sum, const tally *more) {
    sum->caps |= more->caps;
    sum->hits += more->hits;
    sum->stops += more->stops;
    sum->solves += more->solves;
    sum->iterations += more->iterations;
    sum->lost_time += more->lost_time;
    sum->deepest_sink = most(sum->deepest_sink, more->deepest_sink);
}

/* Whether the parts' poses, and what is near them, are to the bit what placing and searching would give again. */
static bool stays_placed(const chi_world *world, uint32_t assembly) {
    const stepper *work = world->stepper;
    return work->undisturbed && world->model->assemblies[assembly].one_outline && !work->assemblies[assembly].by_moving;
}

static void begin_frame(chi_world *world, island *between) {
    const chi_model *model = world->model;
    stepper *work = world->stepper;
    uint32_t count = 0;
    bool changed = false;
    chi_world_forget_output(world);
    for (uint32_t assembly = 0; assembly < model->assembly_count; assembly++) {
        slot_counts touches = world->state.counts[assembly];
        work->claims[assembly].event_count = 0;
        if (world->state.enabled[model->assemblies[assembly].tree]) {
            changed |= count >= work->enabled_count || work->enabled[count] != assembly;
            work->enabled[count++] = assembly;
            work->assemblies[assembly].placed &= stays_placed(world, assembly);
        } else if (touches.contacts || touches.overlaps) {
            chi_end_all_touches(between, assembly);
        }
    }
    for (uint32_t i = 0; i < count && (changed || count != work->enabled_count); i++) {
        work->along_x[i].index = work->enabled[i];
    }
    work->enabled_count = count;
    work->undisturbed = true;
}

static uint32_t take_island(worker *owner) {
    return atomic_fetch_add_explicit(&owner->next_island, 1, memory_order_relaxed);
}

/* Which task runs an island changes nothing, so the tasks can even out work that cannot be foreseen. */
static void run_task(void *data, uint32_t index) {
    USE_STANDARD_FLOAT_MODE();
    chi_world *world = data;
    const stepper *work = world->stepper;
    for (uint32_t turn = 0; turn < work->task_count; turn++) {
        worker *owner = &work->workers[(index + turn) % work->task_count];
        for (uint32_t i = take_island(owner); i < owner->island_end; i = take_island(owner)) {
            chi_run_island(world, &work->workers[index], work->islands[i]);
        }
    }
}

static uint64_t island_parts(const chi_world *world, uint32_t index) {
    range members = world->stepper->islands[index];
    uint64_t parts = 0;
    EACH_LISTED(assembly, world->stepper->members + members.first, members.count) {
        parts += world->model->assemblies[assembly].parts.count;
    }
    return parts;
}

/* Each task gets a run of islands with about the same number of parts. */
static uint32_t share_islands(const chi_world *world) {
    stepper *work = world->stepper;
    uint64_t total = 0;
    for (uint32_t i = 0; i < work->island_count && work->host.count > 1; i++) {
        total += island_parts(world, i);
    }
    uint64_t tasks = total / LEAST_TASK_PARTS < work->host.count ? total / LEAST_TASK_PARTS : work->host.count;
    uint32_t count = 0;
    uint64_t given = 0;
    atomic_store_explicit(&work->workers[0].next_island, 0, memory_order_relaxed);
    for (uint32_t i = 0; i + 1 < work->island_count && count + 1 < tasks; i++) {
        given += island_parts(world, i);
        if (given * tasks >= total * (count + 1)) {
            work->workers[count++].island_end = i + 1;
            atomic_store_explicit(&work->workers[count].next_island, i + 1, memory_order_relaxed);
        }
    }
    work->workers[count].island_end = work->island_count;
    return count + 1;
}

static void run_islands(chi_world *world) {
    stepper *work = world->stepper;
    work->task_count = share_islands(world);
    if (work->task_count > 1) {
        work->host.run(work->host.context, run_task, world, work->task_count);
        return;
    }
    for (uint32_t i = 0; i < work->island_count; i++) {
        chi_run_island(world, work->workers, work->islands[i]);
    }
}

static void run_substep(chi_world *world, tally *sum) {
    stepper *work = world->stepper;
    chi_form_islands(world);
    do {
        run_islands(world);
    } while (chi_mend_islands(world));
    EACH_ENABLED(assembly, work) {
        const model_assembly *plan = &world->model->assemblies[assembly];
        if (work->claims[assembly].leader == assembly) {
            add_tally(sum, &work->claims[assembly].tally);
        }
        for (uint32_t i = 1; plan->reports_loads && i < plan->links.count; i++) {
            link_ledger *ledger = &work->ledgers[plan->links.first + i];
            ledger->frame = spatial_add(ledger->frame, ledger->substep);
        }
    }
}

static void hold_in_range(root_state *root, tally *sum) {
    vec3 held = vec3_least(vec3_most(root->position, splat(-MAX_COORDINATE)), splat(MAX_COORDINATE));
    if (!vec3_is_zero(sub(held, root->position))) {
        root->position = held;
        root->velocity = ZERO;
        sum->caps |= CHI_CAP_POSITION;
    }
}

static void end_frame(chi_world *world, island *between) {
    const chi_model *model = world->model;
    world_state *state = &world->state;
    EACH_ENABLED(assembly, world->stepper) {
        chi_cap_velocities(between, assembly);
        hold_in_range(&state->roots[assembly], &between->tally);
    }
    for (uint32_t body = 0; model->root_count > model->assembly_count && body < model->body_count; body++) {
        const model_body *plan = &model->bodies[body];
        if (plan->type == CHI_BODY_KINEMATIC && plan->root != CHI_NONE && state->enabled[body]) {
            state->roots[plan->root] = chi_glide(model, state, body, model->settings.substeps);
            hold_in_range(&state->roots[plan->root], &between->tally);
        }
    }
    world->stepper->undisturbed &= !(between->tally.caps & CHI_CAP_POSITION);
    if (state->has_loads) {
        memset(state->loads, 0, model->link_count * sizeof *state->loads);
        state->has_loads = false;
    }
    state->frame++;
}

/* In order of time, and then of assembly. */
static uint32_t merge_events(const chi_world *world) {
    stepper *work = world->stepper;
    uint32_t count = 0;
    for (uint32_t assembly = 0; assembly < world->model->assembly_count; assembly++) {
        EACH_IN_RANGE(slot, world->model->assemblies[assembly].events.first, work->claims[assembly].event_count) {
            work->event_ranks[count++] = (ranked){work->event_slots[slot].time, slot};
        }
    }
    chi_rank(work->event_ranks, count);
    for (uint32_t i = 0; i < count; i++) {
        work->events[i] = work->event_slots[work->event_ranks[i].index];
    }
    return count;
}

chi_step_output chi_world_step(chi_world *world) {
    if (!world) {
        return (chi_step_output){0};
    }
    USE_STANDARD_FLOAT_MODE();
    stepper *work = world->stepper;
    work->substep = 0;
    island between = empty_island(world, work->workers);
    begin_frame(world, &between);
    for (; work->substep < world->model->settings.substeps; work->substep++) {
        run_substep(world, &between.tally);
    }
    work->substep = 0;
    end_frame(world, &between);
    uint32_t event_count = merge_events(world);
    const tally *sum = &between.tally;
    return (chi_step_output){work->events,   event_count,       sum->caps,   sum->hits,       sum->stops,
                             sum->lost_time, sum->deepest_sink, sum->solves, sum->iterations, {0}};
}
