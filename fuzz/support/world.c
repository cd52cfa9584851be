#include "fuzz.h"

#include "base/vector.h"
#include "chicane/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

static void require_finite(const chi_model *model, const chi_world *world) {
    for (uint32_t i = 0; i < chi_model_get_info(model).body_count; i++) {
        chi_body_state body;
        FUZZ_REQUIRE(chi_world_get_body(world, (chi_body_id){i}, &body, NULL) == CHI_OK);
        FUZZ_REQUIRE(vec3_is_finite(body.position) && is_finite(quat_dot(body.rotation, body.rotation)));
        FUZZ_REQUIRE(vec3_is_finite(body.velocity) && vec3_is_finite(body.spin));
    }
}

static void require_round_trip(const chi_model *model, chi_world *world) {
    size_t capacity = chi_model_snapshot_capacity(model), size = 0;
    void *bytes = malloc(capacity);
    uint64_t hash = chi_world_hash(world);
    chi_error error;
    if (chi_world_save(world, bytes, capacity, &size, &error) != CHI_OK ||
        chi_world_restore(world, bytes, size, &error) != CHI_OK) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    FUZZ_REQUIRE(chi_world_hash(world) == hash);
    free(bytes);
}

void fuzz_step_world(const chi_model *model, chi_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        chi_world_step(world);
        require_finite(model, world);
    }
    require_round_trip(model, world);
}
