/* Recolouring the active tiles of a field: whole, or through a list of the groups that need it. */
#include "cpu/field.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/paint.h"

/* Groups from anywhere, gathered so that only those with unstable sites cost random numbers. */
enum { LIST_SIZE = 128 };
typedef struct group_list {
    _Alignas(64) candy_counter counters[LIST_SIZE];
    uint32_t unstable[LIST_SIZE][4];
    uint32_t *words[LIST_SIZE];
    size_t plane_stride;
} group_list;

_Static_assert(LIST_SIZE % (ABREAST * LANES) == 0, "a list holds whole batches");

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

static void toss_whole_tiles(const cpu_field *restrict field, size_t first, size_t end,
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

HOT void toss_list(const cpu_dice *dice, const group_list *list, uint32_t count,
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

HOT void draw_list(const cpu_dice *dice, const group_list *list, uint32_t count,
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

HOT void recolour_list(const cpu_dice *dice, bool coin, group_list *list, uint32_t count) {
    vector drawn[LIST_SIZE / LANES][CANDY_MAX_PLANES][BATCH];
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

static void empty_list(const cpu_dice *dice, group_list *list, uint32_t count) {
    if (count == 0) return;
    if (dice->coin)
        recolour_list(dice, true, list, count);
    else
        recolour_list(dice, false, list, count);
}

HOT quad counter_quad(uint64_t lattice, uint32_t step, uint64_t group) {
    const candy_counter counter = candy_draw_counter(lattice, step, group);
    return (quad){counter.word[0], counter.word[1], counter.word[2], counter.word[3]};
}

/* The counter of a later group. */
HOT quad counter_advance(quad counter, uint64_t groups) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (quad)((halves)counter + (halves){groups, 0});
}

/* Adds a group to a list of `count` if it is `wanted`, without a branch, and returns the new
 * count. A full list is recoloured and emptied. */
HOT uint32_t list_add(const cpu_dice *dice, group_list *list, uint32_t count, bool wanted,
                      quad counter, quad unstable, uint32_t *words) {
    quad_store(&list->counters[count], counter);
    quad_store(list->unstable[count], unstable);
    list->words[count] = words;
    count += wanted;
    if (__builtin_expect(count < LIST_SIZE, 1)) return count;
    empty_list(dice, list, count);
    return 0;
}

void candy_cpu_recolour_tiles(const cpu_field *field, size_t first, size_t end, uint64_t lattice,
                              uint32_t step) {
    const cpu_dice *dice = &field->tools->dice;
    const uint32_t words = field->layout->tile_words;
    /* A tile that is one batch, with a coin to toss, is cheaper whole than through a list. */
    if (dice->coin && words == 4 * LANES) {
        toss_whole_tiles(field, first, end, lattice, step);
        return;
    }
    const uint64_t *offsets = field->group_offsets;
    group_list list;
    list.plane_stride = words;
    uint32_t count = 0;
    for (size_t entry = first; entry < end; entry++) {
        if (!field->faces[entry]) continue;
        const uint32_t *map = field->maps + entry * words;
        uint32_t *colours = field_words(field, field->active[entry]);
        const quad base = counter_quad(lattice, step, field->tiles[field->active[entry]].group);
        for (uint32_t word = 0; word < words; word += CANDY_GROUP_WORDS)
            count = list_add(dice, &list, count, pair_load(map + word) | pair_load(map + word + 2),
                             counter_advance(base, offsets[word / CANDY_GROUP_WORDS]),
                             quad_load(map + word), colours + word);
    }
    empty_list(dice, &list, count);
}
