#include "track.h"

#include "fuzz.h"

#include "base/memory.h"
#include "chicane/race.h"

#include <string.h>

enum { FRAMES = 2 };

static void race_on(const chi_track *track) {
    chi_race_def def = chi_default_race_def();
    def.track = track;
    def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    chi_error error = {0};
    chi_race *race = chi_race_create(&def, NULL, fuzz_allocator(), &error);
    FUZZ_REQUIRE(race || strstr(error.message, "route"));
    if (race) {
        fuzz_step_world(chi_race_model(race), chi_race_world(race), FRAMES);
    }
    chi_race_destroy(race);
}

void fuzz_bake(const void *source, size_t size, const chi_bake_options *options) {
    const chi_allocator *allocator = fuzz_allocator();
    chi_error error = {0};
    uint8_t *baked = NULL;
    size_t baked_size = 0;
    chi_track *track = chi_track_bake(source, size, options, &baked, &baked_size, allocator, &error);
    if (!track) {
        fuzz_require_refusal(&error);
        return;
    }
    chi_track_info info = chi_track_get_info(track);
    chi_track *admitted = chi_track_admit(baked, baked_size, info.cid, allocator, NULL);
    chi_track *again = chi_track_bake(baked, baked_size, NULL, NULL, NULL, allocator, NULL);
    FUZZ_REQUIRE(admitted && again && strcmp(chi_track_get_info(again).cid, info.cid) == 0);
    race_on(admitted);
    chi_track_destroy(track);
    chi_track_destroy(admitted);
    chi_track_destroy(again);
    chi_release(allocator, baked);
}
