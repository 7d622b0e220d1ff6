/* Following one lattice's counts. */
#ifndef CANDY_CUDA_SLOT_CUH
#define CANDY_CUDA_SLOT_CUH

#include "common.cuh"

DEVICE uint64_t *count_of(const gpu_wave &wave, uint32_t slot, uint32_t index) {
    return wave.counts + size_t(index + 1) * wave.slot_count + slot;
}

/* Whether the step before this one of the chunk left the lattice running. */
DEVICE bool still_runs(const gpu_wave &wave, uint32_t slot, uint32_t index) {
    const uint64_t before = wave.counts[size_t(index) * wave.slot_count + slot];
    return index == 0 ? before != 0 : candy_cutoff_goes_on(wave.cutoff, 0, before);
}

/* Takes in the count at `time`, and moves `row` past that time. Several lanes may follow the same
 * lattice, if only one of them `writes`. Returns whether it goes on. */
DEVICE bool observe(const gpu_wave &wave, uint32_t index, gpu_slot &slot, uint32_t &row,
                    uint32_t time, uint64_t unstable, bool writes) {
    if (wave.times[row] == time) {
        if (writes) wave.samples[size_t(row) * wave.slot_count + index] = unstable;
        row++;
    }
    if (candy_cutoff_goes_on(wave.cutoff, time, unstable)) {
        slot.size += unstable;
        return true;
    }
    slot.phase = GPU_FINISHED;
    slot.fate = candy_cutoff_fate(wave.cutoff, time, unstable);
    slot.time = time;
    return false;
}

#endif
