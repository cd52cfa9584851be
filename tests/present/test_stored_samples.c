/* What an earlier release wrote must still play. To write the samples of a version that is not yet released:
 *     CHICANE_WRITE_SAMPLES=1 build/release/test_stored_samples */
#include "present/recording.h"
#include "support/expect.h"
#include "support/show.h"

#include <stdio.h>
#include <stdlib.h>

#define SAMPLE CHICANE_SOURCE_DIR "/tests/samples/recordings/version-1"

/* Past a key frame. */
enum { FRAMES = 130, POSE_FIELDS = 8 };

static void write_file(const char *path, blob contents) {
    FILE *stream = fopen(path, "wb");
    require(stream && fwrite(contents.bytes, 1, contents.size, stream) == contents.size && fclose(stream) == 0);
    free(contents.bytes);
}

/* The recording; its wire messages, each after its size; and the last frame's opacities and poses, from the race. */
static void write_samples(void) {
    show run = show_start(2, CHI_DEBRIS_PHYSICAL);
    blob file = show_record(&run, FRAMES);
    chi_recording *recording = chi_recording_open(file.bytes, file.size, NULL, NULL);
    require(recording);
    blob wire = {0};
    for (uint32_t number = 0; number <= FRAMES; number++) {
        recorded_frame frame = chi_recording_frame(recording, number);
        blob_append(&wire, (uint8_t[]){(uint8_t)frame.message_size, (uint8_t)(frame.message_size >> 8U)}, 2);
        blob_append(&wire, frame.message, frame.message_size);
    }
    blob poses = {0};
    chi_render_view view = chi_render_frame_get_view(run.frame);
    for (uint32_t i = 0; i < POSE_FIELDS * view.item_count; i++) {
        uint32_t item = i / POSE_FIELDS;
        uint32_t field = i % POSE_FIELDS;
        char text[32];
        snprintf(text, sizeof text, "%.15g%c", field ? view.poses[7 * item + field - 1] : view.opacities[item],
                 field == POSE_FIELDS - 1 ? '\n' : ' ');
        blob_append(&poses, text, strlen(text));
    }
    write_file(SAMPLE ".chr", file);
    write_file(SAMPLE ".wire", wire);
    write_file(SAMPLE ".txt", poses);
    chi_recording_destroy(recording);
    show_end(&run);
}

static void expect_last_picture(const chi_render_frame *frame) {
    chi_render_view view = chi_render_frame_get_view(frame);
    require(view.frame == FRAMES && view.broken[0] && !view.broken[2]);
    blob poses = blob_from_file(SAMPLE ".txt");
    blob_append(&poses, "", 1);
    char *at = (char *)poses.bytes;
    for (uint32_t item = 0; item < view.item_count; item++) {
        double row[POSE_FIELDS];
        for (int i = 0; i < POSE_FIELDS; i++) {
            row[i] = strtod(at, &at);
        }
        expect_near(view.opacities[item], row[0], 1.0 / 128);
        chi_pose truth = {{row[1], row[2], row[3]}, {row[4], row[5], row[6], row[7]}};
        if (row[0] > 0) {
            expect_pose_within_precision(frame->stage, item, truth, item_pose(&view, item));
        }
    }
    assert_string_equal(at, "\n");
    free(poses.bytes);
}

static chi_recording *open_sample(void) {
    blob file = blob_from_file(SAMPLE ".chr");
    chi_error error;
    chi_recording *recording = chi_recording_open(file.bytes, file.size, NULL, &error);
    free(file.bytes);
    assert_string_equal(recording ? "" : error.message, "");
    require(recording);
    return recording;
}

TEST(the_recording_of_version_1_plays) {
    if (getenv("CHICANE_WRITE_SAMPLES")) {
        write_samples();
    }
    chi_recording *recording = open_sample();
    require(recording->info.end == CHI_RECORDING_WHOLE && recording->info.last_frame == FRAMES);
    chi_render_frame *frame = chi_render_frame_create(recording->stage, NULL, NULL);
    expect_ok(chi_recording_seek(recording, FRAMES, frame, NULL, NULL));
    expect_last_picture(frame);
    chi_render_frame_destroy(frame);
    chi_recording_destroy(recording);
}

TEST(the_wire_of_version_1_decodes) {
    chi_recording *recording = open_sample();
    chi_wire_decoder *decoder = chi_wire_decoder_create(recording->stage, NULL, NULL);
    chi_render_frame *frame = chi_render_frame_create(recording->stage, NULL, NULL);
    blob wire = blob_from_file(SAMPLE ".wire");
    for (byte_reader reader = reader_over(wire.bytes, wire.size); reader_left(&reader);) {
        size_t size = read_u16(&reader);
        expect_ok(chi_wire_decode(decoder, read_span(&reader, size), size, frame, NULL));
    }
    expect_last_picture(frame);
    free(wire.bytes);
    chi_render_frame_destroy(frame);
    chi_wire_decoder_destroy(decoder);
    chi_recording_destroy(recording);
}

RUN_TESTS(cmocka_unit_test(the_recording_of_version_1_plays), cmocka_unit_test(the_wire_of_version_1_decodes))
