/* What a row of options.def says. */
#ifndef TABLES_OPTION_H
#define TABLES_OPTION_H

#include <stdbool.h>
#include <stddef.h>

/* The commands, as flags, so that an option can name those that take it. */
enum {
    RUN = 1,
    FMRI = 2,
    COMPARE = 4,
    HOMOLOGY = 8,
    SIMULATE = 16,
    REPORT = 32,
    WATCH = 64,

    SERIES_COMMANDS = RUN | FMRI,
    TRANSPORT_COMMANDS = SERIES_COMMANDS | WATCH | COMPARE,
    HOMOLOGY_COMMANDS = TRANSPORT_COMMANDS | HOMOLOGY,
    TABLE_COMMANDS = RUN | WATCH | COMPARE | HOMOLOGY,
    WORKING_COMMANDS = HOMOLOGY_COMMANDS | SIMULATE,
    ALL_COMMANDS = WORKING_COMMANDS | REPORT,
};

/* Each with the C type that holds it. A text is NULL where it was not given. */
typedef enum value_type {
    FLAG_VALUE,       /* bool */
    REAL_VALUE,       /* double */
    COUNT_VALUE,      /* size_t */
    CYCLES_VALUE,     /* size_t, or TOPOTIP_ALL_CYCLES for "all" */
    CHOICE_VALUE,     /* an enumeration, as its place among the choices */
    DIMENSIONS_VALUE, /* unsigned, with a bit for each */
    PAIR_VALUE,       /* size_t[2] */
    NAME_VALUE,       /* text */
    PATH_VALUE,       /* text */
    COLUMN_VALUE,     /* text: a name, or a number from 1 */
    COLUMNS_VALUE,    /* text: several of those, as a line of CSV */
    SIDES_VALUE,      /* text: numbers between commas, or "none" */
    TIME_VALUE,       /* text: a number or a date */
} value_type;

/* In the order of the help. run.json has the first under "column_options", and the next under
 * "settings". */
typedef enum option_section {
    INPUT_SECTION,
    PREPARATION_SECTION,
    METHOD_SECTION,
    SERIES_SECTION,
    SIMULATION_SECTION,
    GENERAL_SECTION,
    OPTION_SECTIONS /* how many there are */
} option_section;

typedef struct option_info {
    size_t offset;    /* of its member */
    const char *name; /* as in Python and run.json. The command line has dashes for underscores */
    value_type type;
    int commands;
    option_section section;
    const char *placeholder, *help;

    double least, most;         /* of a number that is given. A `most` of 0 sets no limit */
    const char *const *choices; /* ending in NULL */
    char letter;                /* of its short form */
    /* A row is in run.json, and a SETTING is in the key of solved work, unless it says not. */
    bool not_recorded, not_in_key;
} option_info;

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

#endif
