/* A small race to look at: armed cars in a yard, with two crates in their way, a gate that moves and a belt. */
#ifndef CHI_TESTS_SHOW_H
#define CHI_TESTS_SHOW_H

#include "chicane/recording.h"
#include "chicane/track.h"
#include "chicane/wire.h"

typedef struct blob {
    uint8_t *bytes; /* from malloc */
    size_t size;
} blob;

void blob_append(blob *whole, const void *bytes, size_t size);
blob blob_from_file(const char *path);

typedef struct show {
    blob baked;
    chi_track *track;
    chi_stage *stage;
    chi_race *race;
    chi_render_frame *frame;        /* of the race, after every step */
    chi_input inputs[CHI_MAX_CARS]; /* of the last step */
    chi_race_output output;
} show;

show show_start(uint32_t car_count, chi_debris_mode debris);
void show_step(show *self);
void show_end(show *self);

/* Steps a show that is at frame 0, and returns the finished recording. */
blob show_record(show *self, uint32_t frames);

chi_pose item_pose(const chi_render_view *view, uint32_t item);

/* The second frame has come over the wire: all is the same, within the stated precision. */
void expect_same_picture(const chi_stage *stage, const chi_render_view *truth, const chi_render_view *decoded);
void expect_pose_within_precision(const chi_stage *stage, uint32_t item, chi_pose truth, chi_pose decoded);

#endif
