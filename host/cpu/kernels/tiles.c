/* Surveying and recolouring the active tiles of a field. */
#include "cpu/field.h"
#include "cpu/kernels/counting.h"
#include "cpu/kernels/mark.h"

/* A tile's sizes. The common ones are constants where this is passed by value. */
typedef struct shape {
    uint32_t dim, kappa, planes, rows, depth[2];
} shape;

HOT uint32_t words_of(shape tile) {
    return tile.rows * tile.depth[0] * tile.depth[1];
}

HOT void copy_rows(uint32_t *to, const uint32_t *from, uint32_t rows, uint32_t invert) {
    for (uint32_t row = 0; row < rows; row += LANES)
        vector_store(to + row, vector_load(from + row) ^ invert);
}

/* The ghost rows of one column. `before` and `after` are that column in the neighbours. */
HOT void copy_ghost_rows(shape tile, uint32_t *to, const uint32_t *own, const uint32_t *before,
                         const uint32_t *after) {
    const uint32_t rows = tile.rows;
    const uint32_t ghosts = (tile.kappa - 1 + LANES - 1) / LANES * LANES;
    if (before)
        copy_rows(to - ghosts, before + rows - ghosts, ghosts, 0);
    else
        to[-1] = tile.dim == 1 ? candy_edge_wall_before(vector_fill(own[0]))[0] : ~own[0];
    if (after)
        copy_rows(to + rows, after, ghosts, 0);
    else
        to[rows] =
            tile.dim == 1 ? candy_edge_wall_after(vector_fill(own[rows - 1]))[0] : ~own[rows - 1];
}

/* The ghost columns along z or w that correspond to the column `at` that position: the same column
 * of a neighbour, if it is within reach, or a wall. */
HOT void copy_ghost_columns(const cpu_field *field, shape tile, uint32_t axis, uint32_t at,
                            uint32_t *to, const uint32_t *own, const uint32_t *before,
                            const uint32_t *after) {
    const uint32_t depth = tile.depth[axis - CANDY_AT_Z], reach = tile.kappa - 1;
    const size_t step = field->scratch_strides[axis];
    if (before && at + reach >= depth) copy_rows(to - depth * step, before, tile.rows, 0);
    if (after && at < reach) copy_rows(to + depth * step, after, tile.rows, 0);
    if (!before && at == 0) copy_rows(to - step, own, tile.rows, UINT32_MAX);
    if (!after && at == depth - 1) copy_rows(to + step, own, tile.rows, UINT32_MAX);
}

HOT const uint32_t *moved(const uint32_t *words, size_t by) {
    return words ? words + by : NULL;
}

HOT void gather(const cpu_field *field, shape tile, const uint32_t *own,
                const uint32_t *const beside[CANDY_FACES], uint32_t *copy) {
    const uint32_t row_face = tile.dim == 1 ? 0 : 2;
    size_t at = 0;
    for (uint32_t plane = 0; plane < tile.planes; plane++) {
        for (uint32_t w = 0; w < tile.depth[1]; w++) {
            for (uint32_t z = 0; z < tile.depth[0]; z++, at += tile.rows) {
                uint32_t *to = copy + plane * field->scratch_plane +
                               w * field->scratch_strides[CANDY_AT_W] +
                               z * field->scratch_strides[CANDY_AT_Z];
                copy_rows(to, own + at, tile.rows, 0);
                copy_ghost_rows(tile, to, own + at, moved(beside[row_face], at),
                                moved(beside[row_face + 1], at));
                for (uint32_t axis = CANDY_AT_Z; axis < tile.dim; axis++)
                    copy_ghost_columns(field, tile, axis, axis == CANDY_AT_Z ? z : w, to, own + at,
                                       moved(beside[2 * axis], at),
                                       moved(beside[2 * axis + 1], at));
            }
        }
    }
}

/* Stands walls in for the missing neighbours along x. */
HOT void build_walls(shape tile, const uint32_t *restrict own, const uint32_t **beside,
                     uint32_t *restrict walls) {
    const uint32_t words = tile.planes * words_of(tile);
    if (!beside[0]) {
        for (uint32_t i = 0; i < words; i += LANES)
            vector_store(walls + i, candy_edge_wall_before(vector_load(own + i)));
        beside[0] = walls;
    }
    if (!beside[1]) {
        for (uint32_t i = 0; i < words; i += LANES)
            vector_store(walls + words + i, candy_edge_wall_after(vector_load(own + i)));
        beside[1] = walls + words;
    }
}

/* A tile that is ready to be searched. */
typedef struct gathered {
    const uint32_t *own, *copy, *left, *right;
} gathered;

HOT gathered gather_tile(const cpu_field *field, shape tile, uint32_t index, uint32_t *scratch) {
    const uint32_t *own = field_words(field, index), *beside[CANDY_FACES] = {NULL};
    UNROLLED for (uint32_t face = 0; face < CANDY_FACES; face++) {
        const uint32_t other =
            face < 2 * tile.dim ? field->tiles[index].neighbours[face] : FIELD_NO_TILE;
        if (other != FIELD_NO_TILE) beside[face] = field_words(field, other);
    }
    uint32_t *copy = scratch + field->scratch_first;
    gather(field, tile, own, beside, copy);
    if (tile.dim == 1) return (gathered){own, copy, copy - 1, copy + 1};
    build_walls(tile, own, beside, scratch + tile.planes * field->scratch_plane);
    return (gathered){own, copy, beside[0], beside[1]};
}

HOT void mark_tile(const cpu_field *field, shape tile, gathered ready, cpu_stencil *stencil,
                   uint32_t *map) {
    size_t at = 0;
    for (uint32_t w = 0; w < tile.depth[1]; w++) {
        for (uint32_t z = 0; z < tile.depth[0]; z++, at += tile.rows) {
            stencil->own.words = ready.copy + w * field->scratch_strides[CANDY_AT_W] +
                                 z * field->scratch_strides[CANDY_AT_Z];
            stencil->centre.words = ready.own + at;
            stencil->left.words = ready.left + at;
            stencil->right.words = ready.right + at;
            if (__builtin_constant_p(tile.kappa))
                mark(stencil, tile.dim, tile.kappa, tile.planes, false, tile.rows, map + at);
            else
                candy_cpu_marker(stencil)(stencil, tile.rows, map + at);
        }
    }
}

HOT void prepare_stencil(const cpu_field *field, cpu_stencil *stencil) {
    const candy_layout *layout = field->layout;
    stencil->dim = layout->dim;
    stencil->kappa = layout->kappa;
    stencil->planes = layout->planes;
    stencil->sites = UINT32_MAX;
    stencil->walls = false;
    stencil->own.plane_stride = field->scratch_plane;
    stencil->centre.plane_stride = layout->tile_words;
    stencil->left.plane_stride = stencil->right.plane_stride =
        layout->dim == 1 ? field->scratch_plane : layout->tile_words;
    for (uint32_t axis = CANDY_AT_Z; axis < layout->dim; axis++) {
        for (ptrdiff_t j = 1; j < layout->kappa; j++) {
            const ptrdiff_t offset = j * (ptrdiff_t)field->scratch_strides[axis];
            stencil->behind[axis - CANDY_AT_Z][j - 1] = (cpu_far){-offset, 0};
            stencil->ahead[axis - CANDY_AT_Z][j - 1] = (cpu_far){offset, 0};
        }
    }
}

/* candy_layout_group_faces for a whole tile, with FIELD_UNSTABLE. */
HOT uint32_t faces_reached(const cpu_field *field, shape tile, const uint32_t *map) {
    const uint32_t far = 32 - (tile.kappa - 1);
    vector any = {0}, faces = {0};
    for (uint32_t word = 0; word < words_of(tile); word += LANES) {
        const vector unstable = vector_load(map + word);
        any |= unstable;
        faces |= ~(vector)(unstable == 0) & vector_load(field->word_faces + word);
    }
    if (tile.dim == 1)
        return vector_fold(faces) | (map[0] << far ? 1 : 0) | (map[tile.rows - 1] >> far ? 2 : 0);
    return vector_fold(faces | ((vector)(any << far != 0) & 1) | ((vector)(any >> far != 0) & 2));
}

static candy_wide radius_of(const cpu_field *field, uint32_t index, const uint32_t *map) {
    const candy_layout *layout = field->layout;
    const candy_place corner = field_corner(&field->tiles[index]);
    candy_wide radius = 0;
    for (uint32_t word = 0; word < layout->tile_words; word += LANES) {
        if (!vector_any(vector_load(map + word))) continue;
        vector moments[3];
        uint32_t lanes[3][LANES];
        count_moments(vector_load(map + word), &moments[0], &moments[1], &moments[2]);
        memcpy(lanes, moments, sizeof lanes);
        radius += candy_radius_of_rows(layout, candy_layout_tile_place(layout, corner, word), LANES,
                                       lanes[0], lanes[1], lanes[2]);
    }
    return radius;
}

HOT cpu_survey survey(const cpu_field *field, shape tile, uint32_t *scratch, size_t first,
                      size_t end, bool with_radius) {
    const uint32_t words = words_of(tile);
    cpu_stencil stencil;
    prepare_stencil(field, &stencil);
    /* One tile is gathered ahead, since reading across two fresh stores would stall. */
    gathered ready = {0};
    for (size_t entry = first; entry <= end; entry++) {
        const gathered before = ready;
        if (entry < end)
            ready = gather_tile(field, tile, field->active[entry],
                                scratch + entry % 2 * field->scratch_words);
        if (entry > first)
            mark_tile(field, tile, before, &stencil, field->maps + (entry - 1) * words);
    }

    cpu_survey found = {0};
    for (size_t entry = first; entry < end; entry++) {
        const uint32_t *map = field->maps + entry * words;
        field->faces[entry] = faces_reached(field, tile, map);
        for (uint32_t word = 0; word < words; word += 2)
            found.unstable += candy_bits_count64(pair_load(map + word));
        if (with_radius) found.radius += radius_of(field, field->active[entry], map);
        if (field->layout->layers == tile.planes) continue;
        uint32_t *touched = field_words(field, field->active[entry]) + tile.planes * words;
        for (uint32_t word = 0; word < words; word++) touched[word] |= map[word];
    }
    return found;
}

cpu_survey candy_cpu_survey_tiles(const cpu_field *field, uint32_t *scratch, size_t first,
                                  size_t end, bool with_radius) {
    const candy_layout *layout = field->layout;
    const shape tile = {layout->dim,
                        layout->kappa,
                        layout->planes,
                        layout->tile[CANDY_AT_ROW],
                        {layout->tile[CANDY_AT_Z], layout->tile[CANDY_AT_W]}};
    const bool plane = tile.dim == 2 && tile.kappa == 3 && tile.rows == 32;
    if (plane && tile.planes == 1)
        return survey(field, (shape){2, 3, 1, 32, {1, 1}}, scratch, first, end, with_radius);
    if (plane && tile.planes == 2)
        return survey(field, (shape){2, 3, 2, 32, {1, 1}}, scratch, first, end, with_radius);
    return survey(field, tile, scratch, first, end, with_radius);
}

HOT quad counter_quad(uint64_t lattice, uint32_t step, uint64_t group) {
    const candy_counter counter = candy_draw_counter(lattice, step, group);
    return (quad){counter.word[0], counter.word[1], counter.word[2], counter.word[3]};
}

/* The counter of a later group. */
HOT quad counter_advance(quad counter, uint64_t groups) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    return (quad)((halves)counter + (halves){groups, 0});
}

/* Adds a group to a list of `count` if it is `wanted`, without a branch, and returns the new
 * count. A full list is recoloured and emptied. */
HOT uint32_t list_add(const cpu_dice *dice, cpu_list *list, uint32_t count, bool wanted,
                      quad counter, quad unstable, uint32_t *words) {
    quad_store(&list->counters[count], counter);
    quad_store(list->unstable[count], unstable);
    list->words[count] = words;
    count += wanted;
    if (__builtin_expect(count < CPU_LIST_SIZE, 1)) return count;
    candy_cpu_recolour_list(dice, list, count);
    return 0;
}

void candy_cpu_recolour_tiles(const cpu_field *field, size_t first, size_t end, uint64_t lattice,
                              uint32_t step) {
    const cpu_dice *dice = &field->tools->dice;
    const uint32_t words = field->layout->tile_words;
    /* A tile that is one batch, with a coin to toss, is cheaper whole than through a list. */
    if (dice->coin && words == 4 * LANES) {
        candy_cpu_recolour_whole_tiles(field, first, end, lattice, step);
        return;
    }
    const uint64_t *offsets = field->group_offsets;
    cpu_list list;
    list.plane_stride = words;
    uint32_t count = 0;
    for (size_t entry = first; entry < end; entry++) {
        if (!field->faces[entry]) continue;
        const uint32_t *map = field->maps + entry * words;
        uint32_t *colours = field_words(field, field->active[entry]);
        const quad base = counter_quad(lattice, step, field->tiles[field->active[entry]].group);
        for (uint32_t word = 0; word < words; word += CANDY_GROUP_WORDS)
            count = list_add(dice, &list, count, pair_load(map + word) | pair_load(map + word + 2),
                             counter_advance(base, offsets[word / CANDY_GROUP_WORDS]),
                             quad_load(map + word), colours + word);
    }
    candy_cpu_recolour_list(dice, &list, count);
}
