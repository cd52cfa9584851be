/* Edits a sound snapshot and gives it a fresh checksum. What is refused changes nothing, and what is accepted steps. */
#include "support/fuzz.h"

#include "chicane/scene.h"
#include "chicane/snapshot.h"
#include "files/file.h"
#include "world/snapshot/format.h"

#include <stdlib.h>

enum { CAPACITY = 1 << 16, FRAMES_TO_SETTLE = 20, SHORTEST_SEALED = 32 };

static chi_model *model;
static chi_world *world;
static uint8_t sound[CAPACITY];
static size_t sound_size;

static void start(void) {
    file_bytes file;
    FUZZ_REQUIRE(cli_read_file("tests/samples/scenes/version-1.json", MEBIBYTE, &file));
    chi_scene *scene = chi_scene_read(file.bytes, file.size, NULL, NULL);
    model = chi_scene_build(scene, NULL, NULL);
    world = chi_world_create(model, NULL, NULL, NULL);
    chi_scene_destroy(scene);
    free(file.bytes);
    fuzz_step_world(model, world, FRAMES_TO_SETTLE);
    FUZZ_REQUIRE(chi_world_save(world, sound, CAPACITY, &sound_size, NULL) == CHI_OK);
}

static void try_to_load(chi_status (*load)(chi_world *, const void *, size_t, chi_error *), const uint8_t *bytes,
                        size_t size) {
    FUZZ_REQUIRE(chi_world_restore_own(world, sound, sound_size, NULL) == CHI_OK);
    uint64_t hash = chi_world_hash(world);
    chi_error error = {0};
    if (load(world, bytes, size, &error) == CHI_OK) {
        fuzz_step_world(model, world, 2);
    } else {
        fuzz_require_refusal(&error);
        FUZZ_REQUIRE(chi_world_hash(world) == hash);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *script, size_t script_size) {
    if (!world) {
        start();
    }
    static uint8_t edited[CAPACITY];
    memcpy(edited, sound, sound_size);
    byte_writer writer = writer_over(edited, CAPACITY);
    writer.size = fuzz_edit(edited, sound_size - CHECKSUM_SIZE, CAPACITY - CHECKSUM_SIZE, script, script_size);
    if (writer.size >= SHORTEST_SEALED) {
        chi_snapshot_end(&writer);
    }

    /* In a block of its own size, so that a read past its end is caught. */
    uint8_t *bytes = malloc(writer.size);
    FUZZ_REQUIRE(bytes);
    memcpy(bytes, edited, writer.size);
    try_to_load(script_size % 4 ? chi_world_restore : chi_world_upgrade, bytes, writer.size);
    chi_difference difference;
    chi_model_compare_snapshots(model, sound, sound_size, bytes, writer.size, &difference, NULL);
    free(bytes);
    return 0;
}
