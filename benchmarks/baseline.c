/* The model with a byte for each site and a random number for each recolouring: the speed that
 * candy's is measured against. It shares no code with the engine.
 *
 *   baseline periodic|open|spread DIM SIDE KAPPA P0,P1,... STEPS LATTICES SEED
 *
 * For spread, SIDE is that of the block on the chessboard. It prints, for the last step, the
 * lattices alive and the mean unstable count with its standard error. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AXES = 4,
    MOST_COLOURS = 64,
    APART = 2112 /* keeps the two arrays in different cache sets */
};

typedef struct region {
    long low[AXES], high[AXES];
} region;

typedef struct lattice {
    long dim, kappa, colours, stride[AXES];
    bool periodic;
    double below[MOST_COLOURS]; /* cumulative probabilities */
    uint8_t *colour, *unstable;
    uint64_t random;
} lattice;

static uint8_t draw(lattice *grid) {
    grid->random ^= grid->random >> 12; /* xorshift64* */
    grid->random ^= grid->random << 25;
    grid->random ^= grid->random >> 27;
    const double uniform = (double)(grid->random * UINT64_C(2685821657736338717) >> 11) / 0x1p53;
    int colour = 0;
    for (long c = 1; c < grid->colours; c++) colour += uniform >= grid->below[c];
    return (uint8_t)colour;
}

/* Moves `at` to the start of the next line along `axis`; false after the last. */
static bool next_line(const lattice *grid, const region *part, long axis, long *at) {
    for (long other = 0; other < grid->dim; other++) {
        if (other == axis) continue;
        if (++at[other] < part->high[other]) return true;
        at[other] = part->low[other];
    }
    return false;
}

static long index_of(const lattice *grid, const long *at) {
    long index = 0;
    for (long axis = 0; axis < grid->dim; axis++) index += at[axis] * grid->stride[axis];
    return index;
}

static void mark_line(const lattice *grid, long first, long stride, long length) {
    const uint8_t *colour = grid->colour + first;
    uint8_t *unstable = grid->unstable + first;
    const long kappa = grid->kappa;
    long run = 1;
    for (long i = 1; i < length; i++) {
        run = (run & -(long)(colour[i * stride] == colour[(i - 1) * stride])) + 1;
        if (run >= kappa)
            for (long back = 0; back < kappa; back++) unstable[(i - back) * stride] = 1;
    }
    if (!grid->periodic || colour[0] != colour[(length - 1) * stride]) return;
    long head = 1;
    while (head < length && colour[head * stride] == colour[0]) head++;
    if (head + run < kappa) return;
    for (long i = 0; i < head; i++) unstable[i * stride] = 1;
    for (long i = length - run; i < length; i++) unstable[i * stride] = 1;
}

/* Recolours the unstable sites of `part`, counts them, and widens `reached` to all that they can
 * disturb. */
static long step(lattice *grid, region part, region *reached) {
    region line = part;
    long *at = line.low, count = 0;
    for (long axis = 0; axis < grid->dim; axis++) {
        do
            mark_line(grid, index_of(grid, at), grid->stride[axis],
                      part.high[axis] - part.low[axis]);
        while (next_line(grid, &part, axis, at));
    }
    do {
        const long row = index_of(grid, at) - at[0];
        long first = -1, last = -1;
        for (long x = part.low[0]; x < part.high[0]; x++) {
            if (!grid->unstable[row + x]) continue;
            grid->unstable[row + x] = 0;
            grid->colour[row + x] = draw(grid);
            count++, last = x;
            if (first < 0) first = x;
        }
        for (long axis = 0; reached && first >= 0 && axis < grid->dim; axis++) {
            const long low = (axis ? at[axis] : first) - grid->kappa + 1,
                       high = (axis ? at[axis] : last) + grid->kappa;
            if (low < reached->low[axis]) reached->low[axis] = low;
            if (high > reached->high[axis]) reached->high[axis] = high;
        }
    } while (next_line(grid, &part, 0, at));
    return count;
}

/* At random if `block` is NULL, and otherwise the chessboard with the block in colour 0. */
static void paint(lattice *grid, region part, const region *block) {
    region line = part;
    long *at = line.low;
    do {
        uint8_t *row = grid->colour + index_of(grid, at) - at[0];
        long parity = 0;
        bool crosses = block != NULL;
        for (long axis = 0; block && axis < grid->dim; axis++) {
            parity += (axis ? at[axis] : 0) - block->low[axis];
            crosses &= axis == 0 || (at[axis] >= block->low[axis] && at[axis] < block->high[axis]);
        }
        for (long x = part.low[0]; !block && x < part.high[0]; x++) row[x] = draw(grid);
        uint8_t colour = (uint8_t)(part.low[0] + parity);
        for (long x = part.low[0]; block && x < part.high[0]; x++) row[x] = colour++ & 1;
        if (crosses) memset(row + block->low[0], 0, (size_t)(block->high[0] - block->low[0]));
    } while (next_line(grid, &part, 0, at));
}

static region cube(long low, long high) {
    return (region){{low, low, low, low}, {high, high, high, high}};
}

int main(int argc, char **argv) {
    if (argc != 9) {
        fputs("usage: baseline periodic|open|spread DIM SIDE KAPPA P0,P1,... STEPS LATTICES SEED\n",
              stderr);
        return 2;
    }
    const bool spread = strcmp(argv[1], "spread") == 0;
    const long side = atol(argv[3]), steps = atol(argv[6]), lattices = atol(argv[7]);
    lattice grid = {.dim = atol(argv[2]),
                    .kappa = atol(argv[4]),
                    .periodic = strcmp(argv[1], "periodic") == 0,
                    .random = (uint64_t)atol(argv[8]) * UINT64_C(0x9e3779b97f4a7c15) | 1};
    double total = 0;
    for (char *at = argv[5]; *at && grid.colours < MOST_COLOURS; at += *at == ',') {
        grid.below[grid.colours++] = total;
        total += strtod(at, &at);
    }
    for (long c = 0; c < grid.colours; c++) grid.below[c] /= total;

    const long reach = grid.kappa - 1, margin = spread ? (steps + 2) * reach : 0;
    long sites = 1;
    for (long axis = 0; axis < grid.dim; sites *= side + 2 * margin) grid.stride[axis++] = sites;
    grid.colour = calloc(2, (size_t)sites + APART);
    if (!grid.colour) return 1;
    grid.unstable = grid.colour + sites + APART;

    const region whole = cube(0, side + 2 * margin), block = cube(margin, margin + side);
    double alive = 0, sum = 0, squares = 0;
    region part = whole;
    for (long i = 0; i < lattices; i++) {
        paint(&grid, part, spread ? &block : NULL); /* only what the last lattice reached */
        if (spread) part = cube(margin - reach, margin + side + reach);
        long count = 1;
        for (long t = 0; t <= steps && count > 0; t++)
            count = step(&grid, part, spread ? &part : NULL);
        alive += count > 0, sum += (double)count, squares += (double)count * (double)count;
    }
    const double mean = sum / (double)lattices;
    printf("%.0f %.9g %.9g\n", alive, mean,
           sqrt(fmax(squares / (double)lattices - mean * mean, 0) / (double)lattices));
    free(grid.colour);
    return 0;
}
