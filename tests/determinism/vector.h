/* A vector computes something that must be the same on every target, and notes the result for golden.txt. It is a
 * function in vectors/ and a line of vectors.def. Like the library it uses no stdio, as it also runs in browsers. */
#ifndef CHI_TESTS_VECTOR_H
#define CHI_TESTS_VECTOR_H

#include "base/error.h"
#include "base/memory.h"

typedef struct vector_log vector_log;

#define VECTOR(name) chi_status vector_##name(vector_log *log, chi_error *error);
#include "determinism/vectors.def"
#undef VECTOR

/* What the results depend on, such as chi_physics_version(). While it stands, they may not change. */
void vector_depends_on(vector_log *log, const char *version);

/* A file that inputs.txt lists, by its path from the root. The results depend on it too. */
chi_status vector_input(vector_log *log, const char *path, const uint8_t **bytes, size_t *size, chi_error *error);

/* A result's name, which is formatted, has no space and is used once in its vector. */
void vector_note_hash(vector_log *log, uint64_t hash, const char *name, ...) PRINTF_LIKE(3, 4);
/* Notes the SHA-256 of the bytes. */
void vector_note_bytes(vector_log *log, const void *bytes, size_t size, const char *name, ...) PRINTF_LIKE(4, 5);

typedef struct vector_file {
    const char *path;
    const uint8_t *bytes;
    size_t size;
} vector_file;

/* Runs every vector. The caller frees the text, which is NULL if memory ran out. */
char *vector_run_all(const vector_file *files, size_t file_count);

#endif
