/* A stand-in for the CUDA runtime that runs the real kernels on the CPU, for tests only.
 *
 * Each CUDA thread is a fibre, and blocks run one at a time, in an order that changes from launch
 * to launch. It models shared memory, barriers, shuffles, votes and atomics, and checks launch
 * limits, copies and divergent barriers. It cannot see a race between blocks. */
#ifndef CANDY_STANDIN_CUDA_RUNTIME_H
#define CANDY_STANDIN_CUDA_RUNTIME_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <tuple>

/* The types and the C functions are declared by the toolkit; runtime.cpp defines those in use. */
#include <cuda_runtime_api.h>

#undef __grid_constant__
#undef __launch_bounds__
#undef __shared__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace standin {

/* Faults that a test can switch on. */
struct Faults {
    long failing_call = -1; /* this many calls succeed, and then one fails; negative for none */
    bool wrong_counts = false;
    size_t memory_taken = 0; /* by another process, unseen by cudaMemGetInfo */
};
extern Faults faults;

size_t bytes_allocated();
cudaError_t called();
cudaError_t run(const cudaLaunchConfig_t &config, const std::function<void()> &thread);

/* Waits for the whole warp, and returns what each of its lanes gave. */
const uint64_t *exchange(unsigned mask, uint64_t value, int kind);

template <typename Value> Value shuffle(unsigned mask, Value value, unsigned lane) {
    return static_cast<Value>(exchange(mask, value, 1)[lane]);
}

} // namespace standin

template <typename Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, Kernel *) {
    return standin::called();
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments... arguments) {
    static_assert(sizeof(std::tuple<Parameters...>) <= 4096,
                  "a kernel's parameters take at most 4 KiB");
    return standin::run(*config, [&] { kernel(arguments...); });
}

void __syncthreads();
unsigned __ballot_sync(unsigned mask, bool vote);

inline void __syncwarp() {
    standin::exchange(~0U, 0, 2);
}

inline bool __any_sync(unsigned mask, bool vote) {
    return __ballot_sync(mask, vote) != 0;
}

template <typename Value> Value __shfl_sync(unsigned mask, Value value, int lane, int width = 32) {
    return standin::shuffle(mask, value, (threadIdx.x % 32 & -width) | (lane & (width - 1)));
}

template <typename Value> Value __shfl_xor_sync(unsigned mask, Value value, int gap) {
    return standin::shuffle(mask, value, (threadIdx.x ^ gap) % 32);
}

/* Through memcpy, since the kernels pass uint64_t as unsigned long long. */
template <typename Value> Value atomicExch(Value *place, Value value) {
    Value old;
    std::memcpy(&old, place, sizeof old);
    std::memcpy(place, &value, sizeof value);
    return old;
}

template <typename Value> Value atomicAdd(Value *place, Value value) {
    const Value old = atomicExch(place, value);
    atomicExch(place, Value(old + value + (sizeof value == 8 && standin::faults.wrong_counts)));
    return old;
}

template <typename Value> Value atomicMax(Value *place, Value value) {
    const Value old = atomicExch(place, value);
    if (old > value) atomicExch(place, old);
    return old;
}

inline unsigned long long atomicCAS(unsigned long long *place, unsigned long long expected,
                                    unsigned long long value) {
    const unsigned long long old = atomicExch(place, value);
    if (old != expected) atomicExch(place, old);
    return old;
}

#endif
