/* Data URIs, and paths that stay inside the model's folder. */
#include "import/gltf/storage.h"
#include "import/words.h"

#include <string.h>

chi_status chi_gltf_count_bytes(const gltf_item *item, uint64_t size) {
    struct gltf_storage *storage = item->model->storage;
    if (size > CHI_MAX_TRACK_BYTES - storage->loaded) {
        return chi_fail(item->error, CHI_ERROR_LIMIT, "with %s %u, the model's data is past the limit of 80 MiB",
                        item->kind, item->index);
    }
    storage->loaded += (size_t)size;
    item->model->finished = false;
    return CHI_OK;
}

static int base64_digit(char letter) {
    if (letter >= 'A' && letter <= 'Z') {
        return letter - 'A';
    }
    if (letter >= 'a' && letter <= 'z') {
        return letter - 'a' + 26;
    }
    if (letter >= '0' && letter <= '9') {
        return letter - '0' + 52;
    }
    if (letter == '+') {
        return 62;
    }
    return letter == '/' ? 63 : -1;
}

static chi_status decode_data(const gltf_item *item, const char *uri, uint8_t *bytes, gltf_span *span) {
    const char *comma = strchr(uri, ',');
    if (!comma || comma - uri < 7 || memcmp(comma - 7, ";base64", 7) != 0) {
        return chi_gltf_refuse(item, "its data URI is not base64");
    }
    *span = (gltf_span){bytes, 0};
    uint32_t bits = 0;
    int held = 0;
    for (const char *next = comma + 1; *next && *next != '='; next++) {
        int digit = base64_digit(*next);
        if (digit < 0) {
            return chi_gltf_refuse(item, "character %zu of its data URI is not base64", (size_t)(next - uri) + 1);
        }
        bits = (bits & 0xff) << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            bytes[span->size++] = (uint8_t)(bits >> held);
        }
    }
    return CHI_OK;
}

/* A percent sign that starts no escape stands for itself, as careless exporters mean it to. */
static void unescape(const char *uri, char *path) {
    for (; *uri; uri++) {
        int high = *uri == '%' ? chi_hex_digit(uri[1]) : -1;
        int low = high < 0 ? -1 : chi_hex_digit(uri[2]);
        char letter = *uri;
        if (low >= 0 && high + low > 0) {
            letter = (char)(high << 4 | low);
            uri += 2;
        }
        *path++ = (char)(letter == '\\' ? '/' : letter);
    }
    *path = '\0';
}

/* A colon marks a URL or a drive. Windows drops trailing dots and spaces, so any run of those may mean "..". */
static bool stays_inside(const char *path) {
    if (!*path || *path == '/' || strchr(path, ':')) {
        return false;
    }
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length > 1 && strspn(part, ". ") == length) {
            return false;
        }
        part += length;
    }
    return true;
}

static chi_status read_path(const gltf_item *item, const char *path, gltf_span *span) {
    const chi_bake_options *options = &item->model->options;
    if (!stays_inside(path)) {
        return chi_gltf_refuse(item, "its path may not leave the model's folder or name a URL: \"%s\"", path);
    }
    if (!options->read_file) {
        return chi_gltf_refuse(item, "only a self-contained file can be read here, and it needs \"%s\"", path);
    }
    chi_error cause = {0};
    chi_status status = options->read_file(options->context, path, &span->bytes, &span->size, &cause);
    if (status != CHI_OK) {
        return chi_fail(item->error, status, "%s %u: cannot read \"%s\": %s", item->kind, item->index, path,
                        cause.message);
    }
    return CHI_OK;
}

chi_status chi_gltf_load_uri(const gltf_item *item, gltf_span *span) {
    const char *uri = json_text(chi_json_get(item->json, "uri"), NULL);
    if (!uri) {
        return chi_gltf_refuse(item, "it has no \"uri\" text");
    }
    char *decoded = ARENA_RESERVE(&item->model->memory, char, strlen(uri) + 1);
    if (!decoded) {
        return chi_out_of_memory(item->error);
    }
    if (strncmp(uri, "data:", 5) == 0) {
        CHI_TRY(decode_data(item, uri, (uint8_t *)decoded, span));
    } else {
        unescape(uri, decoded);
        CHI_TRY(read_path(item, decoded, span));
    }
    return chi_gltf_count_bytes(item, span->size);
}
