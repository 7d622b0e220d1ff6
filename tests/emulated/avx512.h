/* Read before each kernel, in place of the compiler's own AVX-512. */
#ifndef CANDY_TESTS_AVX512_H
#define CANDY_TESTS_AVX512_H

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define __AVX512F__ 1

/* SIMDe 0.7 gets the first wrong, and lacks the others. */
#undef _mm512_madd_epi16
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define __mmask16 simde__mmask16
#ifndef _mm512_alignr_epi32
#define _mm512_alignr_epi32(high, low, by)                                                         \
    _mm512_permutex2var_epi32(low, (__m512i)(vector_lanes() + (by)), high)
#endif

#endif
