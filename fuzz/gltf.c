/* A .gltf or .glb as a source and as a baked file. Other files and compressed data read as a fixed pattern. */
#include "support/fuzz.h"
#include "support/track.h"

#include "base/bytes.h"
#include "import/gltf/storage.h"

#include <stdlib.h>

static chi_status read_file(void *context, const char *path, const uint8_t **bytes, size_t *size, chi_error *error) {
    static const uint8_t pattern[256] = {0, 1, 2, 0, 0, 0, 128, 63, [19] = 64, [35] = 63};
    (void)context;
    FUZZ_REQUIRE(path[0] != '/' && !strchr(path, ':') && strncmp(path, "../", 3) != 0 && !strstr(path, "/../"));
    *bytes = pattern;
    *size = sizeof pattern;
    return strstr(path, ".bin") ? CHI_OK : chi_fail(error, CHI_ERROR_FORMAT, "no such file");
}

static void fill(uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        bytes[i] = (uint8_t)(i / 4 % 3);
    }
}

static chi_status decode_meshopt(void *context, const chi_meshopt_view *view, chi_error *error) {
    (void)context;
    (void)error;
    fill(view->output, view->count * view->stride);
    return CHI_OK;
}

static chi_status decode_draco(void *context, const uint8_t *bytes, size_t size, const chi_draco_stream *streams,
                               size_t stream_count, chi_error *error) {
    (void)context;
    for (size_t i = 0; i < stream_count; i++) {
        fill(streams[i].output, streams[i].count * streams[i].stride);
    }
    return bytes[size - 1] == 0xff ? chi_fail(error, CHI_ERROR_FORMAT, "damaged") : CHI_OK;
}

static void warn(void *context, const char *message) {
    (void)context;
    FUZZ_REQUIRE(*message);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *file = malloc(size + 1);
    FUZZ_REQUIRE(file);
    memcpy(file, bytes, size);
    if (size >= GLB_HEADER && load_little(file, 4) == GLB_MAGIC) {
        store_little(file + 8, size, 4);
    }
    chi_error error = {0};
    chi_track *track = chi_track_admit(file, size, NULL, fuzz_allocator(), &error);
    if (track) {
        FUZZ_REQUIRE(strlen(chi_track_get_info(track).cid) == CHI_CID_SIZE - 1);
    } else {
        fuzz_require_refusal(&error);
    }
    chi_track_destroy(track);

    static const char tags[] = "{\"S*\": {\"Friction\": 0.5}, \"?all\": {\"role\": null},"
                               "\"P\": {\"role\": \"magnet\", \"points\": [[0, 1, 2]]}}";
    chi_bake_options options = {.scale = size % 2 ? 1 : 0.5,
                                .ignore = (const char *[]){"*lamp"},
                                .ignore_count = 1,
                                .tags = tags,
                                .tags_size = sizeof tags - 1,
                                .read_file = read_file,
                                .decode_meshopt = decode_meshopt,
                                .decode_draco = decode_draco,
                                .warn = warn};
    fuzz_bake(file, size, &options);
    free(file);
    return 0;
}
