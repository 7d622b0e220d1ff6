#ifndef CANDY_CPU_LINE_H
#define CANDY_CPU_LINE_H

#include "model/edge.h"

/* Brings the ghost sites around one plane of a line of `count` words up to date. */
static inline void cpu_line_fill_ghosts(uint32_t *words, size_t count, uint32_t used,
                                        bool periodic) {
    const candy_row_ends ends = candy_edge_ends(words[0], words[count > 1 ? count - 2 : 0],
                                                words[count - 1], used, periodic);
    words[-1] = ends.before;
    words[count - 1] = ends.last;
    words[count] = ends.after;
}

#endif
