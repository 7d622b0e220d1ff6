/* How likely is a 3 x 3 block on the chessboard to be still reacting at each step?
 *     cc survival.c $(pkg-config --cflags --libs candy) -o survival */
#include <stdio.h>

#include <candy/report.h>
#include <candy/run.h>

/* Gives up after a minute. */
static candy_decision watch(void *user, const candy_progress *progress) {
    (void)user;
    return progress->seconds < 60 ? CANDY_CONTINUE : CANDY_STOP;
}

static candy_status print_series(const candy_result *result, candy_error *error) {
    for (uint32_t i = 0; i < candy_result_study(result)->time_count; i++) {
        candy_row row = {.struct_size = sizeof row};
        const candy_status status = candy_result_row(result, i, &row, error);
        if (status != CANDY_OK) return status;
        printf("%2u %.4f %.4f %.4f\n", row.t, row.survival.value, row.survival.low,
               row.survival.high);
    }
    return CANDY_OK;
}

int main(void) {
    candy_study study = CANDY_STUDY_INIT;
    study.lattices = 10000;
    study.steps = 16;
    candy_run_options options = CANDY_RUN_OPTIONS_INIT;
    options.progress = watch;

    candy_error error;
    candy_result *result = NULL;
    candy_status status = candy_result_create(&study, &result, &error);
    if (status == CANDY_OK) status = candy_result_run(result, 0, study.lattices, &options, &error);
    if (status == CANDY_OK) status = print_series(result, &error);
    candy_result_destroy(result);
    if (status != CANDY_OK) fprintf(stderr, "%s: %s\n", candy_status_name(status), error.message);
    return status != CANDY_OK;
}
