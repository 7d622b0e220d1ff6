#include "exact/chances.h"

#include <math.h>

enum { BOUND_BITS = 31, BIAS_BITS = 32 };

size_t candy_chances_width(const candy_problem *problem, uint64_t exponent) {
    if (problem->bounded) return 1;
    /* The last term is far above the logarithm's rounding error. */
    const double bits = (double)exponent * log2((double)problem->denominator) + 0.01;
    return (size_t)(bits / GMP_NUMB_BITS) + 1;
}

mp_limb_t candy_chances_certain(const candy_problem *problem) {
    return problem->bounded ? (mp_limb_t)1 << BOUND_BITS : 1;
}

/* p x + (1 - p) y is linear in p, so it is largest at an end of the cell. Rounding upward keeps
 * it at most max(x, y) <= 2^31, so the sum stays below 2^64; x - y may wrap around harmlessly. */
static void mix_bounds(uint64_t low, uint64_t high, mp_limb_t *into, const mp_limb_t *xs,
                       const mp_limb_t *ys, size_t count) {
    const uint64_t upward = ((uint64_t)1 << BIAS_BITS) - 1;
    for (size_t i = 0; i < count; i++) {
        const uint64_t x = xs[i], y = ys[i], p = x > y ? high : low;
        into[i] = ((y << BIAS_BITS) + p * (x - y) + upward) >> BIAS_BITS;
    }
}

void candy_chances_mix(const candy_problem *problem, mp_limb_t *into, const mp_limb_t *const *from,
                       size_t limbs) {
    if (problem->bounded) {
        mix_bounds(problem->low, problem->high, into, from[0], from[1], limbs);
        return;
    }
    const uint64_t *weights = problem->weights;
    const mp_size_t size = (mp_size_t)limbs;
    uint32_t c = 1;
    if (weights[0] == 1 && weights[1] == 1)
        mpn_add_n(into, from[0], from[c++], size);
    else
        mpn_mul_1(into, from[0], size, weights[0]);
    for (; c < problem->colours; c++) mpn_addmul_1(into, from[c], size, weights[c]);
}

const mp_limb_t *candy_chances_largest(const mp_limb_t *table, size_t limbs, size_t width) {
    const mp_limb_t *largest = table;
    for (const mp_limb_t *entry = table + width; entry < table + limbs; entry += width)
        if (mpn_cmp(entry, largest, (mp_size_t)width) > 0) largest = entry;
    return largest;
}

void candy_chances_raise(const candy_problem *problem, mp_limb_t *into, const mp_limb_t *from,
                         size_t width, uint32_t exponent) {
    if (problem->bounded) exponent = 0;
    do {
        mp_limb_t factor = 1, next;
        for (; exponent > 0 && !__builtin_mul_overflow(factor, problem->denominator, &next);
             exponent--)
            factor = next;
        mpn_mul_1(into, from, (mp_size_t)width, factor);
        from = into;
    } while (exponent > 0);
}

void candy_chances_fraction(const candy_problem *problem, mpq_ptr into, const mp_limb_t *numerator,
                            size_t width, uint64_t exponent) {
    mpz_t view;
    mpq_set_num(into, mpz_roinit_n(view, numerator, (mp_size_t)width));
    if (problem->bounded)
        mpz_ui_pow_ui(mpq_denref(into), 2, BOUND_BITS);
    else
        mpz_ui_pow_ui(mpq_denref(into), problem->denominator, exponent);
    mpq_canonicalize(into);
}
