#include "exact/tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The table that a walk fills, for the next one to read. */
typedef struct store {
    mp_limb_t *table;
    size_t from_width, width;
    uint64_t colourings;
    size_t kappa;
} store;

/* One value on its way to every place that has its marks. */
typedef struct delivery {
    const store *to;
    const candy_problem *problem;
    const candy_node *leaf;
    const mp_limb_t *first; /* the first place that got it */
} delivery;

/* The tables that exist during the walk for f_level. */
static long double tables_bytes(const candy_problem *problem, uint32_t level, uint32_t steps) {
    return candy_walk_table_bytes(problem, level) +
           (level < steps ? candy_walk_table_bytes(problem, level + 1) : 0);
}

candy_status candy_tables_check(const candy_problem *problem, uint32_t steps, candy_error *error) {
    long double bytes = 0;
    for (uint32_t level = 1; level <= steps; level++)
        bytes = fmaxl(bytes,
                      tables_bytes(problem, level, steps) + candy_walk_least_bytes(problem, level));
    char what[32];
    snprintf(what, sizeof what, "k = %u", steps);
    CANDY_TRY(candy_problem_check_memory(problem, what, bytes, error));
    const uint32_t sites = 2 * candy_problem_reach(problem, steps) + 1;
    if (sites * log2(problem->colours) <= CANDY_MARKS_MAX) return CANDY_OK;
    return CANDY_FAIL(error, CANDY_BAD_INPUT,
                      "%s has %u^%u colourings to go through, but the limit is 2^%d", what,
                      problem->colours, sites, CANDY_MARKS_MAX);
}

static mp_limb_t *allocate(const candy_problem *problem, uint32_t level) {
    return calloc(1, (size_t)candy_walk_table_bytes(problem, level));
}

/* f_0: the one inner site is unstable if it makes a chain with its overhangs. */
static mp_limb_t *first_table(const candy_problem *problem) {
    const size_t kappa = problem->kappa, width = candy_walk_width(problem, 1);
    mp_limb_t *table = allocate(problem, 1), *entry = table;
    for (size_t left = 0; table && left < kappa; left++)
        for (uint32_t c = 0; c < problem->colours; c++)
            for (size_t right = 0; right < kappa; right++, entry += width)
                *entry = left + 1 + right >= kappa ? candy_chances_certain(problem) : 0;
    return table;
}

static bool deliver(void *state, const candy_colouring *colouring) {
    delivery *value = state;
    const store *to = value->to;
    for (size_t left = colouring->left.least; left <= colouring->left.most; left++) {
        const size_t row = (left * to->colourings + colouring->index) * to->kappa;
        for (size_t right = colouring->right.least; right <= colouring->right.most; right++) {
            mp_limb_t *entry = to->table + (row + right) * to->width;
            if (value->first) {
                for (size_t i = 0; i < to->from_width; i++) entry[i] = value->first[i];
                continue;
            }
            const candy_trail *trail = &value->leaf->trail;
            candy_chances_raise(value->problem, entry, value->leaf->table, to->from_width,
                                trail->sites - trail->unstable);
            value->first = entry;
        }
    }
    return true;
}

static bool store_leaf(const candy_walk *walk, uint32_t worker, const candy_node *node) {
    (void)worker;
    if (node->trail.sites == node->marks->sites) {
        delivery value = {walk->state, walk->problem, node, NULL};
        candy_marks_colourings(walk->problem, node->marks, deliver, &value);
    }
    return true;
}

static candy_status run(const candy_walk *walk, candy_error *error) {
    const uint64_t taken = (uint64_t)tables_bytes(walk->problem, walk->level, walk->steps);
    return candy_walk_run(walk, walk->problem->options.memory - taken, error);
}

/* Replaces the table of f_(level-1) by that of f_level. */
static candy_status advance(const candy_problem *problem, uint32_t level, uint32_t steps,
                            mp_limb_t **table, candy_error *error) {
    store next = {allocate(problem, level + 1), candy_walk_width(problem, level),
                  candy_walk_width(problem, level + 1),
                  candy_problem_colourings(problem, 2 * candy_problem_reach(problem, level) + 1),
                  problem->kappa};
    if (!next.table) return CANDY_OUT_OF_MEMORY(error);
    const candy_walk walk = {problem, level, steps, *table, false, store_leaf, &next};
    const candy_status status = run(&walk, error);
    free(*table);
    *table = next.table;
    return status;
}

candy_status candy_tables_visit(const candy_problem *problem, uint32_t steps,
                                candy_node_visit *visit, void *state, candy_error *error) {
    mp_limb_t *table = first_table(problem);
    candy_status status = table ? CANDY_OK : CANDY_OUT_OF_MEMORY(error);
    for (uint32_t level = 1; status == CANDY_OK && level < steps; level++)
        status = advance(problem, level, steps, &table, error);
    if (status == CANDY_OK) {
        const candy_walk walk = {problem, steps, steps, table, !problem->bounded, visit, state};
        status = run(&walk, error);
    }
    free(table);
    return status;
}
