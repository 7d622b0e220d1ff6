/* The start of a study in one dimension, and the span of sites that it can have disturbed. */
#ifndef CANDY_EXACT_LINE_H
#define CANDY_EXACT_LINE_H

#include "exact/problem.h"

/* (colours + 1)^sites fits in 64 bits whenever colours^sites <= 2^this. */
enum { CANDY_SPAN_MAX = 40 };

/* The sites first .. first + sites - 1. All the others still have the colours of the start. */
typedef struct candy_span {
    int64_t first;
    uint64_t sites;
} candy_span;

/* At t = 0. A random start has no such colours. */
uint8_t candy_line_colour(const candy_study *study, int64_t site);

/* The whole of a box, or the least span that holds the unstable sites of the start. */
candy_span candy_line_first_span(const candy_study *study);

/* The span one step later. A chain can take in only the run that touches it on each side. */
candy_span candy_line_widen(const candy_study *study, candy_span span);

/* Sets a bit for each unstable site among colours[0 .. sites - 1], which are a whole box or a
 * span from candy_line_widen: no chain leaves it. */
uint64_t candy_line_unstable(const candy_study *study, const uint8_t *colours, uint32_t sites);

#endif
