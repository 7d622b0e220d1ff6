/* Arithmetic on tables of chances.
 *
 * An exact chance is a numerator of `width` limbs over a power of D, the denominator of p: each
 * recoloured site adds one factor. No entry outgrows its width, so a whole table can be handed to
 * GMP as if it were one long number. A bound (see candy_problem) is one limb over 2^31. */
#ifndef CANDY_EXACT_CHANCES_H
#define CANDY_EXACT_CHANCES_H

#include <gmp.h>

#include "exact/problem.h"

_Static_assert(GMP_NUMB_BITS == 64, "a weight must fit in a limb");

/* Limbs for a numerator over D^exponent. */
size_t candy_chances_width(const candy_problem *problem, uint64_t exponent);

/* The chance 1, before any site is recoloured. */
mp_limb_t candy_chances_certain(const candy_problem *problem);

/* Recolours a site: `into` gets the mean under p of from[0 .. colours - 1], each `limbs` long. */
void candy_chances_mix(const candy_problem *problem, mp_limb_t *into, const mp_limb_t *const *from,
                       size_t limbs);

const mp_limb_t *candy_chances_largest(const mp_limb_t *table, size_t limbs, size_t width);

/* Writes `from` over a denominator with `exponent` more factors, as if that many stable sites
 * had been recoloured too. The two may be the same. */
void candy_chances_raise(const candy_problem *problem, mp_limb_t *into, const mp_limb_t *from,
                         size_t width, uint32_t exponent);

/* The numerator over D^exponent, in lowest terms. */
void candy_chances_fraction(const candy_problem *problem, mpq_ptr into, const mp_limb_t *numerator,
                            size_t width, uint64_t exponent);

#endif
