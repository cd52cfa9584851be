#include "support/files.h"

#include "support/expect.h"

#include <stdio.h>
#include <stdlib.h>

void *read_test_file(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    require(stream && fseek(stream, 0, SEEK_END) == 0);
    long length = ftell(stream);
    require(length >= 0 && fseek(stream, 0, SEEK_SET) == 0);
    *size = (size_t)length;
    void *bytes = calloc(*size + 1, 1);
    require(bytes && fread(bytes, 1, *size, stream) == *size);
    fclose(stream);
    return bytes;
}

void write_test_file(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    require(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}
