/* What the physics stands on, so that a target which differs here shows it plainly. */
#include "determinism/vector.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/trigonometry.h"

enum { SAMPLES = 500, VALUES_A_SAMPLE = 4 };

chi_status vector_trigonometry(vector_log *log, chi_error *error) {
    (void)error;
    uint8_t bytes[SAMPLES * VALUES_A_SAMPLE * sizeof(double)];
    byte_writer writer = writer_over(bytes, sizeof bytes);
    for (int i = 0; i < SAMPLES; i++) {
        double angle = 0.013 * i * i - 700;
        sine_cosine turn = chi_sine_cosine(angle);
        write_double(&writer, turn.sine);
        write_double(&writer, turn.cosine);
        write_double(&writer, chi_arctangent(turn.sine, angle));
        write_double(&writer, norm(rotate(chi_quat_from_turn((vec3){1, angle, 2}), (vec3){angle, 1, 3})));
    }
    vector_depends_on(log, chi_physics_version());
    vector_note_hash(log, chi_hash(bytes, sizeof bytes), "hash");
    vector_note_bytes(log, bytes, sizeof bytes, "bytes");
    return CHI_OK;
}
