/* The survey of a flock. Its columns are searched for chains as those of a box are, except that
 * the rows are lattices and have nothing to do with one another. */
#include "cpu/flock.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/vector.h"

#define CANDY_WORD vector
#include "model/radius.h"

static void mark(const cpu_flock *flock) {
    const candy_layout *layout = &flock->job->plan->layout;
    const size_t pitch = flock->pitch, column_words = layout->planes * pitch;
    const uint32_t *last = flock_column(flock, flock->end - 1), *before = flock->words,
                   *after = last + column_words;
    if (layout->geometry == CANDY_BOX_PERIODIC && layout->used == 32) {
        before = last, after = flock->words;
    } else if (!flock->window) {
        for (size_t at = 0; at < column_words; at += pitch) {
            uint32_t *to = flock->ends + at;
            const cpu_ends ends = {
                flock->words + at, last + at - (flock->end > 1 ? column_words : 0),
                last + at,         to,
                to + column_words, to + 2 * column_words};
            candy_cpu_find_ends(&ends, flock->count, layout->used,
                                layout->geometry == CANDY_BOX_PERIODIC);
        }
        before = flock->ends, last = before + column_words, after = last + column_words;
    }

    cpu_stencil stencil;
    stencil.dim = 1;
    stencil.kappa = layout->kappa;
    stencil.planes = layout->planes;
    stencil.own = stencil.centre = (cpu_column){before, pitch};
    stencil.right = (cpu_column){
        flock->first + 1 == flock->end ? last : flock_column(flock, flock->first), pitch};
    for (uint32_t column = flock->first; column < flock->end; column++) {
        const uint32_t to_come = flock->end - column - 1;
        stencil.left = stencil.centre;
        stencil.centre = stencil.right;
        stencil.right.words = to_come == 0   ? after
                              : to_come == 1 ? last
                                             : flock_column(flock, column + 1);
        stencil.sites = to_come == 0 ? candy_bits_low(layout->used) : UINT32_MAX;
        candy_cpu_mark(&stencil, flock->count, flock->maps + column * pitch);
    }
}

/* The set bits of each byte. */
HOT vector count_in_bytes(vector bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0f0f0f0f;
}

static void count_lines(const cpu_flock *flock) {
    const size_t pitch = flock->pitch, columns = flock->columns;
    for (size_t slot = 0; slot < flock->count; slot += LANES) {
        vector halves = {0};
        for (const uint32_t *map = flock->maps + slot; map < flock->maps + columns * pitch;
             map += 4 * pitch) {
            /* Three words first become two, of ones and of twos. */
            const vector a = vector_load(map), b = vector_load(map + pitch),
                         c = vector_load(map + 2 * pitch);
            const vector bytes = count_in_bytes(a ^ b ^ c) +
                                 2 * count_in_bytes((a & b) | ((a ^ b) & c)) +
                                 count_in_bytes(vector_load(map + 3 * pitch));
            halves += (bytes & 0x00ff00ff) + (bytes >> 8 & 0x00ff00ff);
        }
        vector_store(flock->counts + slot, (halves & 0xffff) + (halves >> 16));
    }
}

/* Adds a word that begins `twice` half-sites from the start's centre. */
HOT void add_word(vector map, uint32_t twice, vector *total, vector *radius) {
    vector count, sum, squares;
    candy_radius_moments(map, &count, &sum, &squares);
    *total += count;
    *radius += 4 * squares + twice * (4 * sum + twice * count);
}

static void count_windows(cpu_flock *flock) {
    const candy_layout *layout = &flock->job->plan->layout;
    const uint32_t margin = 2 * (layout->kappa - 1), origin = 1 - (uint32_t)layout->start_size[0];
    const uint32_t *const maps = flock->maps + flock->pitch, *const high_maps = maps + flock->pitch;
    uint32_t *const counts = flock->counts, *const radii = flock->radii;
    vector lows = {0}, highs = {0};
    for (size_t slot = 0, end = flock->count; slot < end; slot += LANES) {
        const vector low = vector_load(maps + slot), high = vector_load(high_maps + slot);
        vector total = {0}, radius = {0};
        if (vector_any(low << 16 | high >> 16)) {
            add_word(low, origin - 64, &total, &radius);
            add_word(high, origin, &total, &radius);
        } else { /* as nearly always, the 32 sites in the middle hold them all */
            add_word(candy_rule_ahead(low, high, 16), origin - 32, &total, &radius);
        }
        lows |= low, highs |= high;
        vector_store(counts + slot, total);
        vector_store(radii + slot, radius);
    }
    flock->outgrown =
        vector_any((lows & ~flock_inside(0, margin)) | (highs & ~flock_inside(1, margin)));
}

void candy_cpu_survey_flock(cpu_flock *flock) {
    mark(flock);
    if (flock->window)
        count_windows(flock);
    else
        count_lines(flock);
}
