#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(sizeof(XXH3_state_t) <= sizeof(hasher), "a hasher must hold xxHash's state");
_Static_assert(_Alignof(XXH3_state_t) <= _Alignof(hasher), "a hasher must be aligned for xxHash's state");

uint64_t chi_hash(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }

/* The two widths share one state and one update, and differ only in how they finish. */
void chi_hasher_start(hasher *stream) {
    XXH3_state_t *state = (XXH3_state_t *)stream;
    XXH3_INITSTATE(state);
    XXH3_128bits_reset(state);
}

void chi_hasher_add(hasher *stream, const void *bytes, size_t size) {
    XXH3_128bits_update((XXH3_state_t *)stream, bytes, size);
}

uint64_t chi_hasher_value(const hasher *stream) { return XXH3_64bits_digest((const XXH3_state_t *)stream); }

void chi_hasher_digest(const hasher *stream, uint8_t digest[16]) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest((const XXH3_state_t *)stream));
    memcpy(digest, canonical.digest, sizeof canonical.digest);
}
