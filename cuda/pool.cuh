/* Finding tiles in the pool, and dealing the active ones out to teams of lanes. */
#ifndef CANDY_CUDA_POOL_CUH
#define CANDY_CUDA_POOL_CUH

#include "group.cuh"

constexpr uint32_t POOL_THREADS = 128, NO_TILE = UINT32_MAX;
constexpr uint32_t MOST_PROBES = 128; /* reached when the pool is about four fifths full */
constexpr uint32_t HAS_UNSTABLE = 1 << CANDY_FACES; /* among an entry's faces */

DEVICE uint32_t first_place(const gpu_pool &pool, uint64_t key) {
    const uint32_t hash = uint32_t((key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return uint32_t(uint64_t(hash) * pool.capacity >> 32);
}

DEVICE uint32_t next_place(const gpu_pool &pool, uint32_t place) {
    return place + 1 == pool.capacity ? 0 : place + 1;
}

/* Only in kernels that make no tiles. */
DEVICE uint32_t find_tile(const gpu_pool &pool, uint64_t key) {
    uint32_t place = first_place(pool, key);
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++, place = next_place(pool, place)) {
        const uint64_t there = pool.keys[place];
        if (there == key) return place;
        if (there == GPU_NO_KEY) break;
    }
    return NO_TILE;
}

DEVICE uint64_t key_beside(const gpu_pool &pool, const candy_layout &layout, uint64_t key,
                           uint32_t face) {
    const uint64_t step = uint64_t(1) << pool.shift[candy_layout_axis(&layout, face / 2)];
    return face % 2 ? key + step : key - step;
}

/* A tile's groups in each layer. PLANE says at compile time that it is 32 by 32 sites. */
template <bool PLANE> __host__ DEVICE uint32_t tile_groups(const candy_layout &layout) {
    return PLANE ? 8 : layout.tile_words / CANDY_GROUP_WORDS;
}

/* The lanes that share a tile. */
template <bool PLANE> __host__ DEVICE uint32_t team_lanes(const candy_layout &layout) {
    return tile_groups<PLANE>(layout) < WARP ? tile_groups<PLANE>(layout) : WARP;
}

template <bool PLANE>
DEVICE Quad *tile_quads(const gpu_pool &pool, const candy_layout &layout, uint32_t tile) {
    return quads(pool.words) + size_t(tile) * (layout.layers * tile_groups<PLANE>(layout));
}

/* Calls work(item, member of the team, whether there is such an item) with whole warps. */
template <typename Work> DEVICE void each_item(uint64_t items, uint32_t lanes, Work work) {
    const uint32_t lane = threadIdx.x % WARP, shift = candy_bits_count(lanes - 1);
    for (uint64_t first = (thread_index() - lane) >> shift; first < items;
         first += thread_count() >> shift)
        work(first + (lane >> shift), lane & (lanes - 1), first + (lane >> shift) < items);
}

/* The length of the active list; 0 once the wave has failed. It must not change in mid-warp. */
DEVICE uint32_t active_length(const gpu_wave &wave, gpu_moment moment) {
    const gpu_status &status = *wave.status;
    return __shfl_sync(EVERY_LANE,
                       status.crowded || status.at_rim ? 0 : status.lengths[moment.index], 0);
}

/* The list can grow a good deal before the host hears of it. */
inline uint64_t pool_blocks(const gpu_wave &wave, uint32_t busy) {
    return blocks_for(wave, (uint64_t(busy) * 2 + 64) * team_lanes<false>(wave.layout),
                      POOL_THREADS);
}

#endif
