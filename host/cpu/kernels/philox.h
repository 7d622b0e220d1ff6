/* Philox4x32-10 on a batch of counters, enough for four vectors of random words.
 *
 * Each word of a counter sits in the low half of a 64-bit lane, where the multiplier wants it; the
 * high halves hold rubbish that is never read. Where a word is the same throughout a loop, the
 * compiler lifts its share of the first three rounds out. */
#ifndef CANDY_CPU_PHILOX_H
#define CANDY_CPU_PHILOX_H

#include "cpu/kernels/vector.h"

enum { BATCH = 4, BATCH_WORDS = BATCH * LANES, BATCH_GROUPS = BATCH * VECTOR_GROUPS };
enum { PHILOX_ROUNDS = 10, HALVES = BATCH / 2 };

typedef struct philox_keys {
    pairs round[PHILOX_ROUNDS][2];
} philox_keys;

typedef struct philox_batch {
    pairs word[HALVES][4];
} philox_batch;

HOT void philox_expand(philox_keys *keys, uint64_t seed) {
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        keys->round[round][0] = (pairs)vector_fill((uint32_t)seed + round * 0x9e3779b9U);
        keys->round[round][1] = (pairs)vector_fill((uint32_t)(seed >> 32) + round * 0xbb67ae85U);
    }
}

HOT philox_batch philox(const philox_keys *keys, philox_batch batch) {
    UNROLLED for (int round = 0; round < PHILOX_ROUNDS; round++) {
        UNROLLED for (int half = 0; half < HALVES; half++) {
            pairs *word = batch.word[half];
            const pairs first = pairs_multiply(word[0], 0xd2511f53U);
            const pairs second = pairs_multiply(word[2], 0xcd9e8d57U);
            word[0] = second >> 32 ^ word[1] ^ keys->round[round][0];
            word[2] = first >> 32 ^ word[3] ^ keys->round[round][1];
            word[1] = second;
            word[3] = first;
        }
    }
    return batch;
}

/* The same counter throughout. */
HOT philox_batch philox_fill(const uint32_t counter[4]) {
    philox_batch batch;
    UNROLLED for (int i = 0; i < 4 * HALVES; i++) batch.word[i / 4][i % 4] =
        (pairs)vector_fill(counter[i % 4]);
    return batch;
}

/* From vectors in which each 128 bits are one counter. */
HOT philox_batch philox_from_groups(const vector counters[BATCH]) {
    philox_batch batch;
    UNROLLED for (int half = 0; half < HALVES; half++) {
        pairs *word = batch.word[half];
        word[0] = (pairs)counters[2 * half];
        word[2] = (pairs)counters[2 * half + 1];
        pairs_transpose(&word[0], &word[2]);
        word[1] = word[0] >> 32;
        word[3] = word[2] >> 32;
    }
    return batch;
}

/* The position among such vectors' groups of a 64-bit lane's counter. */
HOT uint32_t philox_group_of(uint32_t half, uint32_t lane) {
    return (2 * half + lane % 2) * VECTOR_GROUPS + lane / 2;
}

HOT void philox_to_groups(philox_batch batch, vector blocks[BATCH]) {
    UNROLLED for (int half = 0; half < HALVES; half++) {
        const pairs *word = batch.word[half];
        pairs low = pairs_join(word[0], word[1]), high = pairs_join(word[2], word[3]);
        pairs_transpose(&low, &high);
        blocks[2 * half] = (vector)low;
        blocks[2 * half + 1] = (vector)high;
    }
}

/* For a counter in each lane of a vector, the even ones in the first half: a vector for each of
 * the blocks' four words. */
HOT void philox_to_words(philox_batch batch, vector words[BATCH]) {
    UNROLLED for (int i = 0; i < BATCH; i++) words[i] =
        (vector)pairs_join(batch.word[0][i], batch.word[1][i]);
}

#endif
