/* The command line as a front end: what is printed, and when. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "app/commands/commands.h"
#include "cli/terminal.h"

typedef struct console {
    const command_options *options;
    double started;
    progress_bar bar;
} console;

/* It borrows the console. */
front_end front_end_of(console *c);

#endif
