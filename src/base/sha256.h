/* SHA-256 (FIPS 180-4). */
#ifndef CHI_BASE_SHA256_H
#define CHI_BASE_SHA256_H

#include "chicane/base.h"

enum { SHA256_SIZE = 32 };

void chi_sha256(const void *bytes, size_t size, uint8_t digest[SHA256_SIZE]);

#endif
