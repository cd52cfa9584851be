/* A target is one file, fuzz/NAME.c. fuzz/NAME.seeds may list the files that it starts from, one pattern a line. */
#ifndef CHI_FUZZ_H
#define CHI_FUZZ_H

#include "chicane/world.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t);

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : __builtin_trap())

/* Refuses any one block above 256 MiB, as a host short of memory would. */
const chi_allocator *fuzz_allocator(void);

/* A refusal has a code and a sentence. Start the error zeroed. */
void fuzz_require_refusal(const chi_error *error);

/* Reads `script` as edits to bytes that are sound, and returns their new size. So a target needs no seed that
 * would go stale with the physics. `size` is not 0. */
size_t fuzz_edit(uint8_t *bytes, size_t size, size_t capacity, const uint8_t *script, size_t script_size);

/* Steps the world, and requires that every body stays finite and that it takes its own snapshot back. */
void fuzz_step_world(const chi_model *model, chi_world *world, int frames);

#endif
