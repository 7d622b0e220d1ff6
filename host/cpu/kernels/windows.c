/* A step of a flock of small spreads on the line. Each is one group, the middle of which is the
 * window. */
#include "model/window.h"

#include "base/error.h"
#include "cpu/flock.h"
#include "cpu/kernels/list.h"

/* Recolours a lattice that is about to outgrow its window, and hands it over. */
static candy_status release(cpu_flock *flock, uint32_t slot, quad counter, quad unstable,
                            candy_error *error) {
    cpu_list list;
    list.plane_stride = flock->plane_stride;
    list_add(&flock->tools->dice, &list, 0, true, counter, unstable, flock->words + 4 * slot);
    candy_cpu_recolour_list(&flock->tools->dice, &list, 1);
    return candy_flock_release(flock, slot, flock->time + 1, error);
}

HOT candy_status step(cpu_flock *flock, uint32_t kappa, uint32_t planes, candy_error *error) {
    const candy_horizon horizon = candy_horizon_of(&flock->job->plan->study);
    const uint32_t start_size = (uint32_t)flock->job->plan->layout.start_size[0];
    const uint64_t group = flock->tools->start->groups[0];
    const uint32_t time = flock->time, total = flock->count;
    const size_t stride = flock->plane_stride;
    uint32_t *const words = flock->words;
    cpu_member *const members = flock->members;
    candy_cell *const cells = flock->cells;
    cpu_list list;
    list.plane_stride = stride;
    uint32_t kept = 0, listed = 0;
    for (uint32_t slot = 0; slot < total; slot++) {
        uint64_t colours[CANDY_MAX_PLANES];
        for (uint32_t plane = 0; plane < planes; plane++)
            colours[plane] = pair_load(words + plane * stride + 4 * slot + 1);
        const uint64_t map = candy_window_unstable(colours, planes, kappa);
        const uint64_t unstable = candy_bits_count64(map);
        const cpu_member member = members[slot];
        if (cells && map)
            candy_cell_add_alive(&cells[member.lattice % CANDY_BLOCKS], unstable,
                                 candy_window_radius(map, start_size));
        if (!candy_horizon_goes_on(horizon, time, unstable)) {
            const candy_record record = {.lattice = member.lattice,
                                         .fate = candy_horizon_fate(horizon, time, unstable),
                                         .time = time,
                                         .size = member.size};
            CANDY_TRY(candy_job_finish(flock->job, &record, error));
            continue;
        }
        members[kept] = (cpu_member){member.lattice, member.size + unstable};
        for (uint32_t plane = 0; plane < planes; plane++)
            quad_store(words + plane * stride + 4 * kept,
                       quad_load(words + plane * stride + 4 * slot));
        const quad counter = counter_quad(member.lattice, time + 1, group);
        const quad mask = {0, (uint32_t)map, (uint32_t)(map >> 32), 0};
        if (candy_window_outgrown(map, kappa))
            CANDY_TRY(release(flock, kept, counter, mask, error));
        else
            listed = list_add(&flock->tools->dice, &list, listed, true, counter, mask,
                              words + 4 * kept++);
    }
    candy_cpu_recolour_list(&flock->tools->dice, &list, listed);
    flock->count = kept;
    return CANDY_OK;
}

candy_status candy_cpu_step_windows(cpu_flock *flock, candy_error *error) {
    const candy_layout *layout = &flock->job->plan->layout;
    if (layout->kappa == 3 && layout->planes == 1) return step(flock, 3, 1, error);
    return step(flock, layout->kappa, layout->planes, error);
}
