#include "glue.h"

#include "base/sha256.h"

static double *put_vector(double *next, chi_vec3 vector) {
    next[0] = vector.x;
    next[1] = vector.y;
    next[2] = vector.z;
    return next + 3;
}

static chi_body_state state_of(const chi_world *world, uint32_t body) {
    chi_body_state state = {0};
    (void)chi_world_get_body(world, (chi_body_id){body}, &state, NULL);
    return state;
}

void chi_js_read_poses(const chi_world *world, uint32_t count, double *poses) {
    for (uint32_t body = 0; body < count; body++) {
        chi_body_state state = state_of(world, body);
        poses = put_vector(poses, state.position);
        poses = put_vector(poses, (chi_vec3){state.rotation.x, state.rotation.y, state.rotation.z});
        *poses++ = state.rotation.w;
    }
}

void chi_js_read_velocities(const chi_world *world, uint32_t count, double *velocities) {
    for (uint32_t body = 0; body < count; body++) {
        chi_body_state state = state_of(world, body);
        velocities = put_vector(velocities, state.velocity);
        velocities = put_vector(velocities, state.spin);
    }
}

void chi_js_sha256(const void *bytes, size_t size, uint8_t digest[CHI_JS_SHA256_SIZE]) {
    chi_sha256(bytes, size, digest);
}
