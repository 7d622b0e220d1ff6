/* Recolouring the active tiles, making the tiles that this can disturb, and listing both as the
 * next step's work. */
#include "pool.cuh"
#include "slot.cuh"

namespace {

/* Finds a tile or, setting `made`, claims a place for it. */
DEVICE uint32_t claim_tile(const gpu_wave &wave, const gpu_pool &pool, uint64_t key, bool &made) {
    uint32_t place = first_place(pool, key);
    for (uint32_t probe = 0; probe < MOST_PROBES; probe++, place = next_place(pool, place)) {
        uint64_t there = pool.keys[place]; /* a key never changes once it is set */
        if (there == GPU_NO_KEY)
            there = atomicCAS(reinterpret_cast<unsigned long long *>(pool.keys + place), GPU_NO_KEY,
                              key);
        made = there == GPU_NO_KEY;
        if (made || there == key) return place;
    }
    wave.status->crowded = true;
    return NO_TILE;
}

/* The whole warp paints a new tile with the background. */
DEVICE void paint(const gpu_wave &wave, const gpu_pool &pool, uint64_t key, uint32_t tile) {
    const candy_layout &layout = wave.layout;
    const candy_place corner = gpu_pool_corner(&pool, &layout, key);
    if (candy_layout_at_rim(&layout, corner)) wave.status->at_rim = true;
    uint32_t *words = pool.words + size_t(tile) * layout.layers * layout.tile_words;
    for (uint32_t word = threadIdx.x % WARP; word < layout.tile_words; word += WARP) {
        const candy_place place = candy_layout_tile_place(&layout, corner, word);
        for (uint32_t plane = 0; plane < layout.planes; plane++)
            candy_background_rows(&pool.background, &layout, plane, place, 1,
                                  words + plane * layout.tile_words + word);
        if (layout.layers > layout.planes) words[layout.planes * layout.tile_words + word] = 0;
    }
}

/* Gathers a warp's additions to a list in shared memory, so that few touch the list's length. */
class Waker {
  public:
    static constexpr uint32_t ROOM = 3 * WARP;

    DEVICE Waker(const gpu_wave &wave, const gpu_pool &pool, gpu_entry *held, gpu_entry *list,
                 uint32_t *length, uint32_t time)
        : wave_(wave), pool_(pool), held_(held), list_(list), length_(length), time_(time) {}

    /* The whole warp calls this. Lanes that `want` to name a key, and its tile if they know it. */
    DEVICE void wake(bool want, uint64_t key, uint32_t tile) {
        bool made = false;
        if (want && tile == NO_TILE) tile = claim_tile(wave_, pool_, key, made);
        const bool first =
            want && tile != NO_TILE && atomicExch(pool_.woken + tile, time_) != time_;
        for (uint32_t makers = __ballot_sync(EVERY_LANE, made); makers;
             makers &= makers - 1, made_++) {
            const int maker = int(candy_bits_lowest(makers));
            paint(wave_, pool_, __shfl_sync(EVERY_LANE, key, maker),
                  __shfl_sync(EVERY_LANE, tile, maker));
        }
        const uint32_t adding = __ballot_sync(EVERY_LANE, first),
                       below = (1U << threadIdx.x % WARP) - 1;
        if (first) held_[count_ + candy_bits_count(adding & below)] = gpu_entry{key, tile, 0};
        count_ += candy_bits_count(adding);
        if (count_ + WARP > ROOM) flush();
    }

    DEVICE void flush() {
        if (count_ == 0 && made_ == 0) return;
        const uint32_t lane = threadIdx.x % WARP;
        if (lane == 0 && made_ > 0) atomicAdd(&wave_.status->tiles, made_);
        const uint32_t first =
            __shfl_sync(EVERY_LANE, lane == 0 ? atomicAdd(length_, count_) : 0, 0);
        __syncwarp();
        for (uint32_t i = lane; i < count_; i += WARP) list_[first + i] = held_[i];
        __syncwarp();
        count_ = made_ = 0;
    }

  private:
    const gpu_wave &wave_;
    const gpu_pool &pool_;
    gpu_entry *held_, *list_;
    uint32_t *length_;
    uint32_t time_, count_ = 0, made_ = 0;
};

/* Items are the start's groups in every slot. */
DEVICE bool start_item(const gpu_wave &wave, const gpu_pool &pool, gpu_groups start, uint64_t item,
                       candy_place &place, uint64_t &key) {
    const uint32_t slot = uint32_t(item / start.count);
    place = candy_layout_place(&wave.layout, start.numbers[item % start.count]);
    key = gpu_pool_key(&pool, &wave.layout, slot, place);
    return slot < wave.slot_count && wave.slots[slot].phase == GPU_RUNNING;
}

__global__ void make_start_tiles(const __grid_constant__ gpu_wave wave,
                                 const __grid_constant__ gpu_pool pool, gpu_groups start,
                                 uint32_t time) {
    __shared__ gpu_entry held[POOL_THREADS / WARP][Waker::ROOM];
    Waker waker(wave, pool, held[threadIdx.x / WARP], pool.active, &wave.status->lengths[0], time);
    each_item(start.count * wave.slot_count, 1, [&](uint64_t item, uint32_t, bool) {
        candy_place place;
        uint64_t key;
        const bool wanted = start_item(wave, pool, start, item, place, key);
        waker.wake(wanted, key, NO_TILE);
    });
    waker.flush();
}

__global__ void copy_start(const __grid_constant__ gpu_wave wave,
                           const __grid_constant__ gpu_pool pool, gpu_groups start) {
    const candy_layout &layout = wave.layout;
    each_item(start.count * wave.slot_count, 1, [&](uint64_t item, uint32_t, bool) {
        candy_place place;
        uint64_t key;
        const uint32_t tile =
            start_item(wave, pool, start, item, place, key) ? find_tile(pool, key) : NO_TILE;
        if (tile == NO_TILE) return;
        Quad *to = tile_quads<false>(pool, layout, tile) +
                   candy_layout_tile_word(&layout, place) / CANDY_GROUP_WORDS;
        for (uint32_t layer = 0; layer < layout.layers; layer++)
            to[layer * tile_groups<false>(layout)] = reinterpret_cast<const Quad *>(
                start.words)[layer * start.count + item % start.count];
    });
}

template <typename M, bool PLANE>
__global__ void __launch_bounds__(POOL_THREADS)
    grow(const __grid_constant__ gpu_wave wave, const __grid_constant__ gpu_pool pool,
         gpu_moment moment) {
    __shared__ gpu_entry held[POOL_THREADS / WARP][Waker::ROOM];
    const candy_layout &layout = wave.layout;
    const uint32_t lanes = team_lanes<PLANE>(layout), groups = tile_groups<PLANE>(layout);
    Waker waker(wave, pool, held[threadIdx.x / WARP], pool.waking,
                &wave.status->lengths[moment.index + 1], moment.time + 1);
    each_item(active_length(wave, moment), lanes, [&](uint64_t item, uint32_t member, bool real) {
        const gpu_entry entry = real ? pool.active[item] : gpu_entry{};
        const uint32_t slot = uint32_t(entry.key >> GPU_SLOT_SHIFT);
        const bool goes_on =
            entry.faces != 0 &&
            candy_cutoff_goes_on(wave.cutoff, moment.time, *count_of(wave, slot, moment.index));
        const candy_place corner = gpu_pool_corner(&pool, &layout, entry.key);
        for (uint32_t group = member; goes_on && group < groups; group += lanes) {
            const Quad unstable = quads(pool.maps)[item * groups + group];
            if (!any(unstable)) continue;
            const candy_place place =
                PLANE ? candy_place{{corner.at[0], corner.at[1] + CANDY_GROUP_WORDS * group}}
                      : candy_layout_tile_place(&layout, corner, CANDY_GROUP_WORDS * group);
            Quad *colours = tile_quads<PLANE>(pool, layout, entry.tile) + group;
            recolour<M>(wave,
                        candy_draw_counter(wave.slots[slot].lattice, moment.time + 1,
                                           candy_layout_group(&layout, place)),
                        unstable, colours, colours, groups);
        }
        /* A lane for each face, and the team's last for the tile itself. */
        const bool own = member == lanes - 1,
                   reached = member < CANDY_FACES && entry.faces >> member & 1;
        waker.wake(goes_on && (own || reached),
                   reached ? key_beside(pool, layout, entry.key, member) : entry.key,
                   own ? entry.tile : NO_TILE);
    });
    waker.flush();
}

} // namespace

candy_status candy_cuda_pool_start(const gpu_wave *wave, const gpu_pool *pool, gpu_groups start,
                                   uint32_t time, candy_error *error) {
    const uint64_t blocks = blocks_for(*wave, start.count * wave->slot_count, POOL_THREADS);
    CANDY_TRY(launch(make_start_tiles, blocks, POOL_THREADS, error, *wave, *pool, start, time));
    return launch(copy_start, blocks, POOL_THREADS, error, *wave, *pool, start);
}

candy_status candy_cuda_pool_recolour(const gpu_wave *wave, const gpu_pool *pool, gpu_moment moment,
                                      uint32_t busy, candy_error *error) {
    using Coin = Model<0, true>;
    using Any = Model<0, false>;
    const auto kernel = wave->layout.dim == 2 ? (wave->coin ? grow<Coin, true> : grow<Any, true>)
                                              : (wave->coin ? grow<Coin, false> : grow<Any, false>);
    return launch(kernel, pool_blocks(*wave, busy), POOL_THREADS, error, *wave, *pool, moment);
}
