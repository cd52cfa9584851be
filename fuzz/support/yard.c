#include "yard.h"

#include "fuzz.h"

#include <stdio.h>

const chi_recording *fuzz_yard(void) {
    static chi_recording *recording;
    if (!recording) {
        static uint8_t bytes[1 << 18];
        FILE *stream = fopen("tests/samples/recordings/version-1.chr", "rb");
        FUZZ_REQUIRE(stream);
        recording = chi_recording_open(bytes, fread(bytes, 1, sizeof bytes, stream), NULL, NULL);
        fclose(stream);
        FUZZ_REQUIRE(recording);
    }
    return recording;
}

void fuzz_require_drawable(const chi_render_frame *frame) {
    const chi_stage *stage = frame->stage;
    for (uint32_t i = 0; i < stage->info.item_count; i++) {
        chi_pose pose = frame->poses[i];
        FUZZ_REQUIRE(frame->opacities[i] >= 0 && frame->opacities[i] <= 1);
        FUZZ_REQUIRE(vec3_is_finite(pose.position) && fabs(quat_dot(pose.rotation, pose.rotation) - 1) < 1e-6);
    }
    for (uint32_t i = 0; i < stage->info.car_count; i++) {
        FUZZ_REQUIRE(frame->standings[i].place >= 1 && frame->standings[i].place <= stage->info.car_count);
    }
    for (uint32_t i = 0; i < frame->events.count; i++) {
        FUZZ_REQUIRE(chi_stage_allows_event(stage, &frame->events.items[i]));
    }
}
