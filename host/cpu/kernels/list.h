/* Filling a list of groups to recolour. */
#ifndef CANDY_CPU_LIST_H
#define CANDY_CPU_LIST_H

#include "cpu/kernels/names.h"
#include "cpu/kernels/vector.h"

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

#endif
