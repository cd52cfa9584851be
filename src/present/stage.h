/* A stage's insides. */
#ifndef CHI_PRESENT_STAGE_H
#define CHI_PRESENT_STAGE_H

#include "base/bytes.h"
#include "chicane/render.h"
#include "present/channels.h"
#include "race/car.h"
#include "race/identity.h"
#include "track/manifest.h"

struct chi_stage {
    arena memory;                /* owns this struct and the arrays of `info` */
    chi_race_def def;            /* its cars are those below */
    chi_car *cars[CHI_MAX_CARS]; /* owned */
    chi_stage_info info;
    uint64_t digest; /* of the description; it ties wire messages to their stage */
    race_identity identity;

    channel_layout layout;
    uint32_t *item_channels; /* each item's first channel; CHI_NONE if it is derived, or cannot break */
    uint32_t standing_channels[CHI_MAX_CARS];
    uint32_t first_fragments[TRACK_MAX_ENTITIES]; /* each entity's, as an item */
};

/* Whether it has a known type, and names nothing that the stage lacks. */
bool chi_stage_allows_event(const chi_stage *stage, const chi_race_event *event);

/* The description's byte form. The definition's cars are not NULL. */
void chi_write_stage_description(byte_writer *writer, const chi_race_def *def);

/* Fills a definition for `track` with the cars that it puts in `cars`, which the caller destroys even on failure.
 * `error` is not NULL. */
chi_status chi_read_stage_description(byte_reader *reader, const chi_track *track, chi_race_def *def,
                                      chi_car *cars[CHI_MAX_CARS], const chi_allocator *allocator, chi_error *error);

#endif
