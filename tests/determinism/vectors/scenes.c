/* Scene files, stepped. Half way through, each run moves to a fresh world by way of its snapshot. */
#include "determinism/vector.h"

#include "chicane/scene.h"
#include "chicane/snapshot.h"

#include <stdlib.h>

typedef struct scene_run {
    const char *label;
    chi_model *model;
    chi_world *world;
    void *snapshot;
    size_t size;
} scene_run;

static chi_status step_and_note(vector_log *log, scene_run *run, uint32_t frame, chi_error *error) {
    while (chi_world_frame(run->world) < frame) {
        chi_world_step(run->world);
    }
    CHI_TRY(chi_world_save(run->world, run->snapshot, chi_model_snapshot_capacity(run->model), &run->size, error));
    vector_note_hash(log, chi_world_hash(run->world), "%s/frame-%u/hash", run->label, frame);
    vector_note_bytes(log, run->snapshot, run->size, "%s/frame-%u/snapshot", run->label, frame);
    return CHI_OK;
}

static chi_status renew_world(scene_run *run, chi_error *error) {
    chi_world_destroy(run->world);
    run->world = chi_world_create(run->model, NULL, NULL, error);
    return run->world ? CHI_OK : error->status;
}

static chi_status run_model(vector_log *log, scene_run *run, uint32_t frames, chi_error *error) {
    run->snapshot = malloc(chi_model_snapshot_capacity(run->model));
    if (!run->snapshot) {
        return chi_out_of_memory(error);
    }
    CHI_TRY(renew_world(run, error));
    CHI_TRY(step_and_note(log, run, frames / 2, error));
    CHI_TRY(renew_world(run, error));
    CHI_TRY(chi_world_restore(run->world, run->snapshot, run->size, error));
    return step_and_note(log, run, frames, error);
}

/* Under each policy from `first_policy` to the last. */
static chi_status run_file(vector_log *log, const char *path, uint32_t frames, chi_ccd_policy first_policy,
                           chi_error *error) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    vector_depends_on(log, chi_physics_version());
    CHI_TRY(vector_input(log, path, &bytes, &size, error));
    chi_scene *scene = chi_scene_read(bytes, size, NULL, error);
    chi_status status = scene ? CHI_OK : error->status;
    for (uint32_t policy = first_policy; status == CHI_OK && policy <= CHI_CCD_BOUNDED_SINK; policy++) {
        chi_settings settings = chi_scene_get_info(scene).settings;
        settings.ccd_policy = (chi_ccd_policy)policy;
        char label[16];
        chi_format(label, sizeof label, "policy-%u", policy);
        scene_run run = {.label = label, .model = chi_scene_build(scene, &settings, error)};
        status = run.model ? run_model(log, &run, frames, error) : error->status;
        free(run.snapshot);
        chi_world_destroy(run.world);
        chi_model_destroy(run.model);
    }
    chi_scene_destroy(scene);
    return status;
}

chi_status vector_heap(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/heap.json", 90, CHI_CCD_BOUNDED_SINK, error);
}

chi_status vector_wall_crash(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/wall-crash.json", 30, CHI_CCD_FULL, error);
}

chi_status vector_every_feature(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/version-1.json", 120, CHI_CCD_BOUNDED_SINK, error);
}

/* At the snapshot a stack, a crate and a servo's arm are asleep. Then a ball wakes the first, and a pusher the second.
 */
chi_status vector_sleepers(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/sleepers.json", 240, CHI_CCD_BOUNDED_SINK, error);
}

/* For the direct solver: a heavy block lands askew on a column, a servo beam holds its tip, and a rope falls flat. */
chi_status vector_burdens(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/burdens.json", 50, CHI_CCD_BOUNDED_SINK, error);
}

/* For coarse moves, on a small work budget: a press crushes two bodies, a spinning box shakes six, and a column of
 * balls strikes the floor. */
chi_status vector_squeezes(vector_log *log, chi_error *error) {
    return run_file(log, "tests/samples/scenes/squeezes.json", 40, CHI_CCD_BOUNDED_SINK, error);
}
