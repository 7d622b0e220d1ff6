/* A result for people. */
#ifndef CANDY_CLI_SIMULATE_TABLE_H
#define CANDY_CLI_SIMULATE_TABLE_H

#include "files/fields.h"

/* Prints the study, a row for each recorded time, the stopping time and any avalanches. */
candy_status cli_table_print(const json_t *document, candy_error *error);

#endif
