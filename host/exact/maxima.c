#include "exact/maxima.h"

#include <stdlib.h>

#include "exact/tables.h"

enum { KIND_OPEN = -1 };

/* For each worker and kind, the best so far; marks with no sites mean none yet. During the walk,
 * CANDY_KIND_UNSTABLE stands for the ends of blocks only. */
typedef struct records {
    size_t kinds, width;
    candy_marks *marks;
    mp_limb_t *chances;
    mp_limb_t *bounds; /* room for one chance for each worker, a cache line apart */
} records;

static size_t bound_stride(const records *best) {
    return best->width + 16;
}

/* The kind of every window below the node, or KIND_OPEN if they may still differ. */
static int kind_of(const candy_node *node) {
    const candy_marks *marks = node->marks;
    const uint32_t reach = marks->sites / 2, known = node->trail.sites;
    if (marks->at[reach] == CANDY_UNSTABLE) {
        if (known < reach + 2) return KIND_OPEN;
        const bool interior =
            marks->at[reach - 1] == CANDY_UNSTABLE && marks->at[reach + 1] == CANDY_UNSTABLE;
        return interior ? CANDY_KIND_INTERIOR : CANDY_KIND_UNSTABLE;
    }
    const uint32_t right = candy_marks_stable_beside(marks, known, +1);
    if (reach + 1 + right == known && known < marks->sites) return KIND_OPEN;
    const uint32_t left = candy_marks_stable_beside(marks, known, -1);
    return (int)(CANDY_KIND_STABLE + left * (reach + 1) + right);
}

/* No mean exceeds the largest entry, so most of the windows need never be finished. */
static bool may_beat_record(const candy_walk *walk, uint32_t worker, const candy_node *node) {
    const records *best = walk->state;
    const int kind = kind_of(node);
    if (kind == KIND_OPEN) return true;
    const size_t slot = worker * best->kinds + (size_t)kind;
    const mp_size_t width = (mp_size_t)best->width;
    mp_limb_t *record = best->chances + slot * best->width;
    mp_limb_t *bound = best->bounds + worker * bound_stride(best);
    candy_chances_raise(walk->problem, bound,
                        candy_chances_largest(node->table, node->limbs, best->width), best->width,
                        node->marks->sites - node->trail.unstable);
    if (best->marks[slot].sites > 0 && mpn_cmp(bound, record, width) <= 0) return false;
    if (node->trail.sites == node->marks->sites) {
        mpn_copyi(record, bound, width);
        best->marks[slot] = *node->marks;
    }
    return true;
}

static void keep_larger(candy_maximum *kept, const candy_maximum *other) {
    const int order = kept->marks.sites == 0 ? 1 : mpq_cmp(other->chance, kept->chance);
    if (order < 0 || (order == 0 && candy_marks_compare(&other->marks, &kept->marks) >= 0)) return;
    mpq_set(kept->chance, other->chance);
    kept->marks = other->marks;
}

static void join_workers(const candy_problem *problem, uint32_t steps, const records *best,
                         candy_maximum *maxima) {
    candy_maximum found;
    mpq_init(found.chance);
    for (size_t slot = 0; slot < problem->options.threads * best->kinds; slot++) {
        found.marks = best->marks[slot];
        if (found.marks.sites == 0) continue;
        candy_chances_fraction(problem, found.chance, best->chances + slot * best->width,
                               best->width, candy_walk_exponent(problem, steps));
        keep_larger(&maxima[slot % best->kinds], &found);
    }
    mpq_clear(found.chance);
    keep_larger(&maxima[CANDY_KIND_UNSTABLE], &maxima[CANDY_KIND_INTERIOR]);
}

static void sum_gaps(candy_maxima *maxima) {
    const uint32_t h = maxima->reach;
    maxima->worst_gap = 1;
    for (uint32_t gap = 1; gap <= 2 * h; gap++) {
        mpq_ptr sum = maxima->gap_sums[gap - 1];
        for (uint32_t left = 0; left < gap; left++) {
            const uint32_t right = gap - 1 - left;
            const uint32_t n = left < h ? left : h, m = right < h ? right : h;
            mpq_add(sum, sum, maxima->of[CANDY_KIND_STABLE + n * (h + 1) + m].chance);
        }
        if (mpq_cmp(sum, maxima->gap_sums[maxima->worst_gap - 1]) > 0) maxima->worst_gap = gap;
    }
}

/* c_k = ((kappa - 2) p^III + 2 p^I + G) / kappa. For 1/2, 5/8, 2 and kappa = 3 it is 5/4. */
static void contract(candy_maxima *maxima, uint32_t kappa) {
    mpq_ptr c = maxima->contraction;
    mpq_set(c, maxima->gap_sums[maxima->worst_gap - 1]);
    for (uint32_t site = 0; site < kappa; site++)
        mpq_add(c, c, maxima->of[site < 2 ? CANDY_KIND_UNSTABLE : CANDY_KIND_INTERIOR].chance);
    mpz_mul_ui(mpq_denref(c), mpq_denref(c), kappa);
    mpq_canonicalize(c);
}

static candy_status search(const candy_problem *problem, uint32_t steps, candy_maxima *maxima,
                           candy_error *error) {
    const size_t workers = problem->options.threads;
    records best = {maxima->kinds, candy_walk_width(problem, steps), NULL, NULL, NULL};
    best.marks = calloc(workers * best.kinds, sizeof *best.marks);
    best.chances = calloc(workers * best.kinds * best.width, sizeof *best.chances);
    best.bounds = calloc(workers * bound_stride(&best), sizeof *best.bounds);
    candy_status status;
    if (best.marks && best.chances && best.bounds)
        status = candy_tables_visit(problem, steps, may_beat_record, &best, error);
    else
        status = CANDY_OUT_OF_MEMORY(error);
    if (status == CANDY_OK) join_workers(problem, steps, &best, maxima->of);
    free(best.marks);
    free(best.chances);
    free(best.bounds);
    return status;
}

candy_status candy_maxima_find(const candy_problem *problem, uint32_t steps, candy_maxima *maxima,
                               candy_error *error) {
    maxima->reach = candy_problem_reach(problem, steps);
    maxima->kinds = CANDY_KIND_STABLE + (maxima->reach + 1) * (maxima->reach + 1);
    maxima->of = calloc(maxima->kinds, sizeof *maxima->of);
    if (!maxima->of) return CANDY_OUT_OF_MEMORY(error);
    for (uint32_t kind = 0; kind < maxima->kinds; kind++) mpq_init(maxima->of[kind].chance);
    for (uint32_t gap = 0; gap < 2 * maxima->reach; gap++) mpq_init(maxima->gap_sums[gap]);
    mpq_init(maxima->contraction);
    const candy_status status = search(problem, steps, maxima, error);
    if (status != CANDY_OK) {
        candy_maxima_clear(maxima);
        return status;
    }
    sum_gaps(maxima);
    contract(maxima, problem->kappa);
    return CANDY_OK;
}

void candy_maxima_clear(candy_maxima *maxima) {
    for (uint32_t kind = 0; kind < maxima->kinds; kind++) mpq_clear(maxima->of[kind].chance);
    for (uint32_t gap = 0; gap < 2 * maxima->reach; gap++) mpq_clear(maxima->gap_sums[gap]);
    mpq_clear(maxima->contraction);
    free(maxima->of);
}

bool candy_maxima_contract(const candy_maxima *maxima) {
    return mpq_cmp_ui(maxima->contraction, 1, 1) < 0;
}
