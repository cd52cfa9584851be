/* usage: agreement SCENE...   Runs each scene in every way that must not matter, and compares on every frame.
 * The worlds share one model and step in turn, so any state outside a world shows too. */
#include "chicane/scene.h"
#include "chicane/snapshot.h"
#include "files/file.h"
#include "message.h"
#include "pool.h"

#include <stdlib.h>
#include <string.h>

enum { STRAIGHT, ROLLED_BACK, RESUMED, TWO_THREADS, SEVEN_THREADS, FLUSHING, WAYS };
static const char *const WAY_NAMES[WAYS] = {"running straight", "rolling back",  "resuming in a fresh world",
                                            "two threads",      "seven threads", "flush-to-zero"};
enum { FRAMES_A_FRESH_WORLD = 7 };

typedef struct snapshot {
    void *bytes;
    size_t size;
} snapshot;

typedef struct comparison {
    chi_model *model;
    chi_workers pools[WAYS];
    chi_world *worlds[WAYS];
    snapshot due, other;
} comparison;

/* As loading a library built with -ffast-math does. */
static void set_flush_to_zero(bool on) {
#if defined(__x86_64__)
    const unsigned flush_and_denormals_are_zero = 0x8040;
    unsigned others = __builtin_ia32_stmxcsr() & ~flush_and_denormals_are_zero;
    __builtin_ia32_ldmxcsr(on ? others | flush_and_denormals_are_zero : others);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)on << 24));
#else
    (void)on;
#endif
}

static chi_status save(const comparison *run, int way, snapshot *into, chi_error *error) {
    return chi_world_save(run->worlds[way], into->bytes, chi_model_snapshot_capacity(run->model), &into->size, error);
}

static chi_status renew(comparison *run, int way, chi_error *error) {
    chi_world_destroy(run->worlds[way]);
    run->worlds[way] = chi_world_create(run->model, run->pools[way].count ? &run->pools[way] : NULL, NULL, error);
    return run->worlds[way] ? CHI_OK : error->status;
}

/* `due` holds the frame that they start from. */
static chi_status step_every_way(comparison *run, uint32_t frame, chi_error *error) {
    CHI_TRY(save(run, ROLLED_BACK, &run->other, error));
    chi_world_step(run->worlds[ROLLED_BACK]);
    CHI_TRY(chi_world_restore_own(run->worlds[ROLLED_BACK], run->other.bytes, run->other.size, error));
    if (frame % FRAMES_A_FRESH_WORLD == 1) {
        CHI_TRY(renew(run, RESUMED, error));
    }
    CHI_TRY(chi_world_restore(run->worlds[RESUMED], run->due.bytes, run->due.size, error));
    for (int way = 0; way < WAYS; way++) {
        set_flush_to_zero(way == FLUSHING);
        chi_world_step(run->worlds[way]);
    }
    set_flush_to_zero(false);
    return CHI_OK;
}

static chi_status compare(comparison *run, uint32_t frame, chi_error *error) {
    CHI_TRY(save(run, STRAIGHT, &run->due, error));
    for (int way = STRAIGHT + 1; way < WAYS; way++) {
        const snapshot *due = &run->due, *got = &run->other;
        CHI_TRY(save(run, way, &run->other, error));
        if (got->size != due->size || memcmp(got->bytes, due->bytes, due->size) != 0 ||
            chi_world_hash(run->worlds[way]) != chi_world_hash(run->worlds[STRAIGHT])) {
            chi_difference difference = {0};
            CHI_TRY(chi_model_compare_snapshots(run->model, due->bytes, due->size, got->bytes, got->size, &difference,
                                                error));
            return chi_fail(error, CHI_ERROR_MISMATCH, "%s differs at frame %u: body %d, %s", WAY_NAMES[way], frame,
                            (int)difference.body.index, difference.field);
        }
    }
    return CHI_OK;
}

static chi_status run_scene(comparison *run, const chi_scene *scene, chi_error *error) {
    run->model = chi_scene_build(scene, NULL, error);
    if (!run->model) {
        return error->status;
    }
    run->due.bytes = malloc(chi_model_snapshot_capacity(run->model));
    run->other.bytes = malloc(chi_model_snapshot_capacity(run->model));
    if (!run->due.bytes || !run->other.bytes) {
        return chi_out_of_memory(error);
    }
    CHI_TRY(cli_pool_start(&run->pools[TWO_THREADS], 2, error));
    CHI_TRY(cli_pool_start(&run->pools[SEVEN_THREADS], 7, error));
    for (int way = 0; way < WAYS; way++) {
        CHI_TRY(renew(run, way, error));
    }
    CHI_TRY(compare(run, 0, error));
    for (uint32_t frame = 0; frame < chi_scene_get_info(scene).frame_count; frame++) {
        CHI_TRY(step_every_way(run, frame, error));
        CHI_TRY(compare(run, frame + 1, error));
    }
    return CHI_OK;
}

static bool agrees(const char *path) {
    file_bytes file;
    if (!cli_read_file(path, CHI_MAX_SCENE_BYTES, &file)) {
        return false;
    }
    chi_error error;
    comparison run = {0};
    chi_scene *scene = chi_scene_read(file.bytes, file.size, NULL, &error);
    bool agreed = scene && run_scene(&run, scene, &error) == CHI_OK;
    if (!agreed) {
        cli_refuse_file(path, &error);
    }
    for (int way = 0; way < WAYS; way++) {
        chi_world_destroy(run.worlds[way]);
        cli_pool_stop(&run.pools[way]);
    }
    free(run.due.bytes);
    free(run.other.bytes);
    chi_model_destroy(run.model);
    chi_scene_destroy(scene);
    free(file.bytes);
    return agreed;
}

int main(int count, char **words) {
    int failed = 0;
    for (int i = 1; i < count; i++) {
        failed += !agrees(words[i]);
    }
    printf("agreement: %d passed, %d failed\n", count - 1 - failed, failed);
    return failed || count < 2;
}
