/* The command line. One table in options.c drives both the parsing and the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "io/fmri/fmri.h"

/* Flags, so that an option can name the commands that take it. */
enum { RUN = 1, HOMOLOGY = 2, COMPARE = 4, SIMULATE = 8, REPORT = 16, FMRI = 32 };

typedef struct options {
    char **operands;
    size_t operand_count;
    bool help, quiet;
    input_request input;
    run_request run; /* whose output, settings and force serve every command */
    atlas_files atlas;
    size_t seed;
    /* Of `simulate`; 0 or NaN where the model's default stands. */
    size_t points, frames;
    double from, to, lesion;
    topotip_sampler sampler;
} options;

/* `arguments` begin with the command's name. */
bool parse_options(int command, int count, char **arguments, options *parsed, topotip_error *error);
void print_options(int command, FILE *file);

/* The place of `word` among `choices`, which end in NULL, in any letter case. If it is not there,
 * fails with a message that lists them. */
bool parse_choice(const char *subject, const char *word, const char *const *choices, int *place,
                  topotip_error *error);

#endif
