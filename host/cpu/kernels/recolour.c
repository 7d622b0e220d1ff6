/* Drawing colours for the unstable sites, a batch of groups at a time. */
#include "cpu/field.h"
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

/* A batch's counters, and whether its four vectors hold whole groups or one word of each. */
typedef struct source {
    philox_batch counters;
    bool by_word;
} source;

HOT void random_bits(const cpu_dice *dice, source from, uint32_t bit, vector random[BATCH]) {
    UNROLLED for (int half = 0; half < HALVES; half++) from.counters.word[half][1] |=
        bit << CANDY_COUNTER_BIT_SHIFT;
    const philox_batch blocks = philox((const philox_keys *)dice->keys, from.counters);
    if (from.by_word)
        philox_to_words(blocks, random);
    else
        philox_to_groups(blocks, random);
}

/* Reveals the sites' uniform numbers bit by bit until each is known to lie between two cuts. */
HOT void draw_by_cuts(const cpu_dice *dice, uint32_t planes, source from,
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
        random_bits(dice, from, bit, random);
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
HOT void draw(const cpu_dice *dice, bool coin, source from, const vector unstable[BATCH],
              vector drawn[][BATCH]) {
    if (coin) {
        random_bits(dice, from, 0, drawn[0]);
    } else if (dice->draw->direct) {
        for (uint32_t bit = 0; bit < dice->planes; bit++)
            random_bits(dice, from, bit, drawn[dice->planes - 1 - bit]);
    } else {
        draw_by_cuts(dice, dice->planes, from, unstable, drawn);
    }
}

static bool is_coin(const cpu_dice *dice) {
    return dice->draw->direct && dice->planes == 1;
}

/* `narrow` says at compile time that the groups' numbers differ only in their low 32 bits. */
HOT uint64_t recolour_run(const cpu_dice *restrict dice, bool coin, bool narrow,
                          const cpu_run *restrict run, const uint32_t *restrict map) {
    const uint64_t stride = run->group_stride;
    source from = {philox_fill(run->counter.word), false};
    pairs groups[HALVES];
    UNROLLED for (uint32_t half = 0; half < HALVES; half++) {
        UNROLLED for (uint32_t lane = 0; lane < LANES / 2; lane++) groups[half][lane] =
            philox_group_of(half, lane);
        groups[half] =
            (narrow ? pairs_multiply(groups[half], (uint32_t)stride) : groups[half] * stride) +
            (run->counter.word[0] | (uint64_t)run->counter.word[1] << 32);
    }
    const size_t planes = coin ? 1 : dice->planes, rows = run->rows;
    uint64_t total = 0;
    for (size_t row = 0; row < rows; row += BATCH_WORDS) {
        UNROLLED for (int half = 0; half < HALVES; half++) {
            from.counters.word[half][0] = groups[half];
            if (!narrow) from.counters.word[half][1] = groups[half] >> 32;
            groups[half] += BATCH_GROUPS * stride;
        }
        uint64_t count = 0;
        UNROLLED for (size_t i = 0; i < BATCH_WORDS; i += 2) count +=
            candy_bits_count64(pair_load(map + row + i));
        total += count;
        vector unstable[BATCH], drawn[CANDY_MAX_PLANES][BATCH];
        UNROLLED for (size_t i = 0; i < BATCH; i++) unstable[i] =
            vector_load(map + row + i * LANES);
        if (count > 0) draw(dice, coin, from, unstable, drawn);
        for (size_t plane = 0; plane < planes; plane++) {
            UNROLLED for (size_t i = 0; i < BATCH; i++) {
                if (row + i * LANES >= rows) break;
                const size_t at = plane * run->plane_stride + row + i * LANES;
                const vector old = vector_load(run->from + at);
                vector_store(run->to + at,
                             count > 0 ? candy_rule_recolour(old, drawn[plane][i], unstable[i])
                                       : old);
            }
        }
    }
    return total;
}

uint64_t candy_cpu_recolour(const cpu_dice *dice, const cpu_run *run, const uint32_t *unstable) {
    const bool narrow = run->counter.word[0] + run->rows / 4 * run->group_stride <= UINT32_MAX;
    if (is_coin(dice) && narrow) return recolour_run(dice, true, true, run, unstable);
    return recolour_run(dice, false, false, run, unstable);
}

/* A tile's groups are aligned, so their numbers differ only in the low 32 bits. */
void candy_cpu_recolour_whole_tiles(const cpu_field *restrict field, size_t first, size_t end,
                                    uint64_t lattice, uint32_t step) {
    const cpu_dice *restrict dice = &field->tools->dice;
    const candy_counter counter = candy_draw_counter(lattice, step, 0);
    source from = {philox_fill(counter.word), false};
    pairs offsets[HALVES];
    UNROLLED for (uint32_t half = 0; half < HALVES; half++) {
        UNROLLED for (uint32_t lane = 0; lane < LANES / 2; lane++) offsets[half][lane] =
            field->group_offsets[philox_group_of(half, lane)];
    }
    for (size_t entry = first; entry < end; entry++) {
        if (!field->faces[entry]) continue;
        const uint64_t group = field->tiles[field->active[entry]].group;
        UNROLLED for (int half = 0; half < HALVES; half++) {
            from.counters.word[half][0] = offsets[half] + group;
            from.counters.word[half][1] =
                (pairs)vector_fill(counter.word[1] | (uint32_t)(group >> 32));
        }
        vector drawn[BATCH];
        random_bits(dice, from, 0, drawn);
        uint32_t *words = field_words(field, field->active[entry]);
        const uint32_t *map = field->maps + entry * BATCH_WORDS;
        UNROLLED for (size_t i = 0; i < BATCH_WORDS; i += LANES)
            vector_store(words + i, candy_rule_recolour(vector_load(words + i), drawn[i / LANES],
                                                        vector_load(map + i)));
    }
}

/* Only the words from `skip` up to the last `skip` can be unstable. */
HOT void recolour_across(const cpu_dice *restrict dice, bool coin, size_t skip,
                         const cpu_across *restrict across) {
    source from = {philox_fill(across->counter.word), true};
    const size_t planes = coin ? 1 : dice->planes, pitch = across->pitch;
    for (size_t slot = 0; slot < across->count; slot += LANES) {
        vector unstable[BATCH], drawn[CANDY_MAX_PLANES][BATCH], any = {0};
        UNROLLED for (size_t i = 0; i < BATCH; i++) any |= unstable[i] =
            vector_load(across->maps + i * pitch + slot);
        if (skip == 0 && !vector_any(any)) continue;
        from.counters.word[0][3] = (pairs)vector_load(across->lattices + slot);
        from.counters.word[1][3] = from.counters.word[0][3] >> 32;
        draw(dice, coin, from, unstable, drawn);
        for (size_t plane = 0; plane < planes; plane++) {
            UNROLLED for (size_t i = skip; i < BATCH - skip; i++) {
                uint32_t *words = across->words + (i * planes + plane) * pitch + slot;
                vector_store(words,
                             candy_rule_recolour(vector_load(words), drawn[plane][i], unstable[i]));
            }
        }
    }
}

void candy_cpu_recolour_across(const cpu_dice *dice, const cpu_across *across) {
    if (is_coin(dice) && across->window)
        recolour_across(dice, true, 1, across);
    else if (is_coin(dice))
        recolour_across(dice, true, 0, across);
    else
        recolour_across(dice, false, 0, across);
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
        draw(dice, coin, (source){philox_from_groups(counters), false}, unstable,
             drawn[first / BATCH_GROUPS]);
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
