/* What the command line and Python can ask for. */
#ifndef APP_COMMANDS_COMMANDS_H
#define APP_COMMANDS_COMMANDS_H

#include "app/commands/front_end.h"
#include "app/read/source.h"

typedef struct command_call {
    command_options options;
    const input_source *operands;
    size_t operand_count;
    front_end front;

    /* What only Python gives. */
    atlas_in_memory atlas;
    topotip_bytes solved;     /* entries of a journal, from work that was done elsewhere */
    bool output_is_temporary; /* so that no failure speaks of resuming there */
    bool keeps_couplings;     /* of `compare`, though they are not to be written */
} command_call;

typedef bool command_body(const command_call *call, topotip_error *error);
command_body run_command, watch_command, fmri_command, report_command, homology_command,
    compare_command, simulate_command;

typedef struct command {
    const char *name, *operands, *purpose, *details;
    int flag; /* such as RUN */
    size_t least_operands, most_operands;
    command_body *body;
} command;

/* The last has no name. */
extern const command COMMANDS[];
/* NULL if there is none. */
const command *find_command(const char *name);

/* Checks the options, fits them to the machine, and runs the body. */
bool execute(command_body *body, command_call *call, topotip_error *error);

#endif
