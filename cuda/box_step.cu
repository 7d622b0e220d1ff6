/* The start of any box, and one step of it through global memory. */
#include "box.cuh"
#include "slot.cuh"

namespace {

constexpr uint32_t THREADS = 128;

/* Each block takes consecutive groups of one lattice, several for each thread if there are many. */
struct Share {
    Share(const gpu_wave &wave, uint32_t groups)
        : size(THREADS * uint32_t(std::clamp<uint64_t>(uint64_t(groups) * wave.slot_count /
                                                           (wave.multiprocessors * uint64_t(8192)),
                                                       1, 8))),
          blocks(divide_up(groups, size)) {}
    uint32_t size;
    Divisor blocks; /* for each lattice */

    template <typename Work>
    DEVICE void each_group(uint32_t groups, uint32_t block, Work work) const {
        const uint32_t first = block * size, end = groups - first < size ? groups : first + size;
        for (uint32_t group = first + threadIdx.x; group < end; group += THREADS) work(group);
    }
};

template <typename M>
__global__ void start(const __grid_constant__ gpu_wave wave, const __grid_constant__ BoxShape shape,
                      gpu_boxes boxes, Share share, bool random) {
    uint32_t slot = blockIdx.x;
    const uint32_t block = share.blocks.split(slot), planes = M::planes(wave.layout);
    if (!random && slot == 0) return;
    Quad *now = quads(boxes.now) + size_t(slot) * planes * shape.groups;
    share.each_group(shape.groups, block, [&](uint32_t group) {
        for (uint32_t plane = 0; plane < planes; plane++) {
            const size_t at = size_t(plane) * shape.groups + group;
            now[at] = random ? quad_of(0) : quads(boxes.now)[at];
        }
        if (!random) return;
        const Quad sites = BoxSource<false>(wave.layout, shape, now, group).sites();
        recolour<M>(wave, candy_draw_counter(wave.slots[slot].lattice, CANDY_STEP_OF_START, group),
                    sites, now + group, now + group, shape.groups);
    });
}

template <typename M, bool SEAMLESS>
__global__ void __launch_bounds__(THREADS)
    step(const __grid_constant__ gpu_wave wave, const __grid_constant__ BoxShape shape,
         gpu_boxes boxes, Share share, gpu_moment moment) {
    uint32_t slot = blockIdx.x;
    const uint32_t block = share.blocks.split(slot);
    if (!still_runs(wave, slot, moment.index)) return;
    const size_t first = size_t(slot) * shape.groups, planes = M::planes(wave.layout);
    Quad *touched = boxes.touched ? quads(boxes.touched) + first : nullptr;
    const uint64_t lattice = wave.slots[slot].lattice;
    uint32_t unstable = 0;
    share.each_group(shape.groups, block, [&](uint32_t group) {
        unstable += step_group<M, SEAMLESS>(wave, shape, quads(boxes.now) + first * planes,
                                            quads(boxes.next) + first * planes, touched, lattice,
                                            moment.time, group);
    });
    unstable = team_sum(unstable, WARP);
    if (threadIdx.x % WARP == 0 && unstable > 0)
        atomic_add(count_of(wave, slot, moment.index), unstable);
}

} // namespace

candy_status candy_cuda_box_start(const gpu_wave *wave, const gpu_boxes *boxes, bool random,
                                  candy_error *error) {
    const BoxShape shape(wave->layout);
    const Share share(*wave, shape.groups);
    return launch(wave->coin ? start<Model<0, true>> : start<Model<0, false>>,
                  uint64_t(share.blocks.value()) * wave->slot_count, THREADS, error, *wave, shape,
                  *boxes, share, random);
}

candy_status candy_cuda_box_step(const gpu_wave *wave, const gpu_boxes *boxes, gpu_moment moment,
                                 candy_error *error) {
    const BoxShape shape(wave->layout);
    const Share share(*wave, shape.groups);
    return with_box_model(*wave, shape, [&](auto model, auto seamless) {
        return launch(step<decltype(model), decltype(seamless)::value>,
                      uint64_t(share.blocks.value()) * wave->slot_count, THREADS, error, *wave,
                      shape, *boxes, share, moment);
    });
}
