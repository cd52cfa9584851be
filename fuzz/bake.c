/* Geometry, which edits to a file rarely reach: the input is a list of boxes and triangles on a lattice, each a hair
 * off it, so that they touch, overlap and nearly weld in every way. */
#include "support/fuzz.h"
#include "support/track.h"

#include "base/bytes.h"
#include "base/error.h"

enum { NODES = 6, MOST_CORNERS = 360, CORNER_SIZE = 12 };

static const char *const tags[NODES] = {"",
                                        "",
                                        "\"role\":\"wall\",\"friction\":1",
                                        "\"destructible\":1,\"fragments\":8",
                                        "\"destructible\":1,\"material\":\"wood\"",
                                        "\"travel\":0.1"};

typedef struct geometry {
    uint8_t bytes[NODES][MOST_CORNERS * CORNER_SIZE];
    byte_writer writers[NODES];
} geometry;

static float read_coordinate(byte_reader *input, double spacing) {
    int byte = read_u8(input);
    int place = byte >> 4;
    return (float)(place * spacing + (byte & 8 ? (byte & 7) * 5e-5 : 0));
}

static void read_shape(byte_reader *input, double spacing, geometry *shapes) {
    /* Each bit of a corner picks one of the two points for one axis. */
    static const char box[] = "023031457476015054267273046062137175";
    unsigned kind = read_u8(input);
    bool is_box = kind & 64;
    float points[3][3] = {{0}};
    for (int i = 0; i < (is_box ? 6 : 9); i++) {
        points[i / 3][i % 3] = read_coordinate(input, spacing);
    }
    byte_writer *out = &shapes->writers[(kind & 7) % NODES];
    for (int corner = 0; corner < (is_box ? 36 : 3); corner++) {
        for (int axis = 0; axis < 3; axis++) {
            write_float(out, points[is_box ? (box[corner] - '0') >> axis & 1 : corner][axis]);
        }
    }
}

static chi_status read_file(void *shapes, const char *path, const uint8_t **bytes, size_t *size, chi_error *error) {
    (void)path;
    (void)error;
    *bytes = shapes;
    *size = sizeof((geometry *)shapes)->bytes;
    return CHI_OK;
}

static size_t describe(const geometry *shapes, char *text, size_t capacity) {
    size_t size = sizeof shapes->bytes;
    size_t at = chi_format(text, capacity,
                           "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"a\",\"byteLength\":%zu}],"
                           "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":[",
                           size, size);
    for (size_t i = 0; i < NODES; i++) {
        size_t corners = shapes->writers[i].failed ? MOST_CORNERS : shapes->writers[i].size / CORNER_SIZE;
        at +=
            chi_format(text + at, capacity - at,
                       "{\"bufferView\":0,\"byteOffset\":%zu,\"count\":%zu,\"componentType\":5126,\"type\":\"VEC3\"}%s",
                       i * sizeof shapes->bytes[0], corners + !corners, i + 1 < NODES ? "," : "],\"meshes\":[");
    }
    for (size_t i = 0; i < NODES; i++) {
        at += chi_format(text + at, capacity - at, "{\"primitives\":[{\"attributes\":{\"POSITION\":%zu}}]}%s", i,
                         i + 1 < NODES ? "," : "],\"nodes\":[");
    }
    for (size_t i = 0; i < NODES; i++) {
        at += chi_format(text + at, capacity - at, "{\"mesh\":%zu,\"rotation\":[0,0,%zu,2],\"extras\":{%s}},", i, i / 4,
                         shapes->writers[i].size ? tags[i] : "");
    }
    return at + chi_format(text + at, capacity - at,
                           "{\"extras\":{\"role\":\"route\",\"order\":0}},"
                           "{\"translation\":[0,0,-1],\"extras\":{\"role\":\"route\",\"order\":1}}]}");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const double spacings[] = {2e-4, 5e-3, 0.1, 300};
    geometry shapes = {0};
    for (int i = 0; i < NODES; i++) {
        shapes.writers[i] = writer_over(shapes.bytes[i], sizeof shapes.bytes[i]);
    }
    byte_reader input = reader_over(bytes, size);
    double spacing = spacings[read_u8(&input) % 4];
    while (reader_left(&input)) {
        read_shape(&input, spacing, &shapes);
    }
    char text[2048];
    chi_bake_options options = chi_default_bake_options();
    options.context = &shapes;
    options.read_file = read_file;
    fuzz_bake(text, describe(&shapes, text, sizeof text), &options);
    return 0;
}
