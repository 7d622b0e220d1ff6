/* What follows the marking of a flock: sums, new colours, and closing the gaps that the dead leave.
 */
#include "cpu/flock.h"
#include "cpu/kernels/names.h"
#include "cpu/kernels/philox.h"

#define CANDY_WORD vector
#include "model/rule.h"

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
    return vector_total(living);
}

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

HOT bool any_unstable(across group, size_t slot, size_t batches) {
    vector any = {0};
    UNROLLED for (size_t i = 0; i < BATCH * batches; i++) any |=
        vector_load(group.maps + i % BATCH * group.pitch + slot + i / BATCH * LANES);
    return vector_any(any);
}

HOT void toss_batches(const philox_keys *keys, const philox_lead *lead, across group, size_t skip,
                      size_t slot, size_t batches) {
    philox_batch drawn[ABREAST];
    UNROLLED for (size_t i = 0; i < batches; i++) drawn[i].word[3] =
        vector_cross(vector_load(group.lattices + slot + i * LANES));
    philox(keys, lead, VARIES_3, batches, drawn);
    UNROLLED for (size_t i = 0; i < batches; i++)
        paint(group.words + slot + i * LANES, group.pitch, group.maps + slot + i * LANES,
              group.pitch, skip, drawn[i]);
}

/* Looking for groups with nothing to draw pays only where a lattice has `many`. */
HOT void toss_across(const cpu_dice *dice, across group, size_t skip, bool many) {
    const philox_keys *keys = (const philox_keys *)dice->keys;
    const philox_lead lead = philox_prepare(keys, group.counters, VARIES_3);
    size_t slot = 0;
    for (; slot + ABREAST / 2 * LANES < group.count; slot += ABREAST * LANES)
        if (!many || any_unstable(group, slot, ABREAST))
            toss_batches(keys, &lead, group, skip, slot, ABREAST);
    if (slot < group.count && (!many || any_unstable(group, slot, ABREAST / 2)))
        toss_batches(keys, &lead, group, skip, slot, ABREAST / 2);
}

HOT void draw_across(const cpu_dice *dice, across group) {
    for (size_t slot = 0; slot < group.count; slot += LANES) {
        if (!any_unstable(group, slot, 1)) continue;
        philox_batch unstable, drawn[CANDY_MAX_PLANES];
        UNROLLED for (size_t i = 0; i < BATCH; i++) unstable.word[i] =
            vector_load(group.maps + i * group.pitch + slot);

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
            toss_across(dice, group, 1, false);
        else
            toss_across(dice, group, 0, flock->columns > 2 * CANDY_GROUP_WORDS);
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
