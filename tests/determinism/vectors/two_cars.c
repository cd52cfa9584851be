/* Two cars on the track with the most going on, one of them armed. */
#include "determinism/vectors/yard.h"

#include "chicane/car.h"

YARD_VECTOR(two_car_race) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    CHI_TRY(vector_input(place->log, "assets/tracks/works.glb", &bytes, &size, place->error));
    place->track = chi_track_bake(bytes, size, NULL, NULL, NULL, NULL, place->error);
    place->car = place->track ? chi_car_builtin("standard+blade+launcher", NULL, place->error) : NULL;
    if (!place->car) {
        return place->error->status;
    }
    place->def.cars[0] = place->car;
    place->def.car_count = 2;
    place->def.seed = 1;
    place->def.settings.debris_mode = CHI_DEBRIS_PHYSICAL;
    CHI_TRY(yard_start(place));
    uint32_t seen = 0;
    for (uint32_t second = 1; second <= 5; second++) {
        seen |= yard_drive(place, (chi_input){.throttle = 255, .fire = CHI_FIRE_LAUNCHER | CHI_FIRE_BLADE},
                           CHI_FRAMES_PER_SECOND);
        vector_note_hash(place->log, chi_race_hash(place->race), "second-%u", second);
    }
    EXPECT(seen & 1 << CHI_RACE_EVENT_SHOT && seen & 1 << CHI_RACE_EVENT_BREAK);
    EXPECT(yard_car(place, 0).distance > 2 && yard_car(place, 1).distance > 2);
    return yard_note(place, "snapshot");
}
