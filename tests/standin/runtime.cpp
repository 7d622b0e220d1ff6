/* The stand-in's card and its memory. Parameters are named as the toolkit declares them. */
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

const char *cudaGetErrorString(cudaError_t error) {
    if (error == cudaErrorMemoryAllocation) return "out of memory";
    return error == cudaErrorLaunchFailure ? "a planted fault" : "the stand-in refuses the call";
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

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    if (const cudaError_t code = standin::called()) return code;
    if (standin::bytes_allocated() + standin::faults.memory_taken + size > MEMORY ||
        posix_memalign(devPtr, 256, size) != 0)
        return cudaErrorMemoryAllocation;
    std::memset(*devPtr, 0xcd, size); /* a card's memory does not start as zeros */
    blocks[static_cast<const char *>(*devPtr)] = size;
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr) {
    if (devPtr && blocks.erase(static_cast<const char *>(devPtr)) == 0)
        return cudaErrorInvalidValue;
    std::free(devPtr);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t) {
    if (!on_device(devPtr, count)) return cudaErrorInvalidValue;
    std::memset(devPtr, value, count);
    return standin::called();
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) {
    const bool up = kind == cudaMemcpyHostToDevice;
    if (on_device(dst, count) != up || on_device(src, count) == up) return cudaErrorInvalidValue;
    std::memcpy(dst, src, count);
    return standin::called();
}
