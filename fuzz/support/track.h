#ifndef CHI_FUZZ_TRACK_H
#define CHI_FUZZ_TRACK_H

#include "chicane/track.h"

/* Whatever bakes is admitted, bakes to itself, and can be raced on if it has a route. */
void fuzz_bake(const void *source, size_t size, const chi_bake_options *options);

#endif
