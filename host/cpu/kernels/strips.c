/* The steps of a torus in strips, a piece of one column at a time. */
#include "cpu/strips.h"
#include "base/counts.h"
#include "cpu/kernels/counting.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

enum { UNIT_BATCHES = STRIPS_ROW_UNIT / BATCH, CACHE_LINE = 64 };

_Static_assert(2 * UNIT_BATCHES % ABREAST == 0, "one unit at most is left over");

typedef struct piece {
    size_t column, row, rows;
} piece;

HOT piece piece_at(const cpu_strips *strips, size_t column, size_t row) {
    return (piece){column, row, candy_least(strips->rows - row, STRIPS_PIECE_ROWS)};
}

HOT piece piece_numbered(const cpu_strips *strips, size_t number) {
    return piece_at(strips, number % strips->across, number / strips->across * STRIPS_PIECE_ROWS);
}

HOT piece piece_after(const cpu_strips *strips, piece at) {
    if (at.column + 1 < strips->across) return (piece){at.column + 1, at.row, at.rows};
    return piece_at(strips, 0, at.row + at.rows);
}

HOT vector *rows_of(const cpu_strips *strips, uint32_t *copy, size_t column, size_t row) {
    return (vector *)copy + column * strips->pitch + row;
}

/* What the draws of one step have in common. */
typedef struct tossing {
    philox_lead lead;
    vector groups; /* the first of each strip */
} tossing;

HOT tossing begin_tossing(const cpu_strips *strips, uint32_t step) {
    const candy_counter counter = candy_draw_counter(strips->moment.lattice, step, 0);
    return (tossing){philox_prepare((const philox_keys *)strips->tools->dice.keys,
                                    philox_fill(counter.word), VARIES_0),
                     vector_lanes() * (uint32_t)(strips->rows / BATCH * strips->across)};
}

HOT void toss_batches(const philox_keys *keys, const tossing *common, size_t count,
                      const philox_opening *openings, vector *low, vector low_advance,
                      vector *drawn) {
    vector lows[ABREAST];
    UNROLLED for (size_t i = 0; i < count; i++, *low += low_advance) lows[i] = *low;
    philox_batch blocks[ABREAST];
    philox_finish(keys, &common->lead, count, openings, lows, blocks);
    UNROLLED for (size_t i = 0; i < count * BATCH; i++) drawn[i] =
        philox_cross(blocks[i / BATCH]).word[i % BATCH];
}

/* Philox leaves the memory idle, so meanwhile this fetches the rows that will be `read` and
 * `written` next. */
static void toss(const cpu_strips *strips, const tossing *common, piece at, const vector *read,
                 const vector *written, vector *drawn) {
    const philox_keys *keys = (const philox_keys *)strips->tools->dice.keys;
    const size_t batches = at.rows / BATCH;
    const vector advance = vector_fill((uint32_t)strips->across),
                 first = common->groups + (uint32_t)(at.column + at.row / BATCH * strips->across);
    philox_opening passing[STRIPS_PIECE_ROWS / BATCH], *openings = passing;
    if (strips->openings)
        openings = (philox_opening *)strips->openings + (at.column * strips->rows + at.row) / BATCH;
    if (!strips->openings_hold) {
        vector groups = first;
        for (size_t i = 0; i < batches; i++, groups += advance)
            openings[i] = philox_open(&common->lead, groups);
    }
    const vector low_advance = philox_first_low(advance);
    vector low = philox_first_low(first);
    size_t batch = 0;
    for (; batch + ABREAST <= batches; batch += ABREAST) {
        UNROLLED for (size_t row = 0; row < ABREAST * BATCH; row += CACHE_LINE / VECTOR_BYTES) {
            __builtin_prefetch(read + batch * BATCH + row);
            __builtin_prefetch(written + batch * BATCH + row);
        }
        toss_batches(keys, common, ABREAST, openings + batch, &low, low_advance,
                     drawn + batch * BATCH);
    }
    if (UNIT_BATCHES % ABREAST != 0 && batch < batches)
        toss_batches(keys, common, UNIT_BATCHES, openings + batch, &low, low_advance,
                     drawn + batch * BATCH);
}

/* Copies the rows of a piece that are ghosts of the strips beside their own. */
HOT void pass_on_ends(const cpu_strips *strips, uint32_t *copy, piece at) {
    vector *const first = rows_of(strips, copy, at.column, 0), *const end = first + strips->rows;
    UNROLLED for (ptrdiff_t j = 0; j < STRIPS_GHOSTS; j++) {
        if (at.row == 0) end[j] = VECTOR_SLIDE(first[j], first[j], 1);
        if (at.row + at.rows == strips->rows)
            first[-1 - j] = VECTOR_SLIDE(end[-1 - j], end[-1 - j], LANES - 1);
    }
}

void candy_cpu_randomise_strips(const cpu_strips *strips, size_t first, size_t end) {
    const tossing common = begin_tossing(strips, CANDY_STEP_OF_START);
    for (piece at = piece_numbered(strips, first); first < end;
         first++, at = piece_after(strips, at)) {
        vector *const rows = rows_of(strips, strips->now, at.column, at.row);
        toss(strips, &common, at, rows, rows, rows);
        pass_on_ends(strips, strips->now, at);
    }
}

/* The sites at which no chain along x ends. A site is in no chain if that holds for it and for the
 * two ahead, and the same goes for y. */
HOT vector broken_along_x(vector left, vector own) {
    return (own ^ candy_rule_behind(left, own, 1)) | (own ^ candy_rule_behind(left, own, 2));
}

/* A place on the way down a column. */
typedef struct descent {
    vector own, ahead; /* the colours of this row and the next */
    vector differs;    /* between them */
    vector broken[2];  /* along y, for the same two rows */
} descent;

HOT descent descent_from(const vector *own) {
    const vector behind = own[-1] ^ own[0], ahead = own[0] ^ own[1];
    return (descent){own[0], own[1], ahead, {(own[-2] ^ own[-1]) | behind, behind | ahead}};
}

/* Returns the sites in no chain along y of the two rows that it leaves. */
HOT void descend(descent *at, const vector *two_ahead, vector stable[2]) {
    const vector third = vector_hold(two_ahead[0]), fourth = vector_hold(two_ahead[1]);
    const vector middle = at->ahead ^ third, last = third ^ fourth;
    const vector broken[2] = {at->differs | middle, middle | last};
    const vector shared = at->broken[1] & broken[0];
    stable[0] = at->broken[0] & shared;
    stable[1] = shared & broken[1];
    *at = (descent){third, fourth, last, {broken[0], broken[1]}};
}

/* Adds `a` and `b` to `sum` bit by bit, and returns the carries. */
HOT vector add_bits(vector *sum, vector a, vector b) {
    const vector either = *sum ^ a, carries = (*sum & a) | (either & b);
    *sum = either ^ b;
    return carries;
}

/* Returns the number of stable sites. `broken` comes with broken_along_x of the piece, and leaves
 * with that of the piece to its right. */
static uint64_t step_piece(const vector *restrict own, const vector *restrict right,
                           const vector *restrict drawn, size_t rows, vector *restrict broken,
                           vector *restrict next) {
    descent at = descent_from(own);
    vector ones = {0}, twos = {0}, fours = {0}, eights[STRIPS_PIECE_ROWS / STRIPS_ROW_UNIT];
    for (size_t unit = 0; unit < rows / STRIPS_ROW_UNIT; unit++) {
        vector more_twos[2], more_fours[2];
        UNROLLED for (size_t pair = 0; pair < STRIPS_ROW_UNIT / 2; pair++) {
            const size_t row = unit * STRIPS_ROW_UNIT + 2 * pair;
            const vector colours[2] = {at.own, at.ahead};
            vector stable[2];
            descend(&at, own + row + 2, stable);
            UNROLLED for (size_t i = 0; i < 2; i++) {
                const vector here = vector_hold(broken[row + i]);
                const vector there = broken_along_x(colours[i], vector_hold(right[row + i]));
                broken[row + i] = there;
                stable[i] = vector_hold(stable[i] & here & candy_rule_ahead(here, there, 1) &
                                        candy_rule_ahead(here, there, 2));
                next[row + i] = candy_rule_recolour(colours[i], drawn[row + i], ~stable[i]);
            }
            more_twos[pair % 2] = add_bits(&ones, stable[0], stable[1]);
            if (pair % 2) more_fours[pair / 2] = add_bits(&twos, more_twos[0], more_twos[1]);
        }
        eights[unit] = add_bits(&fours, more_fours[0], more_fours[1]);
    }
    vector halves = {0};
    for (size_t unit = 0; unit < rows / STRIPS_ROW_UNIT; unit++)
        halves += count_in_halves(eights[unit]);
    halves = 2 * (2 * (2 * halves + count_in_halves(fours)) + count_in_halves(twos)) +
             count_in_halves(ones);
    return vector_total(add_halves(halves));
}

uint64_t candy_cpu_step_strips(const cpu_strips *strips, size_t first, size_t end) {
    const tossing common = begin_tossing(strips, strips->moment.time + 1);
    const size_t last = strips->across - 1;
    vector drawn[STRIPS_PIECE_ROWS], broken[STRIPS_PIECE_ROWS];
    uint64_t unstable = 0;
    piece at = piece_numbered(strips, first);
    for (size_t number = first; number < end; number++, at = piece_after(strips, at)) {
        const vector *own = rows_of(strips, strips->now, at.column, at.row);
        if (number == first || at.column == 0) {
            const vector *left =
                rows_of(strips, strips->now, at.column > 0 ? at.column - 1 : last, at.row);
            for (size_t row = 0; row < at.rows; row++)
                broken[row] = broken_along_x(left[row], own[row]);
        }
        const vector *right =
            rows_of(strips, strips->now, at.column < last ? at.column + 1 : 0, at.row);
        vector *const next = rows_of(strips, strips->next, at.column, at.row);
        if (!strips->moment.last) toss(strips, &common, at, right, next, drawn);
        unstable += 32 * LANES * at.rows - step_piece(own, right, strips->moment.last ? own : drawn,
                                                      at.rows, broken, next);
        pass_on_ends(strips, strips->next, at);
    }
    return unstable;
}
