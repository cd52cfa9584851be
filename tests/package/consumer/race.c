/* usage: race TRACK.glb   Races two cars for five seconds, and prints the state hash. */
#include <chicane/race.h>
#include <chicane/track.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static chi_track *load_track(const char *path, chi_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    void *bytes = malloc(CHI_MAX_TRACK_BYTES);
    size_t size = bytes ? fread(bytes, 1, CHI_MAX_TRACK_BYTES, file) : 0;
    chi_track *track = chi_track_bake(bytes, size, NULL, NULL, NULL, NULL, error);
    free(bytes);
    fclose(file);
    return track;
}

int main(int count, char **words) {
    chi_error error = {CHI_ERROR_ARGUMENT, "the track cannot be opened"};
    chi_track *track = count == 2 ? load_track(words[1], &error) : NULL;
    chi_race_def def = chi_default_race_def();
    def.track = track;
    def.car_count = 2;
    chi_race *race = track ? chi_race_create(&def, NULL, NULL, &error) : NULL;
    chi_track_destroy(track);
    if (!race) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const chi_input inputs[2] = {{.throttle = 255}, {.throttle = 255}};
    for (int frame = 0; frame < 5 * CHI_FRAMES_PER_SECOND; frame++) {
        chi_race_step(race, inputs);
    }
    chi_car_state car = {0};
    chi_race_get_car(race, 0, &car, NULL);
    printf("%016" PRIx64 "\n", chi_race_hash(race));
    chi_race_destroy(race);
    return car.distance > 5 ? 0 : 1;
}
