/* The stored recording plays to the same bits, and each of its frames encodes to the same bytes. */
#include "determinism/vector.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "chicane/recording.h"
#include "chicane/wire.h"

static void hash_poses(hasher *stream, chi_render_view view) {
    for (uint32_t i = 0; i < 7 * view.item_count; i++) {
        uint8_t bytes[sizeof(double)];
        byte_writer writer = writer_over(bytes, sizeof bytes);
        write_double(&writer, view.poses[i]);
        chi_hasher_add(stream, bytes, sizeof bytes);
    }
}

static chi_status play(vector_log *log, chi_recording *recording, chi_render_frame *frame, chi_wire_encoder *encoder,
                       chi_error *error) {
    hasher poses;
    hasher messages;
    chi_hasher_start(&poses);
    chi_hasher_start(&messages);
    for (uint64_t number = 0; number <= chi_recording_get_info(recording).last_frame; number++) {
        chi_wire_message message;
        CHI_TRY(chi_recording_seek(recording, number, frame, NULL, error));
        CHI_TRY(chi_wire_encode(encoder, frame, false, &message, error));
        hash_poses(&poses, chi_render_frame_get_view(frame));
        chi_hasher_add(&messages, message.bytes, message.size);
    }
    vector_note_hash(log, chi_hasher_value(&poses), "poses");
    vector_note_hash(log, chi_hasher_value(&messages), "messages");
    return CHI_OK;
}

chi_status vector_recording(vector_log *log, chi_error *error) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    CHI_TRY(vector_input(log, "tests/samples/recordings/version-1.chr", &bytes, &size, error));
    chi_recording *recording = chi_recording_open(bytes, size, NULL, error);
    const chi_stage *stage = recording ? chi_recording_get_info(recording).stage : NULL;
    chi_render_frame *frame = stage ? chi_render_frame_create(stage, NULL, error) : NULL;
    chi_wire_encoder *encoder = frame ? chi_wire_encoder_create(stage, NULL, error) : NULL;
    chi_status status = encoder ? play(log, recording, frame, encoder, error) : error->status;
    chi_wire_encoder_destroy(encoder);
    chi_render_frame_destroy(frame);
    chi_recording_destroy(recording);
    return status;
}
