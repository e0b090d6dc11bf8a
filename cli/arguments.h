/* From the command line to a call. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "app/commands/commands.h"

typedef struct command_line {
    command_call call;      /* without its front end */
    input_source *operands; /* the call's. Free them, on failure too */
    bool wants_help;
} command_line;

/* `arguments` begin with the command's name. */
bool parse_arguments(const command *c, int count, char **arguments, command_line *line,
                     topotip_error *error);

#endif
