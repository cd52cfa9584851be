/* XXH3, which is the same on every platform. It finds accidents, not forgeries. */
#ifndef CHI_BASE_HASH_H
#define CHI_BASE_HASH_H

#include "chicane/base.h"

uint64_t chi_hash(const void *bytes, size_t size);

/* A hash of bytes that arrive in parts. Where the parts are cut does not matter. */
typedef struct hasher {
    _Alignas(64) uint8_t state[576]; /* xxHash's, whose large header only hash.c includes */
} hasher;

void chi_hasher_start(hasher *stream);
void chi_hasher_add(hasher *stream, const void *bytes, size_t size);

/* As chi_hash of all that was added. */
uint64_t chi_hasher_value(const hasher *stream);

/* The 128-bit hash, in xxHash's canonical byte order. */
void chi_hasher_digest(const hasher *stream, uint8_t digest[16]);

#endif
