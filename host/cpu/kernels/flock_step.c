/* What follows a flock's survey: new colours, and closing the gaps that the dead leave. */
#include "cpu/flock.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

#define CANDY_WORD vector
#include "model/rule.h"

/* The same group of every lattice. */
typedef struct across {
    philox_batch counters; /* but for the last word, the low one of each lattice's number */
    const uint32_t *lattices, *maps;
    uint32_t *words;
    size_t pitch, count;
} across;

/* Only the words from `skip` up to the last `skip` can be unstable. */
HOT void paint(uint32_t *words, size_t stride, const uint32_t *maps, size_t pitch, size_t skip,
               philox_batch drawn) {
    drawn = philox_cross(drawn);
    UNROLLED for (size_t i = skip; i < BATCH - skip; i++) vector_store(
        words + i * stride, candy_rule_recolour(vector_load(words + i * stride), drawn.word[i],
                                                vector_load(maps + i * pitch)));
}

HOT void toss_across(const cpu_dice *dice, across group, size_t skip) {
    const philox_keys *keys = (const philox_keys *)dice->keys;
    const philox_lead lead = philox_prepare(keys, group.counters, VARIES_3);
    for (size_t slot = 0; slot < group.count; slot += ABREAST * LANES) {
        philox_batch drawn[ABREAST];
        UNROLLED for (size_t i = 0; i < ABREAST; i++) drawn[i].word[3] =
            vector_cross(vector_load(group.lattices + slot + i * LANES));
        philox(keys, &lead, VARIES_3, ABREAST, drawn);
        UNROLLED for (size_t i = 0; i < ABREAST; i++)
            paint(group.words + slot + i * LANES, group.pitch, group.maps + slot + i * LANES,
                  group.pitch, skip, drawn[i]);
    }
}

HOT void draw_across(const cpu_dice *dice, across group) {
    for (size_t slot = 0; slot < group.count; slot += LANES) {
        philox_batch unstable, drawn[CANDY_MAX_PLANES];
        vector any = {0};
        UNROLLED for (size_t i = 0; i < BATCH; i++) any |= unstable.word[i] =
            vector_load(group.maps + i * group.pitch + slot);
        if (!vector_any(any)) continue;
        unstable = philox_cross(unstable);
        group.counters.word[3] = vector_cross(vector_load(group.lattices + slot));
        candy_cpu_draw(dice, &group.counters, &unstable, drawn);
        for (size_t plane = 0; plane < dice->planes; plane++)
            paint(group.words + plane * group.pitch + slot, dice->planes * group.pitch,
                  group.maps + slot, group.pitch, 0, drawn[plane]);
    }
}

void candy_cpu_recolour_flock(const cpu_flock *flock, uint32_t step) {
    const cpu_dice *dice = &flock->tools->dice;
    uint64_t number = flock->window ? flock->tools->start->groups[0] : 0;
    for (uint32_t column = 0; column < flock->columns; column += CANDY_GROUP_WORDS, number++) {
        const candy_counter counter = candy_draw_counter(flock->base, step, number);
        const across group = {
            philox_fill(counter.word),   flock->lattices, flock->maps + column * flock->pitch,
            flock_column(flock, column), flock->pitch,    flock->count};
        if (!dice->coin)
            draw_across(dice, group);
        else if (flock->window)
            toss_across(dice, group, 1);
        else
            toss_across(dice, group, 0);
    }
}

#if VECTOR_BYTES == 64

HOT vector compress(vector words, uint32_t kept) {
    return (vector)_mm512_maskz_compress_epi32((__mmask16)kept, (__m512i)words);
}

#else

/* For each set of up to eight lanes, their numbers in order, four bits each. */
#define PLACE(set, lane)                                                                           \
    (((set) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((set) % (1U << (lane))))
#define ORDER(set)                                                                                 \
    (PLACE(set, 1) | PLACE(set, 2) | PLACE(set, 3) | PLACE(set, 4) | PLACE(set, 5) |               \
     PLACE(set, 6) | PLACE(set, 7))
#define ORDERS_4(set) ORDER(set), ORDER((set) + 1), ORDER((set) + 2), ORDER((set) + 3)
#define ORDERS_16(set) ORDERS_4(set), ORDERS_4((set) + 4), ORDERS_4((set) + 8), ORDERS_4((set) + 12)
#define ORDERS_64(set)                                                                             \
    ORDERS_16(set), ORDERS_16((set) + 16), ORDERS_16((set) + 32), ORDERS_16((set) + 48)
static const uint32_t orders[256] = {ORDERS_64(0U), ORDERS_64(64U), ORDERS_64(128U),
                                     ORDERS_64(192U)};

/* Moves the lanes that are among `kept` to the front. */
HOT vector compress(vector words, uint32_t kept) {
    const uint32_t order = orders[kept];
#if VECTOR_BYTES == 32
    return (vector)_mm256_permutevar8x32_epi32((__m256i)words,
                                               (__m256i)(vector_fill(order) >> 4 * vector_lanes()));
#else
    return (vector){words[order & 3], words[order >> 4 & 3], words[order >> 8 & 3],
                    words[order >> 12 & 3]};
#endif
}

#endif

HOT void close_columns(const cpu_flock *flock, uint32_t *const columns[], size_t column_count) {
    const uint32_t *const counts = flock->counts;
    size_t to = 0;
    for (size_t slot = 0, count = flock->count; slot < count; slot += LANES) {
        const uint32_t kept = vector_nonzero(vector_load(counts + slot));
        _Pragma("GCC unroll 6") for (size_t i = 0; i < column_count; i++)
            vector_store(columns[i] + to, compress(vector_load(columns[i] + slot), kept));
        to += candy_bits_count(kept);
    }
}

void candy_cpu_close_flock(const cpu_flock *flock, bool with_maps) {
    uint32_t *columns[2 + FLOCK_MOST_COLUMNS * (CANDY_MAX_PLANES + 1)];
    size_t count = 0;
    columns[count++] = flock->lattices;
    columns[count++] = flock->sizes;
    for (uint32_t *words = flock_column(flock, flock->first);
         words < flock_column(flock, flock->end); words += flock->pitch)
        columns[count++] = words;
    for (size_t column = flock->first; with_maps && column < flock->end; column++)
        columns[count++] = flock->maps + column * flock->pitch;
    if (count == 6) /* a window with two colours */
        close_columns(flock, columns, 6);
    else
        close_columns(flock, columns, count);
}
