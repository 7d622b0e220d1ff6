/* Filling a wave's slots, and bringing them up to date after a chunk of steps. */
#include "slot.cuh"

namespace {

constexpr uint32_t THREADS = 128;

__global__ void begin(const __grid_constant__ gpu_wave wave, gpu_slot first, const gpu_slot *list) {
    const uint64_t index = thread_index();
    if (index >= wave.slot_count) return;
    first.lattice += index;
    const gpu_slot slot = list ? list[index] : first;
    wave.slots[index] = slot;
    wave.counts[index] = slot.phase == GPU_RUNNING;
    if (slot.phase == GPU_RUNNING) atomicAdd(&wave.status->begun, 1U);
}

__global__ void account(const __grid_constant__ gpu_wave wave, gpu_moment moment, uint32_t steps) {
    const uint64_t index = thread_index();
    if (index == 0) {
        uint32_t *lengths = wave.status->lengths;
        for (uint32_t i = 0; i < steps; i++) wave.status->tile_visits += lengths[i];
        lengths[0] = lengths[steps];
        for (uint32_t i = 1; i <= steps; i++) lengths[i] = 0;
    }
    if (index >= wave.slot_count || wave.slots[index].phase != GPU_RUNNING) return;
    gpu_slot slot = wave.slots[index];
    bool running = true;
    for (uint32_t i = 0; i < steps; i++) {
        uint64_t *count = count_of(wave, uint32_t(index), i);
        running = running &&
                  observe(wave, uint32_t(index), slot, moment.row, moment.time + i, *count, true);
        *count = 0;
    }
    wave.slots[index] = slot;
    wave.counts[index] = running;
    if (!running) atomicAdd(&wave.status->finished, 1U);
}

} // namespace

candy_status candy_cuda_begin(const gpu_wave *wave, gpu_slot first, const gpu_slot *list,
                              candy_error *error) {
    return launch(begin, divide_up(wave->slot_count, THREADS), THREADS, error, *wave, first, list);
}

candy_status candy_cuda_account(const gpu_wave *wave, gpu_moment moment, uint32_t steps,
                                candy_error *error) {
    return launch(account, divide_up(wave->slot_count, THREADS), THREADS, error, *wave, moment,
                  steps);
}
