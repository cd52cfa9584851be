/* What an earlier release wrote must still play. To write the samples of a version that is not yet released:
 *     CHICANE_WRITE_SAMPLES=1 build/release/test_stored_samples */
#include "present/recording.h"
#include "race/state.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/show.h"

#include <stdlib.h>

#define SAMPLE CHICANE_SOURCE_DIR "/tests/samples/recordings/version-1"

#define STAGE_SAMPLE CHICANE_SOURCE_DIR "/tests/samples/recordings/version-2.stage"

/* The samples of version 1 are a recording that goes past a key frame; its wire messages, each after its size; and the
 * last frame's opacities and poses, from the race. */
enum { FRAMES = 130, POSE_FIELDS = 8 };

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
    chi_recording *recording = open_sample();
    assert_int_equal(recording->stage->info.settings.work_budget, chi_default_settings().work_budget);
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

static chi_stage *with_budget(const chi_stage *original, uint32_t work_budget) {
    chi_race_def def = original->def;
    def.settings.work_budget = work_budget;
    chi_stage *stage = chi_stage_create(&def, NULL, NULL);
    require(stage);
    return stage;
}

TEST(the_default_budget_is_still_described_by_version_1) {
    chi_recording *recording = open_sample();
    const chi_stage_info *stored = &recording->stage->info;
    const uint32_t budgets[] = {0, chi_default_settings().work_budget};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        chi_stage *stage = with_budget(recording->stage, budgets[i]);
        assert_int_equal(stage->info.description_size, stored->description_size);
        assert_memory_equal(stage->info.description, stored->description, stored->description_size);
        chi_stage_destroy(stage);
    }
    chi_recording_destroy(recording);
}

TEST(the_description_of_version_2_opens) {
    enum { BUDGET = 54321 };
    chi_recording *recording = open_sample();
    chi_stage *made = with_budget(recording->stage, BUDGET);
    if (getenv("CHICANE_WRITE_SAMPLES")) {
        write_test_file(STAGE_SAMPLE, made->info.description, made->info.description_size);
    }
    blob file = blob_from_file(STAGE_SAMPLE);
    chi_stage *stored = chi_stage_open(recording->track, file.bytes, file.size, NULL, NULL);
    require(stored && file.bytes[4] == 2 && stored->digest == made->digest);
    chi_race *race = chi_stage_create_race(stored, NULL, NULL, NULL);
    require(race);
    assert_int_equal(chi_model_get_info(race->plan->model).settings.work_budget, BUDGET);
    chi_race_destroy(race);
    chi_stage_destroy(stored);
    chi_stage_destroy(made);
    free(file.bytes);
    chi_recording_destroy(recording);
}

RUN_TESTS(cmocka_unit_test(the_recording_of_version_1_plays), cmocka_unit_test(the_wire_of_version_1_decodes),
          cmocka_unit_test(the_default_budget_is_still_described_by_version_1),
          cmocka_unit_test(the_description_of_version_2_opens))
