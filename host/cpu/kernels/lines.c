/* A step of a flock of short boxes. They lie end to end, with ghosts between them, and are
 * searched for chains as one long line. */
#include "base/error.h"
#include "cpu/flock.h"
#include "cpu/kernels/list.h"
#include "cpu/line.h"

static void randomise(cpu_flock *flock) {
    cpu_list list;
    list.plane_stride = flock->plane_stride;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < flock->count; slot++) {
        uint32_t *words = flock->words + (size_t)slot * flock->pitch;
        for (uint32_t group = 0; group < flock->groups; group++)
            count = list_add(&flock->tools->dice, &list, count, true,
                             counter_quad(flock->members[slot].lattice, CANDY_STEP_OF_START, group),
                             quad_load(flock->sites + 4 * group), words + 4 * group);
    }
    candy_cpu_recolour_list(&flock->tools->dice, &list, count);
}

static void mark(const cpu_flock *flock) {
    const candy_layout *layout = &flock->tools->plan->layout;
    const size_t rows = layout->places[CANDY_AT_ROW], pitch = flock->pitch;
    const size_t words = flock->count * pitch, stride = flock->plane_stride;
    const uint32_t used = layout->used;
    const bool periodic = layout->geometry == CANDY_BOX_PERIODIC;
    for (uint32_t plane = 0; plane < layout->planes; plane++) {
        uint32_t *line = flock->words + plane * stride;
        if (periodic && used == 32)
            for (size_t at = 0; at < words; at += pitch)
                cpu_line_fill_ghosts(line + at, rows, 32, true);
        else
            for (size_t at = 0; at < words; at += pitch)
                cpu_line_fill_ghosts(line + at, rows, used, periodic);
    }
    cpu_stencil stencil;
    stencil.dim = 1;
    stencil.kappa = layout->kappa;
    stencil.planes = layout->planes;
    stencil.sites = UINT32_MAX;
    stencil.own = stencil.centre = (cpu_column){flock->words, stride};
    stencil.left = (cpu_column){flock->words - 1, stride};
    stencil.right = (cpu_column){flock->words + 1, stride};
    candy_cpu_mark(&stencil, (uint32_t)words, flock->maps);
}

/* Moves the last lattice, with its map, into a slot that has ended. */
static void replace(cpu_flock *flock, uint32_t slot) {
    const uint32_t last = --flock->count;
    flock->members[slot] = flock->members[last];
    for (uint32_t plane = 0; plane <= flock->tools->dice.planes; plane++) {
        uint32_t *words = flock->words + plane * flock->plane_stride;
        for (uint32_t word = 0; word < 4 * flock->groups; word += 4)
            quad_store(words + (size_t)slot * flock->pitch + word,
                       quad_load(words + (size_t)last * flock->pitch + word));
    }
}

candy_status candy_cpu_step_lines(cpu_flock *flock, candy_error *error) {
    if (flock->time == 0 && !flock->tools->start->words) randomise(flock);
    mark(flock);

    const candy_horizon horizon = candy_horizon_of(&flock->job->plan->study);
    const cpu_dice *dice = &flock->tools->dice;
    const uint32_t time = flock->time, groups = flock->groups, *sites = flock->sites;
    const size_t pitch = flock->pitch;
    cpu_list list;
    list.plane_stride = flock->plane_stride;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < flock->count;) {
        cpu_member *member = &flock->members[slot];
        const uint32_t *map = flock->maps + slot * pitch;
        uint64_t unstable = 0;
        for (uint32_t word = 0; word < 4 * groups; word += 4)
            unstable += candy_bits_count64(pair_load(map + word) & pair_load(sites + word)) +
                        candy_bits_count64(pair_load(map + word + 2) & pair_load(sites + word + 2));
        if (flock->cells && unstable > 0)
            candy_cell_add_alive(&flock->cells[member->lattice % CANDY_BLOCKS], unstable, 0);
        if (!candy_horizon_goes_on(horizon, time, unstable)) {
            const candy_record record = {.lattice = member->lattice,
                                         .fate = candy_horizon_fate(horizon, time, unstable),
                                         .time = time,
                                         .size = member->size};
            CANDY_TRY(candy_job_finish(flock->job, &record, error));
            replace(flock, slot);
            continue;
        }
        member->size += unstable;
        const quad base = counter_quad(member->lattice, time + 1, 0);
        uint32_t *words = flock->words + slot * pitch;
        for (uint32_t word = 0; word < 4 * groups; word += 4)
            count = list_add(dice, &list, count, pair_load(map + word) | pair_load(map + word + 2),
                             counter_advance(base, word / 4),
                             quad_load(map + word) & quad_load(sites + word), words + word);
        slot++;
    }
    candy_cpu_recolour_list(dice, &list, count);
    return CANDY_OK;
}
