/* The ends of a row of sites. Kernels know nothing of edges: they are handed ghost sites. Past a
 * periodic edge these are the sites of the other end. Past a wall, the first ghost has every bit
 * of the last site inverted, so no chain can cross. */
#ifndef CANDY_MODEL_EDGE_H
#define CANDY_MODEL_EDGE_H

#include <stdbool.h>

#include "model/shared.h"

/* The word to stand before a row's first word, or after its full last word, at a wall. */
CANDY_SHARED uint32_t candy_edge_wall_before(uint32_t first) {
    return ~first << 31;
}

CANDY_SHARED uint32_t candy_edge_wall_after(uint32_t last) {
    return ~last >> 31;
}

typedef struct candy_row_ends {
    uint32_t before; /* the word before the first */
    uint32_t last;   /* the last word, its spare bits filled with ghosts */
    uint32_t after;  /* the word after it */
} candy_row_ends;

/* From a row's first word and its last two, of which the last holds `used` sites. In a row of
 * one word all three are that word; only as many ghosts as the row has sites are then right,
 * which is enough because a periodic side is at least kappa. */
CANDY_SHARED candy_row_ends candy_edge_ends(uint32_t first, uint32_t next_to_last, uint32_t last,
                                            uint32_t used, bool periodic) {
    const uint32_t tail = (uint32_t)(((uint64_t)last << 32 | next_to_last) >> used);
    const uint64_t beyond = (uint64_t)(periodic ? first : candy_edge_wall_after(tail)) << used;
    candy_row_ends ends;
    ends.before = periodic ? tail : candy_edge_wall_before(first);
    ends.last = (last & candy_bits_low(used)) | (uint32_t)beyond;
    ends.after = (uint32_t)(beyond >> 32);
    return ends;
}

#endif
