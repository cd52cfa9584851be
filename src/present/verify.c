/* Resimulates a recording, and compares every frame's hash and wire message with the recorded ones. */
#include "present/recording.h"

#include "base/check.h"
#include "base/error.h"

typedef struct rerun {
    chi_race *race;
    chi_render_frame *frame;
    chi_wire_encoder *encoder;
} rerun;

static chi_status judge_frame(const chi_recording *recording, const rerun *run, uint64_t number, chi_verdict *verdict,
                              chi_error *error) {
    recorded_frame recorded = chi_recording_frame(recording, number);
    chi_race_output output = {0};
    if (number > 0) {
        output = chi_race_step(run->race, recorded.inputs);
    }
    chi_wire_message message;
    bool key = recording->frames.items[number].key == number;
    CHI_TRY(chi_render_frame_capture(run->frame, run->race, output.events, output.event_count, error));
    CHI_TRY(chi_wire_encode(run->encoder, run->frame, key, &message, error));

    *verdict =
        (chi_verdict){.frame = number, .recorded_hash = recorded.hash, .computed_hash = chi_race_hash(run->race)};
    if (verdict->computed_hash != recorded.hash) {
        verdict->type = CHI_VERDICT_HASH_DIFFERS;
    } else if (message.size != recorded.message_size || memcmp(message.bytes, recorded.message, message.size) != 0) {
        verdict->type = CHI_VERDICT_PICTURE_DIFFERS;
    }
    return CHI_OK;
}

chi_status chi_recording_verify(const chi_recording *recording, chi_verdict *verdict, chi_error *error) {
    CHI_TRY(check_present("the recording", recording, error));
    CHI_TRY(check_present("the verdict", verdict, error));
    chi_error ignored;
    error = error ? error : &ignored;
    if (strcmp(recording->info.physics_version, chi_physics_version()) != 0) {
        return chi_fail(error, CHI_ERROR_VERSION,
                        "the recording plays, but only physics \"%s\" can verify it, and this is \"%s\"",
                        recording->info.physics_version, chi_physics_version());
    }
    const chi_allocator *allocator = &recording->memory.allocator;
    rerun run = {.race = chi_stage_create_race(recording->stage, NULL, allocator, error)};
    run.frame = run.race ? chi_render_frame_create(recording->stage, allocator, error) : NULL;
    run.encoder = run.frame ? chi_wire_encoder_create(recording->stage, allocator, error) : NULL;
    chi_status status = run.encoder ? CHI_OK : error->status;

    chi_verdict found = {0};
    for (uint64_t number = 0;
         status == CHI_OK && found.type == CHI_VERDICT_SAME && number <= recording->info.last_frame; number++) {
        status = judge_frame(recording, &run, number, &found, error);
    }
    if (status == CHI_OK) {
        *verdict = found;
    }
    chi_wire_encoder_destroy(run.encoder);
    chi_render_frame_destroy(run.frame);
    chi_race_destroy(run.race);
    return status;
}
