/* A run of messages, each after its size as a u16, and each given a checksum that fits. What is taken can be drawn and
 * sent on; what is refused changes nothing. */
#include "support/fuzz.h"
#include "support/yard.h"

static void require_sent_on(const chi_render_frame *frame) {
    chi_wire_encoder *encoder = chi_wire_encoder_create(frame->stage, NULL, NULL);
    chi_wire_decoder *decoder = chi_wire_decoder_create(frame->stage, NULL, NULL);
    chi_wire_message message;
    FUZZ_REQUIRE(chi_wire_encode(encoder, frame, true, &message, NULL) == CHI_OK);
    FUZZ_REQUIRE(chi_wire_decode(decoder, message.bytes, message.size, NULL, NULL) == CHI_OK);
    chi_wire_decoder_destroy(decoder);
    chi_wire_encoder_destroy(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const chi_stage *stage = fuzz_yard()->stage;
    chi_wire_decoder *decoder = chi_wire_decoder_create(stage, NULL, NULL);
    chi_render_frame *frame = chi_render_frame_create(stage, NULL, NULL);
    for (byte_reader reader = reader_over(bytes, size); reader_left(&reader);) {
        static uint8_t room[UINT16_MAX];
        size_t length = read_u16(&reader);
        length = length < reader_left(&reader) ? length : reader_left(&reader);
        uint8_t *message = room + sizeof room - length; /* so that the sanitiser sees a read past its end */
        read_raw(&reader, message, length);
        if (length >= WIRE_CHECKSUM_BYTES) {
            size_t body = length - WIRE_CHECKSUM_BYTES;
            store_little(message + body, chi_wire_checksum(stage, message, body), WIRE_CHECKSUM_BYTES);
        }
        chi_error error = {0};
        uint64_t number = frame->number;
        if (chi_wire_decode(decoder, message, length, frame, &error) == CHI_OK) {
            fuzz_require_drawable(frame);
        } else {
            fuzz_require_refusal(&error);
            FUZZ_REQUIRE(frame->number == number);
        }
    }
    if (frame->filled) {
        require_sent_on(frame);
    }
    chi_render_frame_destroy(frame);
    chi_wire_decoder_destroy(decoder);
    return 0;
}
