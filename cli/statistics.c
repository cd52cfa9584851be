#include "statistics.h"

#include "base/error.h"
#include "system.h"

#include <inttypes.h>
#include <stdlib.h>

/* One save is too short for the clock, so they are timed in batches. */
enum { SNAPSHOT_SAMPLES = 9, SNAPSHOT_BATCH = 8 };

static const struct {
    chi_cap bit;
    const char *name;
} CAPS[] = {{CHI_CAP_SPEED, "speed"},
            {CHI_CAP_SPIN, "spin"},
            {CHI_CAP_CCD_BUDGET, "ccd_budget"},
            {CHI_CAP_ITERATIONS, "iterations"},
            {CHI_CAP_CONTACTS, "contacts"},
            {CHI_CAP_EVENTS, "events"},
            {CHI_CAP_POSITION, "position"},
            {CHI_CAP_WORK_BUDGET, "work_budget"},
            {CHI_CAP_CRUSH, "crush"}};

void cli_statistics_release(run_statistics *statistics) {
    free(statistics->step_us.items);
    *statistics = (run_statistics){0};
}

chi_status cli_statistics_add(run_statistics *statistics, double step_us, const chi_step_output *output,
                              chi_error *error) {
    chi_allocator allocator = chi_allocator_or_default(NULL);
    if (!LIST_PUSH(&allocator, &statistics->step_us, step_us)) {
        return chi_out_of_memory(error);
    }
    statistics->hits += output->hits;
    statistics->stops += output->stops;
    statistics->solves += output->solves;
    statistics->iterations += output->iterations;
    statistics->most_work = output->work > statistics->most_work ? output->work : statistics->most_work;
    statistics->work += output->work;
    statistics->crush_frames += (output->caps & CHI_CAP_CRUSH) != 0;
    statistics->caps |= output->caps;
    statistics->lost_time += output->lost_time;
    if (output->deepest_sink > statistics->deepest_sink) {
        statistics->deepest_sink = output->deepest_sink;
    }
    return CHI_OK;
}

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* To the nanosecond. */
static double quantile_us(double *times, size_t count, double share) {
    if (count == 0) {
        return 0;
    }
    qsort(times, count, sizeof *times, compare_times);
    size_t at = (size_t)(share * (double)count);
    return (double)(uint64_t)(1000 * times[at < count ? at : count - 1] + 0.5) / 1000;
}

double cli_statistics_quantile(run_statistics *statistics, double share) {
    return quantile_us(statistics->step_us.items, statistics->step_us.count, share);
}

/* The rollback path of a world or a race. */
typedef struct snapshot_calls {
    void *subject;
    size_t capacity;
    chi_status (*save)(void *subject, void *bytes, size_t capacity, size_t *size, chi_error *error);
    chi_status (*restore)(void *subject, const void *bytes, size_t size, chi_error *error);
} snapshot_calls;

static chi_status time_batches(run_statistics *statistics, const snapshot_calls *calls, void *bytes, chi_error *error) {
    double saves[SNAPSHOT_SAMPLES], restores[SNAPSHOT_SAMPLES];
    for (int sample = 0; sample < SNAPSHOT_SAMPLES; sample++) {
        double start = cli_now_us();
        for (int i = 0; i < SNAPSHOT_BATCH; i++) {
            CHI_TRY(calls->save(calls->subject, bytes, calls->capacity, &statistics->snapshot_bytes, error));
        }
        double middle = cli_now_us();
        for (int i = 0; i < SNAPSHOT_BATCH; i++) {
            CHI_TRY(calls->restore(calls->subject, bytes, statistics->snapshot_bytes, error));
        }
        restores[sample] = (cli_now_us() - middle) / SNAPSHOT_BATCH;
        saves[sample] = (middle - start) / SNAPSHOT_BATCH;
    }
    statistics->save_us = quantile_us(saves, SNAPSHOT_SAMPLES, 0.5);
    statistics->restore_us = quantile_us(restores, SNAPSHOT_SAMPLES, 0.5);
    return CHI_OK;
}

static chi_status time_snapshot(run_statistics *statistics, const snapshot_calls *calls, chi_error *error) {
    void *bytes = malloc(calls->capacity);
    chi_status status = bytes ? time_batches(statistics, calls, bytes, error) : chi_out_of_memory(error);
    free(bytes);
    return status;
}

static chi_status save_world(void *world, void *bytes, size_t capacity, size_t *size, chi_error *error) {
    return chi_world_save(world, bytes, capacity, size, error);
}

static chi_status restore_world(void *world, const void *bytes, size_t size, chi_error *error) {
    return chi_world_restore_own(world, bytes, size, error);
}

chi_status cli_statistics_time_world(run_statistics *statistics, const chi_model *model, chi_world *world,
                                     chi_error *error) {
    snapshot_calls calls = {world, chi_model_snapshot_capacity(model), save_world, restore_world};
    return time_snapshot(statistics, &calls, error);
}

static chi_status save_race(void *race, void *bytes, size_t capacity, size_t *size, chi_error *error) {
    return chi_race_save(race, bytes, capacity, size, error);
}

static chi_status restore_race(void *race, const void *bytes, size_t size, chi_error *error) {
    return chi_race_restore_own(race, bytes, size, error);
}

chi_status cli_statistics_time_race(run_statistics *statistics, chi_race *race, chi_error *error) {
    snapshot_calls calls = {race, chi_race_get_info(race).snapshot_capacity, save_race, restore_race};
    return time_snapshot(statistics, &calls, error);
}

void cli_statistics_report(run_statistics *statistics, uint64_t hash, report *out) {
    cli_report_hash(out, "hash", hash);
    cli_report_count(out, "frames", statistics->step_us.count);
    cli_report_number(out, "step_p50_us", cli_statistics_quantile(statistics, 0.5));
    cli_report_number(out, "step_p95_us", cli_statistics_quantile(statistics, 0.95));
    cli_report_number(out, "step_max_us", cli_statistics_quantile(statistics, 1));
    cli_report_count(out, "snapshot_bytes", statistics->snapshot_bytes);
    cli_report_number(out, "save_us", statistics->save_us);
    cli_report_number(out, "restore_us", statistics->restore_us);
    cli_report_count(out, "hits", statistics->hits);
    cli_report_count(out, "stops", statistics->stops);
    cli_report_number(out, "lost_time_s", statistics->lost_time);
    cli_report_number(out, "deepest_sink_m", statistics->deepest_sink);
    cli_report_count(out, "solves", statistics->solves);
    cli_report_count(out, "iterations", statistics->iterations);
    cli_report_count(out, "crush_frames", statistics->crush_frames);
    cli_report_count(out, "work_mean", statistics->step_us.count ? statistics->work / statistics->step_us.count : 0);
    cli_report_count(out, "work_max", statistics->most_work);
    cli_report_array(out, "caps");
    for (size_t i = 0; i < COUNT_OF(CAPS); i++) {
        if (statistics->caps & (uint32_t)CAPS[i].bit) {
            cli_report_text(out, NULL, CAPS[i].name);
        }
    }
    cli_report_close(out);
}

void cli_statistics_print(run_statistics *statistics, uint64_t hash) {
    printf("frame time  %.1f us median, %.1f us 95th percentile, %.1f us worst, over %zu frames\n",
           cli_statistics_quantile(statistics, 0.5), cli_statistics_quantile(statistics, 0.95),
           cli_statistics_quantile(statistics, 1), statistics->step_us.count);
    printf("snapshot    %zu bytes, saved in %.2f us and restored in %.2f us\n", statistics->snapshot_bytes,
           statistics->save_us, statistics->restore_us);
    printf("solver      %" PRIu64 " solves, %" PRIu64 " iterations, deepest contact %.3f mm\n", statistics->solves,
           statistics->iterations, 1000 * statistics->deepest_sink);
    printf("sweeps      %" PRIu64 " hits, %" PRIu64 " stops, %.3g s lost\n", statistics->hits, statistics->stops,
           statistics->lost_time);
    if (statistics->crush_frames) {
        printf("crushes     in %" PRIu64 " frames\n", statistics->crush_frames);
    }
    if (statistics->caps) {
        fputs("caps       ", stdout);
        for (size_t i = 0; i < COUNT_OF(CAPS); i++) {
            if (statistics->caps & (uint32_t)CAPS[i].bit) {
                printf(" %s", CAPS[i].name);
            }
        }
        putchar('\n');
    }
    printf("state hash  %016" PRIx64 "\n", hash);
}
