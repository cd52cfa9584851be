#include "step/tasks.h"

#include "base/float_mode.h"
#include "step/islands.h"
#include "step/substep.h"

/* Fewer parts than this take less time than it does to hand them to another thread. */
enum { LEAST_TASK_PARTS = 16 };

static uint32_t take_island(worker *owner) {
    return atomic_fetch_add_explicit(&owner->next_island, 1, memory_order_relaxed);
}

/* Which task runs an island changes nothing, so the tasks can even out work that cannot be foreseen. */
static void run_task(void *data, uint32_t index) {
    USE_STANDARD_FLOAT_MODE();
    step_context *step = data;
    for (uint32_t turn = 0; turn < step->task_count; turn++) {
        worker *owner = &step->workers[(index + turn) % step->task_count];
        for (uint32_t i = take_island(owner); i < owner->island_end; i = take_island(owner)) {
            chi_run_island(step, &step->workers[index], step->islands->ranges[i]);
        }
    }
}

static uint64_t island_parts(const step_context *step, uint32_t index) {
    range members = step->islands->ranges[index];
    uint64_t parts = 0;
    EACH_LISTED(assembly, step->islands->members + members.first, members.count) {
        parts += step->model->assemblies[assembly].parts.count;
    }
    return parts;
}

/* Each task gets a run of islands with about the same number of parts. */
static uint32_t share_islands(const step_context *step) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < step->islands->count && step->host.count > 1; i++) {
        total += island_parts(step, i);
    }
    uint64_t tasks = total / LEAST_TASK_PARTS < step->host.count ? total / LEAST_TASK_PARTS : step->host.count;
    uint32_t count = 0;
    uint64_t given = 0;
    atomic_store_explicit(&step->workers[0].next_island, 0, memory_order_relaxed);
    for (uint32_t i = 0; i + 1 < step->islands->count && count + 1 < tasks; i++) {
        given += island_parts(step, i);
        if (given * tasks >= total * (count + 1)) {
            step->workers[count++].island_end = i + 1;
            atomic_store_explicit(&step->workers[count].next_island, i + 1, memory_order_relaxed);
        }
    }
    step->workers[count].island_end = step->islands->count;
    return count + 1;
}

void chi_run_islands(step_context *step) {
    step->task_count = share_islands(step);
    if (step->task_count > 1) {
        step->host.run(step->host.context, run_task, step, step->task_count);
        return;
    }
    for (uint32_t i = 0; i < step->islands->count; i++) {
        chi_run_island(step, step->workers, step->islands->ranges[i]);
    }
}
