/* What a run cost: the keys that sim and race share. */
#ifndef CHI_CLI_STATISTICS_H
#define CHI_CLI_STATISTICS_H

#include "base/memory.h"
#include "chicane/race.h"
#include "report.h"

/* Start it zeroed. */
typedef struct run_statistics {
    LIST(double) step_us;
    uint64_t hits, stops, solves, iterations, work, most_work, crush_frames;
    uint32_t caps;
    double lost_time, deepest_sink;
    size_t snapshot_bytes;
    double save_us, restore_us;
} run_statistics;

void cli_statistics_release(run_statistics *statistics);

/* Records one frame that took `step_us`. */
chi_status cli_statistics_add(run_statistics *statistics, double step_us, const chi_step_output *output,
                              chi_error *error);

/* These take the median time to save and to restore by the rollback path. The world or race ends as it was. */
chi_status cli_statistics_time_world(run_statistics *statistics, const chi_model *model, chi_world *world,
                                     chi_error *error);
chi_status cli_statistics_time_race(run_statistics *statistics, chi_race *race, chi_error *error);

/* The frame time that `share` of the frames do not exceed. It sorts the times. */
double cli_statistics_quantile(run_statistics *statistics, double share);

/* Adds the keys to an open object. */
void cli_statistics_report(run_statistics *statistics, uint64_t hash, report *out);
/* The same for a person, on standard output. */
void cli_statistics_print(run_statistics *statistics, uint64_t hash);

#endif
