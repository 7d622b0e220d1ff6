/* The stability map of a column of words, to be inlined where its sizes are constants. */
#ifndef CANDY_CPU_MARK_H
#define CANDY_CPU_MARK_H

#include "cpu/kernels/names.h"
#include "cpu/kernels/vector.h"

#define CANDY_WORD vector
#include "model/edge.h"

HOT vector plane_of(cpu_column column, uint32_t plane, ptrdiff_t row) {
    return vector_load(column.words + plane * column.plane_stride + row);
}

/* The sites whose colour differs from that of the sites `offset` words away. */
HOT vector differs(cpu_column own, uint32_t planes, ptrdiff_t row, ptrdiff_t offset) {
    vector differ = {0};
    for (uint32_t plane = 0; plane < planes; plane++)
        differ |= plane_of(own, plane, row) ^ plane_of(own, plane, row + offset);
    return differ;
}

HOT vector stable_along_x(cpu_column left, cpu_column own, cpu_column right, uint32_t kappa,
                          uint32_t planes, ptrdiff_t row) {
    vector stable = {0}, broken = {0};
    for (uint32_t j = 1; j < kappa; j++) {
        vector behind = {0}, ahead = {0};
        for (uint32_t plane = 0; plane < planes; plane++) {
            const vector here = plane_of(own, plane, row);
            behind |= here ^ candy_rule_behind(plane_of(left, plane, row), here, kappa - j);
            ahead |= here ^ candy_rule_ahead(here, plane_of(right, plane, row), j);
        }
        candy_rule_chain(&stable, &broken, behind, ahead);
    }
    return stable;
}

HOT vector stable_along_y(cpu_column own, uint32_t kappa, uint32_t planes, ptrdiff_t row) {
    vector stable = {0}, broken = {0};
    for (uint32_t j = 1; j < kappa; j++)
        candy_rule_chain(&stable, &broken, differs(own, planes, row, -(ptrdiff_t)(kappa - j)),
                         differs(own, planes, row, j));
    return stable;
}

HOT vector stable_along_far(cpu_column own, const cpu_far *behind, const cpu_far *ahead,
                            uint32_t kappa, uint32_t planes, ptrdiff_t row) {
    vector stable = {0}, broken = {0};
    for (uint32_t j = 1; j < kappa; j++) {
        const cpu_far back = behind[kappa - j - 1], front = ahead[j - 1];
        candy_rule_chain(&stable, &broken, differs(own, planes, row, back.offset) | back.wall,
                         differs(own, planes, row, front.offset) | front.wall);
    }
    return stable;
}

HOT void mark(const cpu_stencil *restrict stencil, uint32_t dim, uint32_t kappa, uint32_t planes,
              ptrdiff_t rows, uint32_t *restrict unstable) {
    const cpu_column left = stencil->left, centre = stencil->centre, right = stencil->right;
    const cpu_column own = stencil->own;
    const vector sites = vector_fill(stencil->sites);
    for (ptrdiff_t row = 0; row < rows; row += LANES) {
        vector stable = stable_along_x(left, centre, right, kappa, planes, row);
        if (dim > 1) stable &= stable_along_y(own, kappa, planes, row);
        if (dim > 2)
            stable &=
                stable_along_far(own, stencil->behind[0], stencil->ahead[0], kappa, planes, row);
        if (dim > 3)
            stable &=
                stable_along_far(own, stencil->behind[1], stencil->ahead[1], kappa, planes, row);
        vector_store(unstable + row, ~stable & sites);
    }
}

#endif
