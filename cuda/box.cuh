/* A group's surroundings in a box, which may be in global or in shared memory. */
#ifndef CANDY_CUDA_BOX_CUH
#define CANDY_CUDA_BOX_CUH

#include "group.cuh"

/* A box on a card has fewer than 2^31 groups, and fewer than 2^31 rows. */
struct BoxShape {
    explicit BoxShape(const candy_layout &layout)
        : across(layout.places[CANDY_AT_WORD]), bands(divide_up(layout.places[CANDY_AT_ROW], 4)),
          deep(layout.places[CANDY_AT_Z]), groups(uint32_t(layout.group_count)),
          rows(uint32_t(layout.places[CANDY_AT_ROW])),
          periodic(layout.geometry == CANDY_BOX_PERIODIC),
          seamless(periodic && layout.used == 32 && rows % 4 == 0) {}
    Divisor across, bands, deep;
    uint32_t groups, rows;
    bool periodic;
    bool seamless; /* whole groups meet across every edge */
};

/* SEAMLESS says at compile time that the shape is. */
template <bool SEAMLESS> class BoxSource {
  public:
    DEVICE BoxSource(const candy_layout &layout, const BoxShape &shape, const Quad *planes,
                     uint32_t group)
        : layout_(layout), shape_(shape), planes_(planes), group_(group) {
        at_[CANDY_AT_WORD] = shape.across.split(group);
        at_[CANDY_AT_ROW] = shape.bands.split(group);
        at_[CANDY_AT_Z] = shape.deep.split(group);
        at_[CANDY_AT_W] = group;
    }

    /* The bits that are sites of the box. */
    DEVICE Quad sites() const {
        if (SEAMLESS) return quad_of(UINT32_MAX);
        return make_quad([&](int i) {
            const uint32_t row = 4 * at_[CANDY_AT_ROW] + uint32_t(i);
            const bool last =
                layout_.dim == 1 ? row + 1 == shape_.rows : at_[0] + 1 == shape_.across.value();
            return row >= shape_.rows ? 0 : last ? candy_bits_low(layout_.used) : UINT32_MAX;
        });
    }

    DEVICE Sides sides(uint32_t plane) const {
        const uint32_t word = at_[CANDY_AT_WORD], across = shape_.across.value();
        const auto at = [&](uint32_t other) { return load(plane, group_ - word + other); };
        Sides sides = {at(around(word, -1, across)), at(word), at(around(word, 1, across))};
        if (SEAMLESS || (word > 0 && word + 2 < across)) return sides;
        Quad before, after, last = at(across - 1);
        candy_edge_ends(at(0), at(across > 1 ? across - 2 : 0), layout_.used, shape_.periodic,
                        &before, &last, &after);
        if (word == 0) sides.left = before;
        if (word + 2 == across) sides.right = last;
        if (word + 1 == across) sides.centre = last, sides.right = after;
        return sides;
    }

    DEVICE Quad band(uint32_t plane, int32_t n) const {
        const uint32_t own = at_[CANDY_AT_ROW], other = own + uint32_t(n),
                       across = shape_.across.value();
        if (SEAMLESS)
            return load(plane, group_ + (around(own, n, shape_.bands.value()) - own) * across);
        if (other < (shape_.rows - (layout_.dim == 1)) / 4)
            return load(plane, group_ + uint32_t(n) * across);
        return make_quad([&](int i) { return ghost_row(plane, int32_t(4 * other) + i); });
    }

    DEVICE Quad far(uint32_t plane, uint32_t axis, int32_t distance) const {
        const uint32_t own = at_[axis], size = uint32_t(layout_.places[axis]);
        if (!SEAMLESS && !shape_.periodic && own + uint32_t(distance) >= size)
            return ~load(plane, group_);
        return load(plane,
                    group_ + (around(own, distance, size) - own) * uint32_t(layout_.stride[axis]));
    }

  private:
    /* The position `offset` away on a circle, for an offset of at most one turn. */
    static DEVICE uint32_t around(uint32_t at, int32_t offset, uint32_t size) {
        const uint32_t moved = at + uint32_t(offset);
        if (offset == 0 || moved < size) return moved;
        return offset < 0 ? moved + size : moved - size;
    }

    DEVICE Quad load(uint32_t plane, uint32_t group) const {
        return planes_[size_t(plane) * shape_.groups + group];
    }

    DEVICE uint32_t row_word(uint32_t plane, uint32_t row) const {
        const uint32_t group = group_ + (row / 4 - at_[CANDY_AT_ROW]) * shape_.across.value();
        return planes_[size_t(plane) * shape_.groups + group].word[row % 4];
    }

    /* A row near or past an end. One that no chain of the box can reach is anything. */
    DEVICE uint32_t ghost_row(uint32_t plane, int32_t row) const {
        const uint32_t last = shape_.rows - 1;
        if (uint32_t(row) < last + (layout_.dim > 1)) return row_word(plane, uint32_t(row));
        if (layout_.dim == 1) {
            Quad before, after, filled = quad_of(row_word(plane, last));
            candy_edge_ends(quad_of(row_word(plane, 0)),
                            quad_of(row_word(plane, last ? last - 1 : 0)), layout_.used,
                            shape_.periodic, &before, &filled, &after);
            return (row < 0 ? before : uint32_t(row) == last ? filled : after).word[0];
        }
        if (!shape_.periodic) return ~row_word(plane, row < 0 ? 0 : last);
        const uint32_t wrapped =
            row < 0 ? uint32_t(row) + shape_.rows : uint32_t(row) - shape_.rows;
        return row_word(plane, wrapped < last ? wrapped : last);
    }

    const candy_layout &layout_;
    const BoxShape &shape_;
    const Quad *planes_;
    uint32_t group_, at_[CANDY_MAX_DIM]; /* with bands for rows */
};

/* Steps one group of a lattice from `now` into `next`, and counts its unstable sites. */
template <typename M, bool SEAMLESS>
DEVICE uint32_t step_group(const gpu_wave &wave, const BoxShape &shape, const Quad *now, Quad *next,
                           Quad *touched, uint64_t lattice, uint32_t time, uint32_t group) {
    const BoxSource<SEAMLESS> source(wave.layout, shape, now, group);
    const Quad unstable = unstable_sites<M, false>(wave.layout, source) & source.sites();
    if (touched && any(unstable)) touched[group] |= unstable;
    if (time < wave.cutoff.steps)
        recolour<M>(wave, candy_draw_counter(lattice, time + 1, group), unstable, now + group,
                    next + group, shape.groups);
    return count(unstable);
}

/* Calls `start` with the model, and with whether to count on a seamless shape. Only the coin is
 * cheap enough to draw for that to matter. */
template <typename Start>
candy_status with_box_model(const gpu_wave &wave, const BoxShape &shape, Start start) {
    if (wave.layout.kappa == 3 && wave.coin && shape.seamless)
        return start(Model<3, true>(), std::true_type());
    return with_model(wave, [&](auto model) { return start(model, std::false_type()); });
}

#endif
