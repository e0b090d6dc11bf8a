/* The options of a command. tables/options.def has a row for each. */
#ifndef APP_OPTIONS_OPTIONS_H
#define APP_OPTIONS_OPTIONS_H

#include "app/base/failure.h"
#include "tables/option.h"
#include "topotip/models.h"
#include "topotip/settings.h"

typedef enum embedding { NOT_EMBEDDED, JOINT_UMAP, SEPARATE_UMAP } embedding;
typedef enum transform_kind { TRANSFORM_AUTO, TRANSFORM_WORLD, TRANSFORM_FLIRT } transform_kind;

/* Each is a name in any letter case, or a number from 1. */
typedef struct column_request {
    const char *time, *id, *weights;
    const char *coordinates, *groups; /* several, as a line of CSV */
} column_request;

/* `fmri` chooses its steps from the number of scans, unless they are given. */
#define STEPS_NOT_GIVEN SIZE_MAX

/* What was not given is NULL, 0 or NaN, unless it has a default. */
typedef struct command_options {
    int command; /* such as RUN */
    topotip_settings settings;

    column_request columns;
    const char *array;
    double min_score;

    bool drop_missing, distances, standardize, signal, in_order;
    const char *box;
    size_t delay[2]; /* how many samples, and how far apart */
    size_t window, every, max_points, landmarks;
    embedding embed;

    const char *reference;
    size_t steps, keyframes, bootstrap;
    bool all_pairs;

    const char *atlas, *names, *transform;
    transform_kind transform_kind;
    bool assume_aligned;

    size_t points, frames;
    double from, to, lesion;
    topotip_sampler sampler;

    const char *output;
    bool force, quiet;
} command_options;

/* The last has no name. */
extern const option_info OPTIONS[];
enum { MOST_OPTIONS = 80 };

command_options default_options(int command);
/* NULL if the command has none of that name, which has underscores. */
const option_info *find_option(int command, const char *name);

/* Whether a signal is cut into frames, and is not one frame. */
static inline bool cuts_windows(const command_options *options) {
    return options->window > 0 || options->signal;
}

static inline bool reads_signals(const command_options *options) {
    return options->delay[0] > 0 || cuts_windows(options);
}

/* How many points a window moves by. */
size_t window_stride(const command_options *options);
/* Whether sides were given, and not "none". */
bool has_box_sides(const command_options *options);

#endif
