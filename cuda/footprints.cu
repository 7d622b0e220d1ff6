/* Each lattice's footprint, from its layer of sites that were ever unstable. */
#include "pool.cuh"

namespace {

constexpr uint32_t THREADS = 128;

DEVICE void raise_to(uint64_t *bound, uint64_t value) {
    if (*bound < value)
        atomicMax(reinterpret_cast<unsigned long long *>(bound),
                  static_cast<unsigned long long>(value));
}

DEVICE void add_group(const gpu_wave &wave, uint32_t slot, candy_place place, Quad touched) {
    candy_footprint own = {}, &all = wave.footprints[slot];
    for (int i = 0; i < CANDY_GROUP_WORDS; i++, place.at[CANDY_AT_ROW]++)
        candy_footprint_add(&own, &wave.layout, place, touched.word[i]);
    atomic_add(&all.area, own.area);
    for (int axis = 0; axis < CANDY_MAX_DIM; axis++) {
        raise_to(&all.past[axis], own.past[axis]);
        raise_to(&all.from_end[axis], own.from_end[axis]);
    }
}

__global__ void of_boxes(const __grid_constant__ gpu_wave wave, gpu_boxes boxes) {
    const uint64_t groups = wave.layout.group_count;
    for (uint64_t item = thread_index(); item < groups * wave.slot_count; item += thread_count()) {
        const Quad touched = quads(boxes.touched)[item];
        if (any(touched))
            add_group(wave, uint32_t(item / groups),
                      candy_layout_place(&wave.layout, item % groups), touched);
    }
}

__global__ void of_pool(const __grid_constant__ gpu_wave wave,
                        const __grid_constant__ gpu_pool pool) {
    const candy_layout &layout = wave.layout;
    const uint32_t groups = tile_groups<false>(layout);
    for (uint64_t item = thread_index(); item < uint64_t(pool.capacity) * groups;
         item += thread_count()) {
        const uint32_t tile = uint32_t(item / groups), group = uint32_t(item % groups);
        const uint64_t key = pool.keys[tile];
        if (key == GPU_NO_KEY) continue;
        const Quad touched = tile_quads<false>(pool, layout, tile)[layout.planes * groups + group];
        if (!any(touched)) continue;
        const candy_place corner = gpu_pool_corner(&pool, &layout, key);
        add_group(wave, uint32_t(key >> GPU_SLOT_SHIFT),
                  candy_layout_tile_place(&layout, corner, CANDY_GROUP_WORDS * group), touched);
    }
}

} // namespace

candy_status candy_cuda_box_footprints(const gpu_wave *wave, const gpu_boxes *boxes,
                                       candy_error *error) {
    return launch(of_boxes, blocks_for(*wave, wave->layout.group_count * wave->slot_count, THREADS),
                  THREADS, error, *wave, *boxes);
}

candy_status candy_cuda_pool_footprints(const gpu_wave *wave, const gpu_pool *pool,
                                        candy_error *error) {
    return launch(of_pool, blocks_for(*wave, pool->capacity, THREADS), THREADS, error, *wave,
                  *pool);
}
