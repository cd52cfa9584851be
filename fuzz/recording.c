/* A recording whose checksums are made to fit: those of its chunks, and of its wire messages for whatever stage it
 * describes. What opens is played, and its race is stepped. */
#include "support/fuzz.h"
#include "support/yard.h"

#include "present/chunks.h"

#include <stdlib.h>

enum { MOST_PLAYED = 150, MOST_VERIFIED = 3, MOST_SUBSTEPS = 16, MOST_ITERATIONS = 200 };

static void reseal_chunks(uint8_t *bytes, size_t size) {
    byte_reader reader = reader_over(bytes, size);
    read_span(&reader, RECORDING_MAGIC_BYTES + 4);
    while (reader_left(&reader)) {
        size_t start = reader.position;
        read_u8(&reader);
        read_span(&reader, read_u32(&reader));
        size_t end = reader.position;
        if (read_span(&reader, 4)) {
            store_little(bytes + end, chunk_checksum(bytes + start, end - start), 4);
        }
    }
}

static void reseal_messages(chi_recording *recording) {
    for (uint64_t number = 0; number <= recording->info.last_frame; number++) {
        recorded_frame frame = chi_recording_frame(recording, number);
        if (frame.message_size >= WIRE_CHECKSUM_BYTES) {
            size_t body = frame.message_size - WIRE_CHECKSUM_BYTES;
            uint8_t *message = recording->bytes + (frame.message - recording->bytes);
            store_little(message + body, chi_wire_checksum(recording->stage, message, body), WIRE_CHECKSUM_BYTES);
        }
    }
}

static void play(chi_recording *recording) {
    chi_render_frame *frame = chi_render_frame_create(recording->stage, NULL, NULL);
    for (uint64_t i = 0; i < MOST_PLAYED; i += 13) {
        chi_error error = {0};
        if (chi_recording_seek(recording, i % (recording->info.last_frame + 1), frame, NULL, &error) == CHI_OK) {
            fuzz_require_drawable(frame);
        } else {
            fuzz_require_refusal(&error);
        }
    }
    chi_render_frame_destroy(frame);
}

/* Costly settings are legal, and would only time out here. */
static void step(chi_recording *recording) {
    const chi_settings *settings = &recording->stage->info.settings;
    if (settings->substeps > MOST_SUBSTEPS || settings->solver_iterations > MOST_ITERATIONS) {
        return;
    }
    chi_error error = {0};
    chi_race *race = chi_stage_create_race(recording->stage, NULL, fuzz_allocator(), &error);
    if (race) {
        fuzz_step_world(chi_race_model(race), chi_race_world(race), 1);
    } else {
        fuzz_require_refusal(&error);
    }
    chi_race_destroy(race);
    if (recording->info.last_frame > MOST_VERIFIED) {
        recording->info.last_frame = MOST_VERIFIED;
    }
    chi_verdict verdict;
    if (chi_recording_verify(recording, &verdict, &error) != CHI_OK) {
        fuzz_require_refusal(&error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size);
    FUZZ_REQUIRE(copy);
    memcpy(copy, bytes, size);
    reseal_chunks(copy, size);
    chi_error error = {0};
    chi_recording *recording = chi_recording_open(copy, size, fuzz_allocator(), &error);
    free(copy);
    if (recording) {
        reseal_messages(recording);
        play(recording);
        step(recording);
    } else {
        fuzz_require_refusal(&error);
    }
    chi_recording_destroy(recording);
    return 0;
}
