#include "determinism/vector.h"

#include "base/sha256.h"

#include <string.h>

struct vector_log {
    chi_allocator allocator;
    const vector_file *files;
    size_t file_count;
    const char *vector;
    LIST(char) text;
    bool failed;
};

typedef struct digest_text {
    char digits[2 * SHA256_SIZE + 1];
} digest_text;

static digest_text digest_of(const void *bytes, size_t size) {
    uint8_t digest[SHA256_SIZE];
    chi_sha256(bytes, size, digest);
    digest_text text;
    for (size_t i = 0; i < SHA256_SIZE; i++) {
        chi_format(text.digits + 2 * i, 3, "%02x", (unsigned)digest[i]);
    }
    return text;
}

static void add_line(vector_log *log, const char *key, const char *value) {
    enum { LINE_CAPACITY = 512 };
    if (!LIST_RESERVE(&log->allocator, &log->text, log->text.count + LINE_CAPACITY)) {
        log->failed = true;
        return;
    }
    log->text.count +=
        chi_format(log->text.items + log->text.count, LINE_CAPACITY, "%s %s %s\n", log->vector, key, value);
}

void vector_depends_on(vector_log *log, const char *version) { add_line(log, "depends-on", version); }

chi_status vector_input(vector_log *log, const char *path, const uint8_t **bytes, size_t *size, chi_error *error) {
    for (size_t i = 0; i < log->file_count; i++) {
        if (strcmp(log->files[i].path, path) == 0) {
            *bytes = log->files[i].bytes;
            *size = log->files[i].size;
            char version[256];
            chi_format(version, sizeof version, "%s@%.*s", path, 12, digest_of(*bytes, *size).digits);
            vector_depends_on(log, version);
            return CHI_OK;
        }
    }
    return chi_fail(error, CHI_ERROR_ARGUMENT, "%s is not in inputs.txt", path);
}

static void add_result(vector_log *log, const char *value, const char *name, va_list arguments) {
    char key[128];
    chi_format_list(key, sizeof key, name, arguments);
    add_line(log, key, value);
}

void vector_note_hash(vector_log *log, uint64_t hash, const char *name, ...) {
    char digits[17];
    chi_format(digits, sizeof digits, "%08x%08x", (unsigned)(hash >> 32), (unsigned)hash);
    va_list arguments;
    va_start(arguments, name);
    add_result(log, digits, name, arguments);
    va_end(arguments);
}

void vector_note_bytes(vector_log *log, const void *bytes, size_t size, const char *name, ...) {
    va_list arguments;
    va_start(arguments, name);
    add_result(log, digest_of(bytes, size).digits, name, arguments);
    va_end(arguments);
}

static void run_one(vector_log *log, const char *name, chi_status (*vector)(vector_log *, chi_error *)) {
    log->vector = name;
    chi_error error = {0};
    if (vector(log, &error) != CHI_OK) {
        add_line(log, "FAILED", error.message);
    }
}

char *vector_run_all(const vector_file *files, size_t file_count) {
    vector_log log = {.allocator = chi_allocator_or_default(NULL), .files = files, .file_count = file_count};
#define VECTOR(name) run_one(&log, #name, vector_##name);
#include "determinism/vectors.def"
#undef VECTOR
    if (log.failed) {
        chi_release(&log.allocator, log.text.items);
        return NULL;
    }
    return log.text.items;
}
