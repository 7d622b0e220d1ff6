/* The tables of f_0 .. f_(k-1), each made from the one before, and the walk over the last. */
#ifndef CANDY_EXACT_TABLES_H
#define CANDY_EXACT_TABLES_H

#include "exact/walk.h"

/* Refuses a k that would not fit in memory or would never end. */
candy_status candy_tables_check(const candy_problem *problem, uint32_t steps, candy_error *error);

/* Visits f_steps, which must have passed the check, skipping twins. */
candy_status candy_tables_visit(const candy_problem *problem, uint32_t steps,
                                candy_node_visit *visit, void *state, candy_error *error);

#endif
