/* Finding and counting the unstable sites of a column of words. */
#include "cpu/kernels/mark.h"

/* Constants let the compiler unroll the common cases. Each has a function of its own, which keeps
 * the set-up of the others out of its way. */
#define MARKER(name, dim, kappa, planes, walls)                                                    \
    __attribute__((noinline)) static void name(const cpu_stencil *stencil, uint32_t rows,          \
                                               uint32_t *unstable) {                               \
        mark(stencil, dim, kappa, planes, walls, rows, unstable);                                  \
    }

MARKER(mark_line, 1, 3, 1, false)
MARKER(mark_plane, 2, 3, 1, false)
MARKER(mark_space, 3, 3, 1, false)
MARKER(mark_2_1, stencil->dim, 2, 1, true)
MARKER(mark_3_1, stencil->dim, 3, 1, true)
MARKER(mark_4_1, stencil->dim, 4, 1, true)
MARKER(mark_5_1, stencil->dim, 5, 1, true)
MARKER(mark_any_1, stencil->dim, stencil->kappa, 1, true)
MARKER(mark_2_2, stencil->dim, 2, 2, true)
MARKER(mark_3_2, stencil->dim, 3, 2, true)
MARKER(mark_any_2, stencil->dim, stencil->kappa, 2, true)
MARKER(mark_2_any, stencil->dim, 2, stencil->planes, true)
MARKER(mark_any, stencil->dim, stencil->kappa, stencil->planes, true)

cpu_marker *candy_cpu_marker(const cpu_stencil *stencil) {
    const uint32_t dim = stencil->dim, kappa = stencil->kappa;
    if (stencil->planes > 2) return kappa == 2 ? mark_2_any : mark_any;
    if (stencil->planes == 2) return kappa == 2 ? mark_2_2 : kappa == 3 ? mark_3_2 : mark_any_2;
    switch (kappa) {
    case 2:
        return mark_2_1;
    case 3:
        if (dim < 3) return dim == 1 ? mark_line : mark_plane;
        return dim == 3 && !stencil->walls ? mark_space : mark_3_1;
    case 4:
        return mark_4_1;
    case 5:
        return mark_5_1;
    default:
        return mark_any_1;
    }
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
