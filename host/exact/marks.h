/* What the future can know of a window: each site is marked with its colour if it is stable, and
 * otherwise only as unstable. */
#ifndef CANDY_EXACT_MARKS_H
#define CANDY_EXACT_MARKS_H

#include "exact/problem.h"

enum { CANDY_MARKS_MAX = 44 };

typedef int8_t candy_mark;
enum { CANDY_UNSTABLE = -1, CANDY_OUTSIDE = -2 };

typedef struct candy_marks {
    uint32_t sites;
    candy_mark at[CANDY_MARKS_MAX];
} candy_marks;

/* Marks from left to right, as far as they bear on the next one. */
typedef struct candy_trail {
    uint32_t sites, unstable;
    uint32_t run;            /* how many of the last marks are equal */
    candy_mark last, before; /* that mark, and the one before those */
    uint64_t used;           /* a bit for each colour that has been a mark */
} candy_trail;

#define CANDY_TRAIL_START ((candy_trail){0, 0, 0, CANDY_OUTSIDE, CANDY_OUTSIDE, 0})

/* Whether some colouring has these marks and then `mark`. */
static inline bool candy_trail_allows(const candy_problem *problem, const candy_trail *trail,
                                      candy_mark mark) {
    if (mark == CANDY_UNSTABLE) return true;
    if (mark == trail->last) return trail->run + 1 < problem->kappa;
    if (trail->last != CANDY_UNSTABLE || trail->before == CANDY_OUTSIDE) return true;
    /* A chain between two different colours needs a third; failing that, it takes two chains. */
    const uint32_t chains = problem->colours == 2 && trail->before != mark ? 2 : 1;
    return trail->run >= chains * problem->kappa;
}

static inline candy_trail candy_trail_add(candy_trail trail, candy_mark mark) {
    trail.sites++;
    if (mark == CANDY_UNSTABLE)
        trail.unstable++;
    else
        trail.used |= (uint64_t)1 << mark;
    if (mark != trail.last) {
        trail.before = trail.last;
        trail.last = mark;
        trail.run = 0;
    }
    trail.run++;
    return trail;
}

/* The lengths, from `least` to `most`, by which the run at one end may go on outside. */
typedef struct candy_overhang {
    uint32_t least, most;
} candy_overhang;

typedef struct candy_colouring {
    uint64_t index; /* the colours as digits, the leftmost highest */
    candy_overhang left, right;
} candy_colouring;

/* False ends the enumeration. */
typedef bool candy_colouring_visit(void *state, const candy_colouring *colouring);

/* Visits every colouring that has these marks, which must cover at least kappa sites. */
void candy_marks_colourings(const candy_problem *problem, const candy_marks *marks,
                            candy_colouring_visit *visit, void *state);

/* Gives the window the colours of the first of those, with kappa - 1 more sites on each side,
 * and its unstable sites. `owner` keeps them. */
void candy_marks_window(const candy_problem *problem, const candy_marks *marks, void *owner,
                        candy_window *window);

/* How many stable sites lie next to the middle one, going left (-1) or right (+1). Only the first
 * `known` marks are read. */
uint32_t candy_marks_stable_beside(const candy_marks *marks, uint32_t known, int direction);

/* Orders marks of one length as the walk meets them. */
int candy_marks_compare(const candy_marks *a, const candy_marks *b);

#endif
