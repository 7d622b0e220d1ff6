#ifndef CANDY_CLI_DISPATCH_H
#define CANDY_CLI_DISPATCH_H

/* Finds and runs the command that argv names, prints any error, and returns the exit status. */
int cli_dispatch(int argc, char **argv);

#endif
