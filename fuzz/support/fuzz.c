#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *context, size_t size) {
    (void)context;
    return size <= 256U << 20 ? malloc(size) : NULL;
}

static void release(void *context, void *memory) {
    (void)context;
    free(memory);
}

const chi_allocator *fuzz_allocator(void) {
    static const chi_allocator CAPPED = {allocate, release, NULL};
    return &CAPPED;
}

void fuzz_require_refusal(const chi_error *error) {
    FUZZ_REQUIRE(error->status != CHI_OK && error->message[0] && memchr(error->message, 0, sizeof error->message));
}
