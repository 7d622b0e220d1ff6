#include "cli/analysis/precision.h"

#include <candy/analysis.h>

#include <inttypes.h>
#include <stdio.h>

#include "cli/simulate/progress.h"

const cli_option cli_precision_options[] = {
    {"precision", "X",
     "in place of --lattices: enough to give the last survival a 95% interval of +/- X", NULL},
    {0},
};

candy_status cli_precision_apply(const cli_args *args, const candy_run_options *options,
                                 candy_result **result, candy_error *error) {
    if (!cli_given(args, "precision")) return CANDY_OK;
    if (cli_given(args, "lattices"))
        return CANDY_FAIL(error, CANDY_BAD_INPUT,
                          "--precision chooses the number of lattices, so leave out --lattices");
    double half_width = 0;
    CANDY_TRY(cli_real(args, "precision", 1e-11, 0.25, &half_width, error));
    cli_progress line = {0};
    candy_run_options watched = *options;
    watched.progress = cli_progress_show;
    watched.user = &line;
    candy_study study = *candy_result_study(*result);
    uint64_t lattices = 0, pilot = 0;
    const candy_status status =
        candy_precision_lattices(&study, half_width, &watched, &lattices, &pilot, error);
    cli_progress_clear(&line);
    if (status != CANDY_OK) return status;
    fprintf(stderr, "candy: a pilot of %" PRIu64 " lattices, now discarded, asks for %" PRIu64 "\n",
            pilot, lattices);
    study.lattices = lattices;
    candy_result *sized;
    CANDY_TRY(candy_result_create(&study, &sized, error));
    candy_result_destroy(*result);
    *result = sized;
    return CANDY_OK;
}
