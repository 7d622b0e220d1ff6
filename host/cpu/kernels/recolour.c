/* Drawing colours for the unstable sites, a batch of groups at a time. */
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

#define CANDY_WORD vector
#include "model/rule.h"

_Static_assert(sizeof(philox_keys) <= sizeof(((cpu_dice *)0)->keys), "room for the keys");
_Static_assert((int)BATCH_WORDS <= (int)CPU_MAX_BATCH, "room after a mask");
_Static_assert(CPU_LIST_SIZE % BATCH_GROUPS == 0, "a list holds whole batches");

void candy_cpu_prepare(cpu_dice *dice, const candy_draw *draw, uint32_t planes) {
    philox_expand((philox_keys *)dice->keys, draw->seed);
    dice->draw = draw;
    dice->planes = planes;
}

HOT void random_bits(const cpu_dice *dice, const vector counters[BATCH], uint32_t bit,
                     vector random[BATCH]) {
    vector shifted[BATCH], second_word;
    UNROLLED for (int lane = 0; lane < LANES; lane++) second_word[lane] = lane % 4 == 1 ? ~0U : 0;
    UNROLLED for (int i = 0; i < BATCH; i++) shifted[i] =
        counters[i] | (second_word & bit << CANDY_COUNTER_BIT_SHIFT);
    philox((const philox_keys *)dice->keys, shifted, random);
}

/* Reveals the sites' uniform numbers bit by bit until each is known to lie between two cuts. */
HOT void draw_by_cuts(const cpu_dice *dice, uint32_t planes, const vector counters[BATCH],
                      const vector unstable[BATCH], vector drawn[][BATCH]) {
    const candy_draw *draw = dice->draw;
    vector tied[CANDY_MAX_COLOURS - 1][BATCH], undecided = {0};
    UNROLLED for (int i = 0; i < BATCH; i++) {
        for (uint32_t plane = 0; plane < planes; plane++)
            drawn[plane][i] = vector_fill(-(draw->first_colour >> plane & 1));
        for (uint32_t c = 0; c < draw->cut_count; c++) undecided |= tied[c][i] = unstable[i];
    }
    for (uint32_t bit = 0; vector_any(undecided); bit++) {
        vector random[BATCH], above[BATCH];
        random_bits(dice, counters, bit, random);
        undecided = vector_fill(0);
        for (uint32_t c = 0; c < draw->cut_count; c++) {
            const candy_cut cut = draw->cuts[c];
            if (bit >= cut.depth) continue;
            const bool cut_bit = candy_cut_bit(&cut, bit), last = bit + 1 == cut.depth;
            UNROLLED for (int i = 0; i < BATCH; i++) {
                above[i] = candy_rule_compare(&tied[c][i], random[i], cut_bit, last);
                undecided |= tied[c][i];
            }
            if (cut_bit && !last) continue;
            for (uint32_t plane = 0; plane < planes; plane++) {
                if (!(cut.flip >> plane & 1)) continue;
                UNROLLED for (int i = 0; i < BATCH; i++) drawn[plane][i] ^= above[i];
            }
        }
    }
}

/* `coin` says at compile time that there are two equally likely colours. */
HOT void draw(const cpu_dice *dice, bool coin, const vector counters[BATCH],
              const vector unstable[BATCH], vector drawn[][BATCH]) {
    if (coin) {
        random_bits(dice, counters, 0, drawn[0]);
    } else if (dice->draw->direct) {
        for (uint32_t bit = 0; bit < dice->planes; bit++)
            random_bits(dice, counters, bit, drawn[dice->planes - 1 - bit]);
    } else {
        draw_by_cuts(dice, dice->planes, counters, unstable, drawn);
    }
}

static bool is_coin(const cpu_dice *dice) {
    return dice->draw->direct && dice->planes == 1;
}

HOT void recolour_run(const cpu_dice *dice, bool coin, const cpu_run run, const uint32_t *map) {
    /* The group's number is the low end of a counter's first 64 bits. */
    const uint64_t low = run.counter.word[0] | (uint64_t)run.counter.word[1] << 32;
    const uint64_t high = run.counter.word[2] | (uint64_t)run.counter.word[3] << 32;
    pairs counter, advance;
    UNROLLED for (uint32_t i = 0; i < VECTOR_GROUPS; i++) {
        counter[2 * i] = low + i * run.group_stride;
        counter[2 * i + 1] = high;
        advance[2 * i] = VECTOR_GROUPS * run.group_stride;
        advance[2 * i + 1] = 0;
    }
    const uint32_t planes = coin ? 1 : dice->planes;
    for (uint32_t row = 0; row < run.rows; row += BATCH_WORDS) {
        vector counters[BATCH], unstable[BATCH], drawn[CANDY_MAX_PLANES][BATCH], any = {0};
        UNROLLED for (int i = 0; i < BATCH; i++, counter += advance) {
            counters[i] = (vector)counter;
            any |= unstable[i] = vector_load(map + row + i * LANES);
        }
        const bool frozen = !vector_any(any);
        if (!frozen) draw(dice, coin, counters, unstable, drawn);
        for (uint32_t plane = 0; plane < planes; plane++) {
            UNROLLED for (uint32_t i = 0; i < BATCH; i++) {
                if (row + i * LANES >= run.rows) break;
                const size_t at = plane * run.plane_stride + row + i * LANES;
                const vector old = vector_load(run.from + at);
                const vector mask = vector_load(map + row + i * LANES);
                vector_store(run.to + at,
                             frozen ? old : candy_rule_recolour(old, drawn[plane][i], mask));
            }
        }
    }
}

void candy_cpu_recolour(const cpu_dice *dice, const cpu_run *run, const uint32_t *unstable) {
    if (is_coin(dice))
        recolour_run(dice, true, *run, unstable);
    else
        recolour_run(dice, false, *run, unstable);
}

HOT void recolour_list(const cpu_dice *dice, bool coin, cpu_list *list, uint32_t count) {
    vector drawn[CPU_LIST_SIZE / BATCH_GROUPS][CANDY_MAX_PLANES][BATCH];
    for (uint32_t entry = count; entry % BATCH_GROUPS != 0; entry++) {
        list->counters[entry] = (candy_counter){{0}};
        quad_store(list->unstable[entry], (quad){0});
    }
    for (uint32_t first = 0; first < count; first += BATCH_GROUPS) {
        vector counters[BATCH], unstable[BATCH];
        UNROLLED for (uint32_t i = 0; i < BATCH; i++) {
            counters[i] = vector_load(&list->counters[first + i * VECTOR_GROUPS]);
            unstable[i] = vector_load(list->unstable[first + i * VECTOR_GROUPS]);
        }
        draw(dice, coin, counters, unstable, drawn[first / BATCH_GROUPS]);
    }
    const uint32_t planes = coin ? 1 : dice->planes;
    const size_t plane_stride = list->plane_stride;
    for (uint32_t entry = 0; entry < count; entry++) {
        const quad unstable = quad_load(list->unstable[entry]);
        uint32_t *words = list->words[entry];
        for (uint32_t plane = 0; plane < planes; plane++, words += plane_stride) {
            const quad *colours = (const quad *)drawn[entry / BATCH_GROUPS][plane];
            const quad fresh = quad_load(colours + entry % BATCH_GROUPS);
            quad_store(words, (quad_load(words) & ~unstable) | (fresh & unstable));
        }
    }
}

void candy_cpu_recolour_list(const cpu_dice *dice, cpu_list *list, uint32_t count) {
    if (is_coin(dice))
        recolour_list(dice, true, list, count);
    else
        recolour_list(dice, false, list, count);
}
