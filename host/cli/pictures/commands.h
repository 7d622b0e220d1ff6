#ifndef CANDY_CLI_PICTURES_COMMANDS_H
#define CANDY_CLI_PICTURES_COMMANDS_H

#include "cli/command.h"

extern const cli_command cli_show, cli_plot;

#endif
