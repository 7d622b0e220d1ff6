/* The largest f_k for each kind of window, and the constants that follow. */
#ifndef CANDY_EXACT_MAXIMA_H
#define CANDY_EXACT_MAXIMA_H

#include <gmp.h>

#include "exact/marks.h"

/* The kinds: p^I, p^III, and p^S(n, m) at CANDY_KIND_STABLE + n * (h + 1) + m. */
enum { CANDY_KIND_UNSTABLE, CANDY_KIND_INTERIOR, CANDY_KIND_STABLE };

typedef struct candy_maximum {
    mpq_t chance;
    candy_marks marks; /* the first that reach it, however many threads ran */
} candy_maximum;

typedef struct candy_maxima {
    uint32_t reach, kinds, worst_gap;
    candy_maximum *of;
    mpq_t gap_sums[CANDY_MARKS_MAX]; /* for g sites at g - 1 */
    mpq_t contraction;
} candy_maxima;

/* `steps` must have passed candy_tables_check. Follow a success with candy_maxima_clear. */
candy_status candy_maxima_find(const candy_problem *problem, uint32_t steps, candy_maxima *maxima,
                               candy_error *error);
void candy_maxima_clear(candy_maxima *maxima);

/* Whether c_k < 1. */
bool candy_maxima_contract(const candy_maxima *maxima);

#endif
