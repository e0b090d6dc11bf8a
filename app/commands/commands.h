/* What the command line and Python can ask for. They differ only in their front_end. */
#ifndef APP_COMMANDS_COMMANDS_H
#define APP_COMMANDS_COMMANDS_H

#include "app/options/options.h"

/* Any of the functions may be NULL. */
typedef struct front_end {
    FILE *answer;  /* where no file is named for it */
    FILE *notices; /* what even a quiet run must say */
    topotip_progress progress;
    void (*saw_study)(void *context, const study *s);
    void (*saw_input)(void *context, const input_series *input);
    /* After a run, whether or not it succeeded. */
    void (*saw_results)(void *context, const run_results *run, topotip_status status);
    void (*will_write)(void); /* files that a stop would leave unfinished */
    void (*say)(void *context, const char *line);
    void *context;
} front_end;

typedef topotip_status command_body(const options *o, const front_end *front, topotip_error *error);
command_body run_command, fmri_command, report_command, homology_command, compare_command,
    simulate_command, part_command, check_command, copy_command;

typedef struct command {
    const char *name, *operands, *purpose, *details;
    int flags;
    size_t least_operands, most_operands;
    command_body *body;
} command;

/* The last has no name. */
extern const command COMMANDS[];

/* Whether the command line has the command, or the option for it. Its commands come first. */
static inline bool is_shown(const command *c) {
    return c->name && !(c->flags & PYTHON_ONLY);
}

static inline bool offers(const command *c, const option_entry *entry) {
    return (entry->commands & c->flags) && !(entry->commands & PYTHON_ONLY);
}

/* Takes finished options, and fits them to the machine. Bad usage is TOPOTIP_BAD_SETTING. */
topotip_status execute(const command *c, options *o, const front_end *front, topotip_error *error);

/* For the commands themselves. */
topotip_status status_of_reading(bool ok);
void announce_input(const input_series *input, const front_end *front);
void announce_writing(const front_end *front);
void say(const front_end *front, const char *format, ...) __attribute__((format(printf, 2, 3)));
topotip_status run_series(const run_request *request, const input_series *input,
                          const front_end *front, topotip_error *error);

/* To the file that the options name, or else to the front end. */
topotip_status give_answer(const char *path, const front_end *front, file_writer write,
                           const void *content, topotip_error *error);

#endif
