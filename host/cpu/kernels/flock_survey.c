/* The survey of a flock: the stability maps of its lattices, their counts, and the sums of those.
 */
#include "cpu/flock.h"
#include "cpu/kernels/counting.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

/* The common ones are constants where this is passed by value. */
typedef struct chains {
    uint32_t kappa, planes;
} chains;

/* A word, and what the search of the next needs to know of it. Going along a line finds the same
 * sites as candy_rule_chain does, with each comparison made once. */
typedef struct trail {
    vector colours[CANDY_MAX_PLANES];
    vector differs; /* from the site behind */
    vector broken;  /* no chain ends here */
} trail;

/* Moves on to the next word, and returns the unstable sites of the one that it leaves. */
HOT vector advance(trail *at, chains rule, const uint32_t *words, size_t pitch) {
    vector differs = {0};
    for (uint32_t plane = 0; plane < rule.planes; plane++) {
        const vector own = vector_load(words + plane * pitch);
        differs |= own ^ candy_rule_behind(at->colours[plane], own, 1);
        at->colours[plane] = own;
    }
    vector broken = differs, stable = at->broken;
    for (uint32_t j = 1; j + 1 < rule.kappa; j++)
        broken |= candy_rule_behind(at->differs, differs, j);
    for (uint32_t j = 1; j < rule.kappa; j++) stable &= candy_rule_ahead(at->broken, broken, j);
    at->differs = differs;
    at->broken = broken;
    return ~stable;
}

/* At a line's first word. Only the last kappa - 1 sites of the ghost before it matter. */
HOT trail set_out(chains rule, const uint32_t *ghost, const uint32_t *first, size_t pitch) {
    trail at = {0};
    advance(&at, rule, ghost, pitch);
    advance(&at, rule, first, pitch);
    return at;
}

/* A line's columns, between its ghosts. */
typedef struct line {
    const uint32_t *column[FLOCK_MOST_COLUMNS + 2];
} line;

static void find_columns(const cpu_flock *flock, line *found) {
    const candy_layout *layout = &flock->job->plan->layout;
    const size_t pitch = flock->pitch, column_words = layout->planes * pitch, end = flock->end;
    for (size_t i = 0; i < end; i++) found->column[i + 1] = flock->words + i * column_words;
    const uint32_t *last = found->column[end];
    if (layout->geometry == CANDY_BOX_PERIODIC && layout->used == 32) {
        found->column[0] = last;
        found->column[end + 1] = flock->words;
        return;
    }
    for (size_t at = 0; at < column_words; at += pitch) {
        uint32_t *to = flock->ends + at;
        const cpu_ends ends = {flock->words + at, last + at - (end > 1 ? column_words : 0),
                               last + at,         to,
                               to + column_words, to + 2 * column_words};
        candy_cpu_find_ends(&ends, flock->count, layout->used,
                            layout->geometry == CANDY_BOX_PERIODIC);
    }
    found->column[0] = flock->ends;
    found->column[end] = flock->ends + column_words;
    found->column[end + 1] = flock->ends + 2 * column_words;
}

HOT void mark_lines(const cpu_flock *flock, chains rule, const line *words) {
    const size_t pitch = flock->pitch, end = flock->end, count = flock->count;
    const vector sites = vector_fill(candy_bits_low(flock->job->plan->layout.used));
    uint32_t *const maps = flock->maps, *const counts = flock->counts;
    for (size_t slot = 0; slot < count; slot += LANES) {
        trail at = set_out(rule, words->column[0] + slot, words->column[1] + slot, pitch);
        vector halves = {0};
        uint32_t *map = maps + slot;
        for (size_t next = 2; next <= end; next++, map += pitch) {
            const vector unstable = advance(&at, rule, words->column[next] + slot, pitch);
            vector_store(map, unstable);
            halves += count_in_halves(unstable);
        }
        const vector unstable = advance(&at, rule, words->column[end + 1] + slot, pitch) & sites;
        vector_store(map, unstable);
        vector_store(counts + slot, add_halves(halves + count_in_halves(unstable)));
    }
}

/* Adds a word that begins `twice` half-sites from the start's centre. */
HOT void add_word(vector map, uint32_t twice, vector *total, vector *radius) {
    vector count, sum, squares;
    count_moments(map, &count, &sum, &squares);
    *total += count;
    *radius += 4 * squares + twice * (4 * sum + twice * count);
}

HOT void mark_windows(cpu_flock *flock, chains rule) {
    const size_t pitch = flock->pitch, column = rule.planes * pitch, count = flock->count;
    const uint32_t margin = 2 * (rule.kappa - 1),
                   origin = 1 - (uint32_t)flock->job->plan->layout.start_size[0];
    const uint32_t *const words = flock->words;
    uint32_t *const maps = flock->maps + pitch, *const counts = flock->counts,
                    *const radii = flock->radii;
    vector outside = {0};
    for (size_t slot = 0; slot < count; slot += LANES) {
        trail at = set_out(rule, words, words + column + slot, pitch);
        const vector low = advance(&at, rule, words + 2 * column + slot, pitch);
        const vector high = advance(&at, rule, words + 3 * column, pitch);
        vector total = {0}, radius = {0};
        if (vector_any(low << 16 | high >> 16)) {
            add_word(low, origin - 64, &total, &radius);
            add_word(high, origin, &total, &radius);
        } else { /* as nearly always, the 32 sites in the middle hold them all */
            add_word(candy_rule_ahead(low, high, 16), origin - 32, &total, &radius);
        }
        outside |= (low & ~flock_inside(0, margin)) | (high & ~flock_inside(1, margin));
        vector_store(maps + slot, low);
        vector_store(maps + pitch + slot, high);
        vector_store(counts + slot, total);
        vector_store(radii + slot, radius);
    }
    flock->outgrown = vector_any(outside);
}

HOT void mark(cpu_flock *flock, chains rule) {
    if (flock->window) {
        mark_windows(flock, rule);
        return;
    }
    line words;
    find_columns(flock, &words);
    mark_lines(flock, rule, &words);
}

void candy_cpu_mark_flock(cpu_flock *flock) {
    const candy_layout *layout = &flock->job->plan->layout;
    if (layout->kappa == 3 && layout->planes == 1)
        mark(flock, (chains){3, 1});
    else if (layout->kappa == 2 && layout->planes == 1)
        mark(flock, (chains){2, 1});
    else if (layout->planes == 1)
        mark(flock, (chains){layout->kappa, 1});
    else
        mark(flock, (chains){layout->kappa, layout->planes});
}

uint32_t candy_cpu_tally_flock(const cpu_flock *flock, cpu_sums *sums) {
    typedef uint64_t halves __attribute__((vector_size(sizeof(cpu_sums))));
    const uint32_t *const counts = flock->counts, *const radii = flock->radii,
                          *const lattices = flock->lattices;
    uint32_t *const sizes = flock->sizes;
    vector living = {0};
    for (size_t slot = 0, count = flock->count; slot < count; slot += LANES) {
        const vector present = (vector)(vector_lanes() < (uint32_t)(count - slot));
        const vector unstable = vector_load(counts + slot) & present;
        const vector alive = (vector)(unstable != 0) & 1;
        living += alive;
        vector_store(sizes + slot, vector_load(sizes + slot) + unstable);

        const philox_batch terms = {
            {alive, unstable, unstable * unstable, vector_load(radii + slot) & present}};
        vector by_lattice[BATCH];
        philox_to_groups(philox_cross(terms), by_lattice);
        UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) {
            cpu_sums *block = &sums[lattices[slot + lane] % CANDY_BLOCKS];
            const quad term = quad_load((const quad *)by_lattice + philox_group_of(lane));
            quad_store(block, (quad)((halves)quad_load(block) + (halves)term));
        }
    }
    uint32_t total = 0;
    UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) total += living[lane];
    return total;
}
