/* A solution, and the order in which its splits can be played. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "clones/cells.h"
#include "clones/splits.h"
#include "clones/weights.h"

candy_status candy_clones_solve(const candy_clones_cells *start, const candy_clones_cells *prison,
                                candy_clones_solution **solution, candy_error *error) {
    *solution = NULL;
    candy_clones_solution *found = calloc(1, sizeof *found);
    if (!found) return CANDY_OUT_OF_MEMORY(error);
    candy_status status =
        candy_clones_make_sets(start, prison, &found->start, &found->prison, error);
    if (status == CANDY_OK) status = candy_clones_find_splits(found, error);
    if (status == CANDY_OK) status = candy_clones_weigh(found, error);
    if (status == CANDY_OK)
        *solution = found;
    else
        candy_clones_solution_destroy(found);
    return status;
}

void candy_clones_solution_destroy(candy_clones_solution *solution) {
    if (!solution) return;
    candy_clones_cells_destroy(&solution->start);
    candy_clones_cells_destroy(&solution->prison);
    candy_clones_weights_destroy(&solution->weights);
    free(solution->runs);
    free(solution);
}

uint32_t candy_clones_solution_splits(const candy_clones_solution *solution,
                                      candy_clones_cell cell) {
    const candy_clones_run *run = candy_clones_run_at(solution, cell);
    return run ? run->splits : 0;
}

typedef struct ledger {
    const candy_clones_solution *solution;
    size_t *offsets;          /* where each run's cells begin in `booked` */
    uint8_t *booked;          /* splits made or waiting, for each cell of each run */
    candy_clones_cells owing; /* occupied cells that owe a split, the highest last */
    size_t capacity;
} ledger;

/* A clone has come to this cell. */
static candy_status arrive(ledger *book, candy_clones_cell cell, candy_error *error) {
    const candy_clones_run *run = candy_clones_run_at(book->solution, cell);
    if (!run) return CANDY_OK;
    const size_t index = book->offsets[run - book->solution->runs] + cell.x - run->first_x;
    if (book->booked[index] == run->splits) return CANDY_OK;
    book->booked[index]++;
    CANDY_TRY(candy_clones_reserve(&book->owing, &book->capacity, 1, error));
    book->owing.cells[book->owing.count++] = cell;
    return CANDY_OK;
}

/* The highest occupied cell that owes a split can always make it. */
static candy_status play(ledger *book, candy_clones_move_visitor *visit, void *context,
                         candy_error *error) {
    for (size_t i = 0; i < book->solution->start.count; i++)
        CANDY_TRY(arrive(book, book->solution->start.cells[i], error));
    while (book->owing.count > 0) {
        const candy_clones_cell move = book->owing.cells[--book->owing.count];
        if (!visit(move, context)) break;
        CANDY_TRY(arrive(book, candy_clones_below(move), error));
        CANDY_TRY(arrive(book, candy_clones_right(move), error));
    }
    return CANDY_OK;
}

candy_status candy_clones_solution_moves(const candy_clones_solution *solution,
                                         candy_clones_move_visitor *visit, void *context,
                                         candy_error *error) {
    if (solution->outcome != CANDY_CLONES_ESCAPES)
        return CANDY_FAIL(error, CANDY_BAD_INPUT, "the prison is inescapable, so it has no moves");
    if (solution->moves > CANDY_CLONES_MAX_LISTED_MOVES)
        return CANDY_FAIL(error, CANDY_BAD_INPUT,
                          "the escape takes %" PRIu64 " moves, but at most %d can be listed",
                          solution->moves, CANDY_CLONES_MAX_LISTED_MOVES);
    ledger book = {.solution = solution,
                   .offsets = calloc(solution->run_count + 1, sizeof *book.offsets),
                   .booked = calloc(solution->moves + 1, 1)};
    for (size_t i = 0; book.offsets && i < solution->run_count; i++)
        book.offsets[i + 1] =
            book.offsets[i] + solution->runs[i].last_x - solution->runs[i].first_x + 1;
    candy_status status;
    if (book.offsets && book.booked)
        status = play(&book, visit, context, error);
    else
        status = CANDY_OUT_OF_MEMORY(error);
    free(book.offsets);
    free(book.booked);
    candy_clones_cells_destroy(&book.owing);
    return status;
}
