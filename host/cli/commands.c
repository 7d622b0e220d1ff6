/* The list of commands, in the order that --help shows them. */
#include "cli/command.h"

const cli_command *const cli_commands[] = {
    /* simulating */

    /* batches */

    /* estimates */

    /* pictures */

    /* the proof */

    /* clones */

    /* the Angel */

    NULL,
};
