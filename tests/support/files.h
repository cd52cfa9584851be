/* The files that tests read, by their path from the root of the checkout. */
#ifndef CHI_TESTS_FILES_H
#define CHI_TESTS_FILES_H

#include <stddef.h>

/* Fails the test if it cannot. The caller frees the bytes; a zero byte, which `size` does not count, follows them. */
void *read_test_file(const char *path, size_t *size);

void write_test_file(const char *path, const void *bytes, size_t size);

#endif
