/* Small boxes, which stay in shared memory for thousands of steps. A team of lanes steps one
 * lattice, and takes its next as soon as that ends. */
#include "box.cuh"
#include "slot.cuh"

namespace {

constexpr uint32_t WARPS = 2, THREADS = WARPS * WARP;

DEVICE void copy(Quad *to, const Quad *from, uint32_t size, uint32_t member, uint32_t lanes) {
    for (uint32_t i = member; i < size; i += lanes) to[i] = from[i];
}

template <typename M, bool SEAMLESS>
__global__ void __launch_bounds__(THREADS)
    step_on_chip(const __grid_constant__ gpu_wave wave, const __grid_constant__ BoxShape shape,
                 gpu_boxes boxes, uint32_t lanes, gpu_moment from, uint32_t end) {
    __shared__ Quad chip[WARPS][GPU_CHIP_QUADS];
    const uint32_t lane = threadIdx.x % WARP, member = lane % lanes;
    const uint32_t size = M::planes(wave.layout) * shape.groups,
                   teams = uint32_t(thread_count() / lanes);
    Quad *now = chip[threadIdx.x / WARP] + lane / lanes * 2 * size, *next = now + size;

    uint32_t index = uint32_t(thread_index() / lanes) - teams, time = 0, row = 0, finished = 0;
    gpu_slot slot = {};
    for (bool busy = false, more = true;;) {
        if (!busy && more) {
            do index += teams;
            while (index < wave.slot_count && wave.slots[index].phase != GPU_RUNNING);
            busy = more = index < wave.slot_count;
            if (busy) {
                slot = wave.slots[index], time = from.time, row = from.row;
                copy(now, quads(boxes.now) + size_t(index) * size, size, member, lanes);
            }
        }
        __syncwarp();
        if (!__any_sync(EVERY_LANE, busy)) break;

        Quad *touched =
            boxes.touched ? quads(boxes.touched) + size_t(index) * shape.groups : nullptr;
        uint32_t unstable = 0;
        for (uint32_t group = member; busy && group < shape.groups; group += lanes)
            unstable +=
                step_group<M, SEAMLESS>(wave, shape, now, next, touched, slot.lattice, time, group);
        unstable = team_sum(unstable, lanes);
        __syncwarp();

        Quad *const spent = now;
        now = next, next = spent;
        if (busy) {
            const bool goes_on = observe(wave, index, slot, row, time, unstable, member == 0);
            busy = goes_on && ++time < end;
            if (goes_on && !busy)
                copy(quads(boxes.now) + size_t(index) * size, now, size, member, lanes);
            if (!busy && member == 0) wave.slots[index] = slot, finished += !goes_on;
        }
    }
    if (finished > 0) atomicAdd(&wave.status->finished, finished);
}

} // namespace

candy_status candy_cuda_box_on_chip(const gpu_wave *wave, const gpu_boxes *boxes, gpu_moment moment,
                                    uint32_t steps, candy_error *error) {
    const BoxShape shape(wave->layout);
    uint32_t lanes = 1;
    while (lanes < WARP && lanes < shape.groups) lanes *= 2;
    const uint64_t blocks = blocks_for(*wave, uint64_t(wave->slot_count) * lanes, THREADS);
    return with_box_model(*wave, shape, [&](auto model, auto seamless) {
        return launch(step_on_chip<decltype(model), decltype(seamless)::value>, blocks, THREADS,
                      error, *wave, shape, *boxes, lanes, moment, moment.time + steps);
    });
}
