#ifndef CANDY_CLI_EXACT_EXACT_H
#define CANDY_CLI_EXACT_EXACT_H

#include "cli/command.h"

extern const cli_command cli_exact;

#endif
