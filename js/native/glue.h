/* What the npm package needs on top of the public API, which it otherwise calls directly. */
#ifndef CHI_JS_GLUE_H
#define CHI_JS_GLUE_H

#include "chicane/world.h"

#define CHI_JS_POSE_STRIDE 7
#define CHI_JS_VELOCITY_STRIDE 6
#define CHI_JS_SHA256_SIZE 32

/* These read bodies 0 to `count` - 1 in one call. */
CHI_API void chi_js_read_poses(const chi_world *world, uint32_t count, double *poses);
CHI_API void chi_js_read_velocities(const chi_world *world, uint32_t count, double *velocities);

CHI_API void chi_js_sha256(const void *bytes, size_t size, uint8_t digest[CHI_JS_SHA256_SIZE]);

#endif
