/* Philox4x32-10 on vectors. Each 128 bits of a vector are one counter, and become its block. */
#ifndef CANDY_CPU_PHILOX_H
#define CANDY_CPU_PHILOX_H

#include "cpu/kernels/vector.h"

/* Vectors taken at once, to hide the multiplier's latency; the words and groups in them. */
enum { BATCH = 4, BATCH_WORDS = BATCH * LANES, BATCH_GROUPS = BATCH * VECTOR_GROUPS };
enum { PHILOX_ROUNDS = 10 };

typedef struct philox_keys {
    pairs round[PHILOX_ROUNDS][2];
} philox_keys;

HOT void philox_expand(philox_keys *keys, uint64_t seed) {
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        keys->round[round][0] = (pairs)vector_fill((uint32_t)seed + round * 0x9e3779b9U);
        keys->round[round][1] = (pairs)vector_fill((uint32_t)(seed >> 32) + round * 0xbb67ae85U);
    }
}

/* Each of a counter's words sits in the low half of a 64-bit lane, where the multiplier wants
 * it. The high halves hold rubbish that is never read. */
HOT void philox(const philox_keys *keys, const vector counters[BATCH], vector blocks[BATCH]) {
    pairs word[BATCH / 2][4];
    UNROLLED for (int i = 0; i < BATCH / 2; i++) {
        word[i][0] = (pairs)counters[2 * i];
        word[i][2] = (pairs)counters[2 * i + 1];
        pairs_transpose(&word[i][0], &word[i][2]);
        word[i][1] = word[i][0] >> 32;
        word[i][3] = word[i][2] >> 32;
    }
    UNROLLED for (int round = 0; round < PHILOX_ROUNDS; round++) {
        UNROLLED for (int i = 0; i < BATCH / 2; i++) {
            const pairs first = pairs_multiply(word[i][0], 0xd2511f53U);
            const pairs second = pairs_multiply(word[i][2], 0xcd9e8d57U);
            word[i][0] = second >> 32 ^ (word[i][1] ^ keys->round[round][0]);
            word[i][2] = first >> 32 ^ (word[i][3] ^ keys->round[round][1]);
            word[i][1] = second;
            word[i][3] = first;
        }
    }
    UNROLLED for (int i = 0; i < BATCH / 2; i++) {
        pairs low = pairs_join(word[i][0], word[i][1]), high = pairs_join(word[i][2], word[i][3]);
        pairs_transpose(&low, &high);
        blocks[2 * i] = (vector)low;
        blocks[2 * i + 1] = (vector)high;
    }
}

#endif
