/* What a run cost: the keys that sim and race share. */
#ifndef CHI_CLI_STATISTICS_H
#define CHI_CLI_STATISTICS_H

#include "base/memory.h"
#include "chicane/world.h"
#include "report.h"

/* Start it zeroed. */
typedef struct run_statistics {
    LIST(double) step_us;
    uint64_t hits, stops, solves, iterations;
    uint32_t caps;
    double lost_time, deepest_sink;
    size_t snapshot_bytes;
    double save_us, restore_us;
} run_statistics;

void cli_statistics_release(run_statistics *statistics);

/* Records one frame that took `step_us`. */
chi_status cli_statistics_add(run_statistics *statistics, double step_us, const chi_step_output *output,
                              chi_error *error);

/* The rollback path of a world or a race. */
typedef struct snapshot_calls {
    void *subject;
    size_t capacity;
    chi_status (*save)(void *subject, void *bytes, size_t capacity, size_t *size, chi_error *error);
    chi_status (*restore)(void *subject, const void *bytes, size_t size, chi_error *error);
} snapshot_calls;

/* Takes the median time to save and to restore the subject, which ends as it was. */
chi_status cli_statistics_time_snapshot(run_statistics *statistics, const snapshot_calls *calls, chi_error *error);

/* The frame time that `share` of the frames do not exceed. It sorts the times. */
double cli_statistics_quantile(run_statistics *statistics, double share);

/* Adds the keys to an open object. */
void cli_statistics_report(run_statistics *statistics, uint64_t hash, report *out);
/* The same for a person, on standard output. */
void cli_statistics_print(run_statistics *statistics, uint64_t hash);

#endif
