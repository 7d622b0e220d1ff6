/* A vector of words, as wide as the instructions that this file is compiled for. The portable
 * form uses only the compiler's generic vectors. */
#ifndef CANDY_CPU_VECTOR_H
#define CANDY_CPU_VECTOR_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#define HOT static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")

enum { LANES = VECTOR_BYTES / 4, VECTOR_GROUPS = LANES / 4 };

typedef uint32_t vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t pairs __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t quad __attribute__((vector_size(16))); /* one group */

HOT vector vector_load(const void *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

HOT void vector_store(void *to, vector value) {
    memcpy(to, &value, sizeof value);
}

HOT quad quad_load(const void *from) {
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

HOT void quad_store(void *to, quad value) {
    memcpy(to, &value, sizeof value);
}

HOT uint64_t pair_load(const uint32_t *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

HOT vector vector_fill(uint32_t word) {
    return (vector){0} + word;
}

/* The "or" of all words. */
HOT uint32_t vector_fold(vector value) {
    quad parts[VECTOR_GROUPS], all = {0};
    memcpy(parts, &value, sizeof parts);
    UNROLLED for (int i = 0; i < VECTOR_GROUPS; i++) all |= parts[i];
    return all[0] | all[1] | all[2] | all[3];
}

HOT bool vector_any(vector value) {
#if VECTOR_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)value, (__m512i)value) != 0;
#elif VECTOR_BYTES == 32
    return !_mm256_testz_si256((__m256i)value, (__m256i)value);
#else
    return vector_fold(value) != 0;
#endif
}

/* The full products of the low halves of `a` with a 32-bit factor. */
HOT pairs pairs_multiply(pairs a, uint32_t factor) {
#if VECTOR_BYTES == 64
    return (pairs)_mm512_mul_epu32((__m512i)a, _mm512_set1_epi64(factor));
#elif VECTOR_BYTES == 32
    return (pairs)_mm256_mul_epu32((__m256i)a, _mm256_set1_epi64x(factor));
#else
    return (a & UINT32_MAX) * factor;
#endif
}

/* The low halves of `low` and `high` side by side. */
HOT pairs pairs_join(pairs low, pairs high) {
#if VECTOR_BYTES == 32
    return (pairs)_mm256_blend_epi32((__m256i)low, (__m256i)(high << 32), 0xaa);
#else
    return (low & UINT32_MAX) | high << 32;
#endif
}

/* Within every 128 bits, turns (a0 a1), (b0 b1) into (a0 b0), (a1 b1). Its own inverse. */
HOT void pairs_transpose(pairs *a, pairs *b) {
    const pairs x = *a, y = *b;
#if VECTOR_BYTES == 64
    *a = (pairs)_mm512_unpacklo_epi64((__m512i)x, (__m512i)y);
    *b = (pairs)_mm512_unpackhi_epi64((__m512i)x, (__m512i)y);
#elif VECTOR_BYTES == 32
    *a = (pairs)_mm256_unpacklo_epi64((__m256i)x, (__m256i)y);
    *b = (pairs)_mm256_unpackhi_epi64((__m256i)x, (__m256i)y);
#else
    *a = (pairs){x[0], y[0]};
    *b = (pairs){x[1], y[1]};
#endif
}

#endif
