/* The case-by-case tables for k = 1. */
#ifndef CANDY_EXACT_CASES_H
#define CANDY_EXACT_CASES_H

#include "exact/problem.h"

/* Sets the proof's cases, unless there are more than CANDY_PROOF_MAX_CASES. */
candy_status candy_cases_list(const candy_problem *problem, candy_proof *proof, candy_error *error);

#endif
