#include "meter.h"

#include <stdlib.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate(void *context, size_t size) {
    block_header *header = size < SIZE_MAX - sizeof *header ? malloc(sizeof *header + size) : NULL;
    if (!header) {
        return NULL;
    }
    header->size = size;
    *(size_t *)context += size;
    return header + 1;
}

static void release(void *context, void *memory) {
    if (memory) {
        block_header *header = (block_header *)memory - 1;
        *(size_t *)context -= header->size;
        free(header);
    }
}

chi_allocator cli_metered_allocator(size_t *in_use) { return (chi_allocator){allocate, release, in_use}; }
