#include "base/sha256.h"

#include <string.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8, ROUNDS = 64 };

/* The fractions of the cube roots of the first 64 primes, and of the square roots of the first 8. */
static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
static const uint32_t initial_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                          0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t turn(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }

static void expand(const uint8_t *block, uint32_t words[ROUNDS]) {
    for (int i = 0; i < 16; i++, block += 4) {
        words[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
    }
    for (int i = 16; i < ROUNDS; i++) {
        uint32_t early = words[i - 15];
        uint32_t late = words[i - 2];
        words[i] = words[i - 16] + (turn(early, 7) ^ turn(early, 18) ^ early >> 3) + words[i - 7] +
                   (turn(late, 17) ^ turn(late, 19) ^ late >> 10);
    }
}

static void compress(uint32_t state[8], const uint8_t *block) {
    uint32_t words[ROUNDS];
    expand(block, words);
    struct {
        uint32_t a, b, c, d, e, f, g, h;
    } v = {state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]};
    for (int i = 0; i < ROUNDS; i++) {
        uint32_t first = v.h + (turn(v.e, 6) ^ turn(v.e, 11) ^ turn(v.e, 25)) + ((v.e & v.f) ^ (~v.e & v.g)) +
                         round_constants[i] + words[i];
        uint32_t second = (turn(v.a, 2) ^ turn(v.a, 13) ^ turn(v.a, 22)) + ((v.a & v.b) ^ (v.a & v.c) ^ (v.b & v.c));
        v.h = v.g;
        v.g = v.f;
        v.f = v.e;
        v.e = v.d + first;
        v.d = v.c;
        v.c = v.b;
        v.b = v.a;
        v.a = first + second;
    }
    const uint32_t sums[8] = {v.a, v.b, v.c, v.d, v.e, v.f, v.g, v.h};
    for (int i = 0; i < 8; i++) {
        state[i] += sums[i];
    }
}

void chi_sha256(const void *bytes, size_t size, uint8_t digest[SHA256_SIZE]) {
    uint32_t state[8];
    memcpy(state, initial_state, sizeof state);
    const uint8_t *next = bytes;
    size_t left = size;
    for (; left >= BLOCK_SIZE; left -= BLOCK_SIZE, next += BLOCK_SIZE) {
        compress(state, next);
    }

    uint8_t tail[2 * BLOCK_SIZE] = {0};
    if (left) {
        memcpy(tail, next, left);
    }
    tail[left] = 0x80;
    size_t tail_size = left + LENGTH_SIZE < BLOCK_SIZE ? BLOCK_SIZE : 2 * BLOCK_SIZE;
    for (size_t i = 0; i < LENGTH_SIZE; i++) {
        tail[tail_size - 1 - i] = (uint8_t)((uint64_t)size * 8 >> (8 * i));
    }
    for (size_t start = 0; start < tail_size; start += BLOCK_SIZE) {
        compress(state, tail + start);
    }
    for (int i = 0; i < SHA256_SIZE; i++) {
        digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
    }
}
