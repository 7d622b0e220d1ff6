/* Finding and counting the unstable sites of a column of words. */
#include "cpu/kernels/mark.h"

/* Constants let the compiler unroll the common cases. */
HOT void mark_planes(const cpu_stencil *stencil, uint32_t kappa, uint32_t rows,
                     uint32_t *unstable) {
    if (stencil->planes == 1)
        mark(stencil, stencil->dim, kappa, 1, rows, unstable);
    else if (stencil->planes == 2)
        mark(stencil, stencil->dim, kappa, 2, rows, unstable);
    else
        mark(stencil, stencil->dim, kappa, stencil->planes, rows, unstable);
}

void candy_cpu_mark(const cpu_stencil *stencil, uint32_t rows, uint32_t *unstable) {
    const bool usual = stencil->kappa == 3 && stencil->planes == 1;
    if (usual && stencil->dim == 1)
        mark(stencil, 1, 3, 1, rows, unstable);
    else if (usual && stencil->dim == 2)
        mark(stencil, 2, 3, 1, rows, unstable);
    else if (stencil->kappa == 3)
        mark_planes(stencil, 3, rows, unstable);
    else if (stencil->kappa == 2)
        mark_planes(stencil, 2, rows, unstable);
    else if (stencil->kappa == 4 && stencil->planes == 1)
        mark(stencil, stencil->dim, 4, 1, rows, unstable);
    else
        mark_planes(stencil, stencil->kappa, rows, unstable);
}

void candy_cpu_find_ends(const cpu_ends *ends, uint32_t rows, uint32_t used, bool periodic) {
    const cpu_ends at = *ends;
    for (uint32_t row = 0; row < rows; row += LANES) {
        vector before, after, last = vector_load(at.last + row);
        candy_edge_ends(vector_load(at.first + row), vector_load(at.next_to_last + row), used,
                        periodic, &before, &last, &after);
        vector_store(at.before + row, before);
        vector_store(at.filled + row, last);
        vector_store(at.after + row, after);
    }
}

uint64_t candy_cpu_count(const uint32_t *unstable, uint32_t rows) {
    uint64_t count = 0;
    for (uint32_t row = 0; row < rows; row += LANES) {
        UNROLLED for (int i = 0; i < LANES; i += 2) count +=
            candy_bits_count64(pair_load(unstable + row + i));
    }
    return count;
}
