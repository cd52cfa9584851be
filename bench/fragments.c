/* Times eight cars on `works` while 64 fragments are in the physics, and prints the keys of `chicane race --json`.
 * No race breaks that much by itself, so this breaks the next entity whenever there are fewer. */
#include "chicane/track.h"
#include "files/builtin.h"
#include "message.h"
#include "race/state.h"
#include "statistics.h"
#include "system.h"

enum { FRAMES = 600, FRAGMENTS = 64 };

static chi_race *create_race(chi_error *error) {
    const builtin_track *works = builtin_track_named("works");
    chi_track *track = chi_track_bake(works->bytes, works->size, NULL, NULL, NULL, NULL, error);
    chi_race_def def = chi_default_race_def();
    def.track = track;
    def.car_count = CHI_MAX_CARS;
    def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    chi_race *race = track ? chi_race_create(&def, NULL, NULL, error) : NULL;
    chi_track_destroy(track);
    return race;
}

static chi_status keep_fragments_active(chi_race *race, uint32_t *next_entity, chi_error *error) {
    while (chi_race_get_info(race).active_fragments < FRAGMENTS) {
        if (*next_entity == chi_race_get_info(race).entity_count) {
            return chi_fail(error, CHI_ERROR_LIMIT, "works has too little left to break");
        }
        chi_strain_entity(race_scenery(race), (*next_entity)++, HUGE_VALUE);
    }
    return CHI_OK;
}

static chi_status measure(chi_race *race, run_statistics *statistics, chi_error *error) {
    chi_input inputs[CHI_MAX_CARS];
    for (int car = 0; car < CHI_MAX_CARS; car++) {
        inputs[car] = (chi_input){.throttle = UINT8_MAX};
    }
    uint32_t next_entity = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        CHI_TRY(keep_fragments_active(race, &next_entity, error));
        double start = cli_now_us();
        chi_race_output output = chi_race_step(race, inputs);
        CHI_TRY(cli_statistics_add(statistics, cli_now_us() - start, &output.physics, error));
        /* The snapshot is timed while the fragments lie on the ground, with their contacts. */
        if (frame == FRAMES / 4) {
            CHI_TRY(cli_statistics_time_race(statistics, race, error));
        }
    }
    return CHI_OK;
}

int main(void) {
    chi_error error;
    run_statistics statistics = {0};
    chi_race *race = create_race(&error);
    bool measured = race && measure(race, &statistics, &error) == CHI_OK;
    if (measured) {
        report out = cli_report_begin(stdout);
        cli_statistics_report(&statistics, chi_race_hash(race), &out);
        cli_report_end(&out);
    }
    cli_statistics_release(&statistics);
    chi_race_destroy(race);
    return measured ? 0 : cli_refuse_file("works", &error);
}
