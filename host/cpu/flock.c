#include "cpu/flock.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum {
    LONGEST_LINE = 8192, /* sites; a longer box fills the vectors by itself */
    FLOCK_WORDS = 3072,  /* a plane, so that a flock stays in the first-level cache */
    MARGIN = 2 * CPU_MAX_BATCH
};

static bool is_box(const cpu_flock *flock) {
    return flock->tools->plan->layout.geometry != CANDY_SPREAD;
}

bool candy_flock_suits(const candy_plan *plan) {
    const candy_layout *layout = &plan->layout;
    return candy_plan_fits_window(plan) || (layout->dim == 1 && layout->size[0] <= LONGEST_LINE &&
                                            layout->layers == layout->planes);
}

candy_status candy_flock_init(cpu_flock *flock, candy_error *error) {
    const candy_layout *layout = &flock->tools->plan->layout;
    flock->groups = is_box(flock) ? (uint32_t)layout->group_count : 1;
    flock->pitch = CANDY_GROUP_WORDS * (flock->groups + is_box(flock));
    flock->capacity = FLOCK_WORDS / flock->pitch;
    flock->plane_stride = FLOCK_WORDS + MARGIN;
    flock->memory = calloc((layout->planes + 2) * flock->plane_stride + MARGIN, sizeof(uint32_t));
    flock->members = calloc(flock->capacity, sizeof *flock->members);
    if (!flock->memory || !flock->members) return CANDY_OUT_OF_MEMORY(error);
    flock->words = flock->memory + MARGIN;
    flock->maps = flock->words + layout->planes * flock->plane_stride;
    flock->sites = flock->maps + flock->plane_stride;
    for (uint32_t row = 0; is_box(flock) && row < flock->pitch; row++)
        flock->sites[row] = candy_layout_sites(layout, (candy_place){{0, row}});
    return CANDY_OK;
}

void candy_flock_destroy(cpu_flock *flock) {
    free(flock->memory);
    free(flock->members);
}

candy_status candy_flock_release(cpu_flock *flock, uint32_t slot, uint32_t time,
                                 candy_error *error) {
    const uint32_t planes = flock->tools->plan->layout.planes;
    candy_snapshot snapshot;
    CANDY_TRY(candy_snapshot_create(&snapshot, planes, flock->groups, !is_box(flock), error));
    snapshot.lattice = flock->members[slot].lattice;
    snapshot.size = flock->members[slot].size;
    snapshot.time = time;
    if (snapshot.groups) snapshot.groups[0] = flock->tools->start->groups[0];
    for (uint32_t plane = 0; plane < planes; plane++)
        memcpy(candy_snapshot_words(&snapshot, plane, 0),
               flock->words + plane * flock->plane_stride + (size_t)slot * flock->pitch,
               (size_t)flock->groups * CANDY_GROUP_WORDS * sizeof(uint32_t));
    return flock->handover(flock->context, &snapshot, error);
}

/* A random start is drawn by the first step. */
static void gather(cpu_flock *flock, uint64_t first, uint32_t count) {
    const candy_snapshot *start = flock->tools->start;
    flock->count = count;
    for (uint32_t slot = 0; slot < count; slot++)
        flock->members[slot] = (cpu_member){first + slot, 0};
    for (uint32_t plane = 0; plane < start->layers; plane++) {
        uint32_t *words = flock->words + plane * flock->plane_stride;
        memcpy(words, candy_snapshot_words(start, plane, 0),
               (size_t)flock->groups * CANDY_GROUP_WORDS * sizeof *words);
        for (size_t have = 1; have < count; have *= 2)
            memcpy(words + have * flock->pitch, words,
                   (2 * have < count ? have : count - have) * flock->pitch * sizeof *words);
    }
}

candy_status candy_flock_run(cpu_flock *flock, uint64_t first, uint32_t count, double done,
                             candy_error *error) {
    candy_job *job = flock->job;
    const candy_study *study = &job->plan->study;
    const cpu_kernels *kernels = flock->tools->kernels;
    gather(flock, first, count);
    uint32_t row = 0;
    for (flock->time = 0; flock->count > 0; flock->time++) {
        flock->cells = NULL;
        if (study->times[row] == flock->time)
            flock->cells = candy_tally_cell(&job->tally, row++, 0);
        CANDY_TRY((is_box(flock) ? kernels->step_lines : kernels->step_windows)(flock, error));

        if (flock->time % 64 != 63) continue;
        const double left = flock->count * (1 - (double)flock->time / study->steps);
        if (job->poll(job, done + count - left) == CANDY_CONTINUE) continue;
        while (flock->count > 0)
            CANDY_TRY(candy_flock_release(flock, --flock->count, flock->time + 1, error));
    }
    return CANDY_OK;
}
