/* The stand-in's threads: a fibre each, run in turn until they reach a barrier or end. */
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <boost/context/fiber.hpp>
#include <cuda_runtime.h>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

namespace context = boost::context;

constexpr unsigned WARP = 32, MOST_THREADS = 1024;
constexpr size_t STACK_BYTES = size_t{1} << 18;
enum Waiting { FOR_NOTHING = 0, FOR_BLOCK = -1, ENDED = -2 }; /* a warp's exchanges are positive */

struct Thread {
    context::fiber fibre, scheduler;
    int waiting = FOR_NOTHING;
};

/* The fibres live as long as the program, and run one kernel after another. */
struct Pool {
    Thread threads[MOST_THREADS];
    const std::function<void()> *kernel = nullptr;
    uint64_t offered[WARP] = {}, exchanged[MOST_THREADS / WARP][WARP] = {};
    unsigned launches = 0;

    ~Pool() {
        kernel = nullptr;
        for (Thread &thread : threads)
            if (thread.fibre) thread.fibre = std::move(thread.fibre).resume();
    }
} pool;

[[noreturn]] void refuse(const char *what) {
    std::fprintf(stderr, "CUDA stand-in: %s, in block %u\n", what, blockIdx.x);
    std::abort();
}

void wait(int kind) {
    Thread &self = pool.threads[threadIdx.x];
    self.waiting = kind;
    self.scheduler = std::move(self.scheduler).resume();
}

void resume(unsigned index) {
    Thread &thread = pool.threads[index];
    if (!thread.fibre) {
        thread.fibre = context::fiber(std::allocator_arg, context::fixedsize_stack(STACK_BYTES),
                                      [&thread](context::fiber &&scheduler) {
                                          thread.scheduler = std::move(scheduler);
                                          while (pool.kernel) {
                                              (*pool.kernel)();
                                              wait(ENDED);
                                          }
                                          return std::move(thread.scheduler);
                                      });
    }
    threadIdx.x = index;
    thread.fibre = std::move(thread.fibre).resume();
}

unsigned in_order(unsigned index, unsigned count, unsigned bit) {
    return pool.launches * 0x9e3779b9U >> bit & 1 ? count - 1 - index : index;
}

/* Runs a warp up to the block's next barrier, or its end. Returns which. */
int run_warp(unsigned warp) {
    for (;;) {
        for (unsigned lane = 0; lane < WARP; lane++) resume(warp * WARP + in_order(lane, WARP, 31));
        const int kind = pool.threads[warp * WARP].waiting;
        for (unsigned lane = 1; lane < WARP; lane++)
            if (pool.threads[warp * WARP + lane].waiting != kind)
                refuse("the lanes of a warp wait for different things");
        if (kind < 0) return kind;
        std::memcpy(pool.exchanged[warp], pool.offered, sizeof pool.offered);
    }
}

void run_block() {
    const unsigned warps = blockDim.x / WARP;
    for (int kind = FOR_BLOCK; kind == FOR_BLOCK;) {
        kind = run_warp(in_order(0, warps, 30));
        for (unsigned warp = 1; warp < warps; warp++)
            if (run_warp(in_order(warp, warps, 30)) != kind)
                refuse("only some warps reach a barrier");
    }
}

} // namespace

cudaError_t standin::run(const cudaLaunchConfig_t &config, const std::function<void()> &thread) {
    gridDim = config.gridDim, blockDim = config.blockDim;
    if (gridDim.x == 0 || gridDim.x > INT32_MAX || blockDim.x == 0 || blockDim.x > MOST_THREADS ||
        blockDim.x % WARP != 0)
        return cudaErrorInvalidConfiguration;
    pool.kernel = &thread;
    pool.launches++;
    for (unsigned block = 0; block < gridDim.x; block++) {
        blockIdx.x = in_order(block, gridDim.x, 29);
        run_block();
    }
    return called();
}

const uint64_t *standin::exchange(unsigned mask, uint64_t value, int kind) {
    if (mask != ~0U) refuse("only whole warps are modelled");
    pool.offered[threadIdx.x % WARP] = value;
    wait(kind);
    return pool.exchanged[threadIdx.x / WARP];
}

void __syncthreads() {
    wait(FOR_BLOCK);
}

unsigned __ballot_sync(unsigned mask, bool vote) {
    const uint64_t *votes = standin::exchange(mask, vote, 3);
    unsigned bits = 0;
    for (unsigned lane = 0; lane < WARP; lane++) bits |= unsigned(votes[lane]) << lane;
    return bits;
}
