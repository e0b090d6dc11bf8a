/* The options. One table drives the command line, its help, the manual page and Python. */
#ifndef APP_OPTIONS_OPTIONS_H
#define APP_OPTIONS_OPTIONS_H

#include "app/fmri/fmri.h"

/* Flags, so that an option can name the commands that take it. */
enum {
    RUN = 1,
    HOMOLOGY = 2,
    COMPARE = 4,
    SIMULATE = 8,
    REPORT = 16,
    FMRI = 32,
    PART = 64,
    CHECK = 128,
    COPY = 256,
    PYTHON_ONLY = 512
};

typedef struct options {
    char **operands;
    size_t operand_count;
    bool help, quiet;
    input_request input;
    run_request run; /* whose output, settings and force serve every command */
    atlas_files atlas;
    size_t seed, part[2];
    /* Of `simulate`; 0 or NaN where the model's default stands. */
    size_t points, frames;
    double from, to, lesion;
    topotip_sampler sampler;
} options;

typedef enum value_type {
    FLAG,
    TEXT,
    REAL,
    COUNT,
    POSITIVE,
    POSITIVE_OR_ALL,
    CHOICE,
    DIMENSIONS,
    PAIR
} value_type;

typedef struct option_entry {
    const char *name;
    char letter;
    int commands;
    value_type type;
    size_t offset;
    const char *placeholder, *help;
    const char *const *choices;
} option_entry;

enum { MOST_OPTIONS = 80 };

/* The last has no name. */
extern const option_entry OPTIONS[];

/* Start from the defaults, store each option, and then finish. `text` must outlive the options. */
options default_options(int command);
bool store_option(const option_entry *entry, const char *text, options *parsed,
                  topotip_error *error);
bool finish_options(options *parsed, topotip_error *error);

/* As " (default: 20)", where the entry's help does not say it. */
void print_default(const option_entry *entry, int command, FILE *file);

/* The place of `word` among `choices`, which end in NULL, in any letter case. If it is not there,
 * fails with a message that lists them. */
bool parse_choice(const char *subject, const char *word, const char *const *choices, int *place,
                  topotip_error *error);

#endif
