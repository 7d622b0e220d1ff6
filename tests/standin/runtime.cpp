/* The stand-in's card and its memory. */
#include <cstdio>
#include <cstdlib>
#include <map>

#include <cuda_runtime.h>

namespace {

constexpr size_t MEMORY = size_t{1} << 26;
std::map<const char *, size_t> blocks;

bool on_device(const void *start, size_t bytes) {
    const char *first = static_cast<const char *>(start);
    auto block = blocks.upper_bound(first);
    return block != blocks.begin() && (--block, first + bytes <= block->first + block->second);
}

} // namespace

namespace standin {

Faults faults;

size_t bytes_allocated() {
    size_t bytes = 0;
    for (const auto &block : blocks) bytes += block.second;
    return bytes;
}

cudaError_t called() {
    return faults.failing_call >= 0 && faults.failing_call-- == 0 ? cudaErrorLaunchFailure
                                                                  : cudaSuccess;
}

} // namespace standin

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t code) {
    if (code == cudaErrorMemoryAllocation) return "out of memory";
    return code == cudaErrorLaunchFailure ? "a planted fault" : "the stand-in refuses the call";
}

cudaError_t cudaDriverGetVersion(int *version) {
    *version = CUDART_VERSION;
    return standin::called();
}

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return standin::called();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    *properties = cudaDeviceProp{};
    std::snprintf(properties->name, sizeof properties->name, "stand-in on the CPU");
    properties->multiProcessorCount = 1;
    return standin::called();
}

cudaError_t cudaSetDevice(int device) {
    return device == 0 ? standin::called() : cudaErrorInvalidValue;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    *total_bytes = MEMORY;
    *free_bytes = MEMORY - standin::bytes_allocated();
    return standin::called();
}

cudaError_t cudaMalloc(void **block, size_t bytes) {
    if (const cudaError_t code = standin::called()) return code;
    if (standin::bytes_allocated() + standin::faults.memory_taken + bytes > MEMORY ||
        posix_memalign(block, 256, bytes) != 0)
        return cudaErrorMemoryAllocation;
    std::memset(*block, 0xcd, bytes); /* a card's memory does not start as zeros */
    blocks[static_cast<const char *>(*block)] = bytes;
    return cudaSuccess;
}

cudaError_t cudaFree(void *block) {
    if (block && blocks.erase(static_cast<const char *>(block)) == 0) return cudaErrorInvalidValue;
    std::free(block);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *block, int byte, size_t bytes, cudaStream_t) {
    if (!on_device(block, bytes)) return cudaErrorInvalidValue;
    std::memset(block, byte, bytes);
    return standin::called();
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    const bool up = kind == cudaMemcpyHostToDevice;
    if (on_device(to, bytes) != up || on_device(from, bytes) == up) return cudaErrorInvalidValue;
    std::memcpy(to, from, bytes);
    return standin::called();
}
