/* Many small lattices on the line, stepped together so that they fill the vectors: short boxes,
 * and spreads while they fit in a window. */
#ifndef CANDY_CPU_FLOCK_H
#define CANDY_CPU_FLOCK_H

#include "cpu/state.h"
#include "model/job.h"

typedef struct cpu_member {
    uint64_t lattice;
    uint64_t size; /* recolourings so far */
} cpu_member;

/* Goes on, alone, with a lattice that has left the flock, and destroys the snapshot. */
typedef candy_status cpu_handover(void *context, candy_snapshot *snapshot, candy_error *error);

typedef struct cpu_flock {
    const cpu_tools *tools;
    candy_job *job;
    cpu_handover *handover;
    void *context;

    uint32_t capacity;
    uint32_t groups; /* in one lattice */
    uint32_t pitch;  /* words from one lattice to the next, with ghosts for a box */
    size_t plane_stride;
    uint32_t *memory;
    uint32_t *words; /* [plane][lattice][pitch] */
    uint32_t *maps;  /* [lattice][pitch]; for boxes */
    uint32_t *sites; /* [pitch]: the bits that are sites; for boxes */
    cpu_member *members;

    uint32_t count;
    uint32_t time;
    candy_cell *cells; /* the tally's row for this time, or NULL */
} cpu_flock;

bool candy_flock_suits(const candy_plan *plan);

/* The first four fields are set already. Destroy it also after a failure. */
candy_status candy_flock_init(cpu_flock *flock, candy_error *error);
void candy_flock_destroy(cpu_flock *flock);

/* Runs up to `capacity` lattices until each has finished or been handed over. */
candy_status candy_flock_run(cpu_flock *flock, uint64_t first, uint32_t count, double done,
                             candy_error *error);

/* Hands over the lattice in a slot, whose colours are those of `time`. */
candy_status candy_flock_release(cpu_flock *flock, uint32_t slot, uint32_t time,
                                 candy_error *error);

#endif
