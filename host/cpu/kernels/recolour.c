/* Recolouring the unstable sites of a column, of whole tiles, or of a list of groups. */
#include "base/counts.h"
#include "cpu/field.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

#define CANDY_WORD vector
#include "model/rule.h"

_Static_assert((int)BATCH_WORDS <= (int)CPU_MAX_BATCH, "room after a mask");
_Static_assert(CPU_LIST_SIZE % (ABREAST * LANES) == 0, "a list holds whole batches");

HOT uint64_t count_words(const uint32_t *map, size_t words) {
    uint64_t count = 0;
    UNROLLED for (size_t i = 0; i < words; i += 2) count += candy_bits_count64(pair_load(map + i));
    return count;
}

HOT void copy_words(uint32_t *to, const uint32_t *from, size_t words) {
    for (size_t i = 0; i < words; i += LANES) vector_store(to + i, vector_load(from + i));
}

/* Of the first `words` words of a batch, in whole vectors. */
HOT void paint(uint32_t *to, const uint32_t *from, const uint32_t *map, philox_batch drawn,
               size_t words) {
    vector colours[BATCH];
    philox_to_groups(drawn, colours);
    UNROLLED for (size_t i = 0; i < BATCH_WORDS; i += LANES) {
        if (i >= words) continue;
        vector_store(to + i, candy_rule_recolour(vector_load(from + i), colours[i / LANES],
                                                 vector_load(map + i)));
    }
}

/* For two equally likely colours and groups below 2^32: what the runs of a step have in common. */
typedef struct tossing {
    philox_lead lead;
    vector groups, advance; /* of a run from group 0: its first batch; from one to the next */
} tossing;

_Static_assert(sizeof(tossing) <= sizeof(((cpu_run *)0)->tossing), "room in a run");

void candy_cpu_begin_runs(const cpu_dice *dice, uint64_t lattice, uint32_t step, cpu_run *run) {
    const candy_counter counter = run->counter = candy_draw_counter(lattice, step, 0);
    const uint32_t stride = (uint32_t)run->group_stride;
    tossing *common = (tossing *)run->tossing;
    common->lead =
        philox_prepare((const philox_keys *)dice->keys, philox_fill(counter.word), VARIES_0);
    UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) common->groups[lane] =
        philox_group_of(lane) * stride;
    common->advance = vector_fill(LANES * stride);
}

HOT uint64_t toss(const cpu_dice *dice, const tossing *common, vector *groups, size_t batches,
                  size_t words, uint32_t *to, const uint32_t *from, const uint32_t *map) {
    philox_batch drawn[ABREAST];
    UNROLLED for (size_t i = 0; i < batches; i++) {
        drawn[i].word[0] = *groups;
        *groups += common->advance;
    }
    const uint64_t count = count_words(map, batches * BATCH_WORDS);
    if (__builtin_expect(count == 0, 0)) {
        copy_words(to, from, words);
        return 0;
    }
    philox((const philox_keys *)dice->keys, &common->lead, VARIES_0, batches, drawn);
    UNROLLED for (size_t i = 0, row = 0; i < batches; i++, row += BATCH_WORDS)
        paint(to + row, from + row, map + row, drawn[i], words - row);
    return count;
}

static uint64_t toss_run(const cpu_dice *dice, const cpu_run *run, const uint32_t *map) {
    const tossing *common = (const tossing *)run->tossing;
    vector groups = common->groups + (uint32_t)run->group;
    const uint32_t *const from = run->from;
    uint32_t *const to = run->to;
    const size_t rows = run->rows, abreast = (size_t)ABREAST * BATCH_WORDS;
    uint64_t total = 0;
    size_t row = 0;
    for (; row + abreast <= rows; row += abreast)
        total += toss(dice, common, &groups, ABREAST, abreast, to + row, from + row, map + row);
    for (; row < rows; row += BATCH_WORDS)
        total += toss(dice, common, &groups, 1, candy_least(rows - row, BATCH_WORDS), to + row,
                      from + row, map + row);
    return total;
}

static uint64_t draw_run(const cpu_dice *dice, const cpu_run *run, const uint32_t *map) {
    /* Words 0 and 1 of a counter are one number, with the group in its low bits. */
    const uint64_t first = run->group | (uint64_t)run->counter.word[1] << 32,
                   advance = LANES * run->group_stride;
    philox_batch counters = philox_fill(run->counter.word);
    UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) {
        const uint64_t number = first + philox_group_of(lane) * run->group_stride;
        counters.word[0][lane] = (uint32_t)number;
        counters.word[1][lane] = (uint32_t)(number >> 32);
    }
    uint64_t total = 0;
    for (size_t row = 0; row < run->rows; row += BATCH_WORDS) {
        const size_t words = candy_least(run->rows - row, BATCH_WORDS);
        const uint64_t count = count_words(map + row, BATCH_WORDS);
        const philox_batch unstable = philox_from_groups(map + row);
        philox_batch drawn[CANDY_MAX_PLANES];
        if (count > 0) candy_cpu_draw(dice, &counters, &unstable, drawn);
        for (size_t plane = 0; plane < dice->planes; plane++) {
            const size_t at = plane * run->plane_stride + row;
            if (count > 0)
                paint(run->to + at, run->from + at, map + row, drawn[plane], words);
            else
                copy_words(run->to + at, run->from + at, words);
        }
        total += count;
        counters.word[0] += (uint32_t)advance;
        const vector carries = (vector)(counters.word[0] < (uint32_t)advance) & 1;
        counters.word[1] += (uint32_t)(advance >> 32) + carries;
    }
    return total;
}

uint64_t candy_cpu_recolour(const cpu_dice *dice, const cpu_run *run, const uint32_t *unstable) {
    const bool narrow = run->group + run->rows / 4 * run->group_stride <= UINT32_MAX;
    return (dice->coin && narrow ? toss_run : draw_run)(dice, run, unstable);
}

/* A tile's groups are aligned, so their numbers differ only in the low 32 bits. */
HOT void toss_tiles(const cpu_field *field, const philox_lead *lead, vector offsets, uint32_t high,
                    const size_t *entries, size_t count) {
    philox_batch drawn[ABREAST];
    UNROLLED for (size_t i = 0; i < count; i++) {
        const uint64_t group = field->tiles[field->active[entries[i]]].group;
        drawn[i].word[0] = offsets + (uint32_t)group;
        drawn[i].word[1] = vector_fill(high | (uint32_t)(group >> 32));
    }
    philox((const philox_keys *)field->tools->dice.keys, lead, VARIES_0 | VARIES_1, count, drawn);
    UNROLLED for (size_t i = 0; i < count; i++) {
        uint32_t *words = field_words(field, field->active[entries[i]]);
        paint(words, words, field->maps + entries[i] * BATCH_WORDS, drawn[i], BATCH_WORDS);
    }
}

void candy_cpu_recolour_whole_tiles(const cpu_field *restrict field, size_t first, size_t end,
                                    uint64_t lattice, uint32_t step) {
    const candy_counter counter = candy_draw_counter(lattice, step, 0);
    const philox_lead lead = philox_prepare((const philox_keys *)field->tools->dice.keys,
                                            philox_fill(counter.word), VARIES_0 | VARIES_1);
    vector offsets;
    UNROLLED for (uint32_t lane = 0; lane < LANES; lane++) offsets[lane] =
        (uint32_t)field->group_offsets[philox_group_of(lane)];
    size_t entries[ABREAST], count = 0;
    for (size_t entry = first; entry < end; entry++) {
        entries[count] = entry;
        count += field->faces[entry] != 0;
        if (count < ABREAST) continue;
        toss_tiles(field, &lead, offsets, counter.word[1], entries, ABREAST);
        count = 0;
    }
    while (count > 0) toss_tiles(field, &lead, offsets, counter.word[1], &entries[--count], 1);
}

HOT void toss_list(const cpu_dice *dice, const cpu_list *list, uint32_t count,
                   vector drawn[][CANDY_MAX_PLANES][BATCH]) {
    const philox_keys *keys = (const philox_keys *)dice->keys;
    const philox_lead lead =
        philox_prepare(keys, philox_fill(list->counters[0].word), VARIES_0 | VARIES_1);
    for (uint32_t first = 0; first < count; first += ABREAST * LANES) {
        philox_batch batches[ABREAST];
        UNROLLED for (uint32_t i = 0; i < ABREAST; i++) batches[i] =
            philox_from_groups(&list->counters[first + i * LANES]);
        philox(keys, &lead, VARIES_0 | VARIES_1, ABREAST, batches);
        UNROLLED for (uint32_t i = 0; i < ABREAST; i++)
            philox_to_groups(batches[i], drawn[first / LANES + i][0]);
    }
}

HOT void draw_list(const cpu_dice *dice, const cpu_list *list, uint32_t count,
                   vector drawn[][CANDY_MAX_PLANES][BATCH]) {
    for (uint32_t first = 0; first < count; first += LANES) {
        const philox_batch counters = philox_from_groups(&list->counters[first]),
                           unstable = philox_from_groups(list->unstable[first]);
        philox_batch colours[CANDY_MAX_PLANES];
        candy_cpu_draw(dice, &counters, &unstable, colours);
        for (uint32_t plane = 0; plane < dice->planes; plane++)
            philox_to_groups(colours[plane], drawn[first / LANES][plane]);
    }
}

HOT void recolour_list(const cpu_dice *dice, bool coin, cpu_list *list, uint32_t count) {
    vector drawn[CPU_LIST_SIZE / LANES][CANDY_MAX_PLANES][BATCH];
    for (uint32_t entry = count; entry % (ABREAST * LANES) != 0; entry++) {
        list->counters[entry] = (candy_counter){{0}};
        quad_store(list->unstable[entry], (quad){0});
    }
    if (coin)
        toss_list(dice, list, count, drawn);
    else
        draw_list(dice, list, count, drawn);
    const uint32_t planes = coin ? 1 : dice->planes;
    const size_t plane_stride = list->plane_stride;
    for (uint32_t entry = 0; entry < count; entry++) {
        const quad unstable = quad_load(list->unstable[entry]);
        uint32_t *words = list->words[entry];
        for (uint32_t plane = 0; plane < planes; plane++, words += plane_stride) {
            const quad *colours = (const quad *)drawn[entry / LANES][plane];
            const quad fresh = quad_load(colours + entry % LANES);
            quad_store(words, (quad_load(words) & ~unstable) | (fresh & unstable));
        }
    }
}

void candy_cpu_recolour_list(const cpu_dice *dice, cpu_list *list, uint32_t count) {
    if (count == 0) return;
    if (dice->coin)
        recolour_list(dice, true, list, count);
    else
        recolour_list(dice, false, list, count);
}
