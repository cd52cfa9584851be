/* usage: vectors INPUT...   Prints the results of every vector. */
#include "determinism/vector.h"
#include "files/file.h"

#include <stdlib.h>

int main(int count, char **words) {
    vector_file *files = calloc((size_t)count, sizeof *files);
    size_t read = 0;
    file_bytes file;
    while (files && read + 1 < (size_t)count && cli_read_file(words[read + 1], 80 * MEBIBYTE, &file)) {
        files[read] = (vector_file){words[read + 1], file.bytes, file.size};
        read++;
    }
    char *text = read + 1 == (size_t)count ? vector_run_all(files, read) : NULL;
    bool printed = text && fputs(text, stdout) >= 0;
    free(text);
    for (size_t i = 0; i < read; i++) {
        free((void *)files[i].bytes);
    }
    free(files);
    return printed ? 0 : 1;
}
