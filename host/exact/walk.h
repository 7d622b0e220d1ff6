/* One step of the recursion: f_k from the table of f_(k-1).
 *
 * The walk goes depth first through the feasible marks of -h .. h, from left to right, and takes
 * the table along: a stable site selects a slice, an unstable one mixes the slices.
 *
 * The kappa - 1 outer sites at each end of a window matter only by their overhang: how many of
 * them continue the run next to them. So a table is indexed by (left overhang, colouring of the
 * inner sites, right overhang), the last fastest. */
#ifndef CANDY_EXACT_WALK_H
#define CANDY_EXACT_WALK_H

#include "exact/chances.h"
#include "exact/marks.h"

/* The first trail.sites marks are set. Entries times D^(marks->sites - trail.unstable) are over
 * the walk's denominator, and f_k of every completion is a mean of them. When all marks are set,
 * the one entry left is f_k. */
typedef struct candy_node {
    const candy_marks *marks;
    candy_trail trail;
    const mp_limb_t *table;
    size_t limbs;
} candy_node;

typedef struct candy_walk candy_walk;

/* Whether to go on below the node. `worker` is below the problem's number of threads. Each
 * worker meets its nodes in the order of candy_marks_compare, and meets none before the middle. */
typedef bool candy_node_visit(const candy_walk *walk, uint32_t worker, const candy_node *node);

struct candy_walk {
    const candy_problem *problem;
    uint32_t level, steps; /* it computes f_level, on the way to f_steps */
    const mp_limb_t *table;
    bool skip_twins; /* of marks that differ by renaming equally likely colours, take the first */
    candy_node_visit *visit;
    void *state;
};

/* The denominator of f_level is D to this power. */
uint64_t candy_walk_exponent(const candy_problem *problem, uint32_t level);

/* Limbs in each entry that the walk for f_level reads or gives. */
size_t candy_walk_width(const candy_problem *problem, uint32_t level);

/* Of the table that this walk reads. Too large for a double when the request is absurd. */
long double candy_walk_table_bytes(const candy_problem *problem, uint32_t level);

/* The least that it needs besides. */
long double candy_walk_least_bytes(const candy_problem *problem, uint32_t level);

/* Takes as many threads as the problem has and `spare` bytes allow. */
candy_status candy_walk_run(const candy_walk *walk, uint64_t spare, candy_error *error);

#endif
