#include "app/options/check.h"

#include "topotip/bands.h"

typedef struct conflict {
    bool holds;
    const char *reason;
} conflict;

static bool check_conflicts(const conflict *conflicts, size_t count, topotip_error *error) {
    for (size_t i = 0; i < count; i++)
        if (conflicts[i].holds)
            return BAD_SETTING(error, "%s", conflicts[i].reason);
    return true;
}

static bool check_series_options(const command_options *o, topotip_error *error) {
    if (o->bootstrap == 1)
        return BAD_SETTING(error, OPT("bootstrap") " is 1, but must be between 2 and %d",
                           TOPOTIP_MOST_REPLICATES);
    const conflict conflicts[] = {
        {o->landmarks > 0 && (o->steps > 0 || o->keyframes > 0),
         OPT("landmarks") " have unequal masses, so frames cannot be reconstructed between them; "
                          "use " OPT("max_points=")},
        {o->landmarks > 0 && o->bootstrap > 0,
         OPT("bootstrap") " draws from a random sample, which " OPT(
             "landmarks") " are not; use " OPT("max_points=")},
        {o->settings.fixed_axes && o->embed == SEPARATE_UMAP,
         OPT("embed='separate'") " gives each frame axes of its own, so they cannot be " OPT(
             "fixed_axes") "; use " OPT("embed='umap'")},
    };
    return check_conflicts(conflicts, sizeof conflicts / sizeof *conflicts, error);
}

static bool check_input_options(const command_options *o, topotip_error *error) {
    const bool signals = reads_signals(o), boxed = has_box_sides(o);
    const conflict conflicts[] = {
        {o->distances && boxed,
         OPT("box") " wraps coordinates, and " OPT("distances=True") " gives none"},
        {o->distances && o->standardize,
         OPT("standardize=True") " rescales coordinates, and " OPT("distances=True") " gives none"},
        {o->distances && signals,
         OPT("delay") " and " OPT("window") " read signals, and not " OPT("distances")},
        {o->distances && o->drop_missing,
         OPT("drop_missing=True") " would leave a matrix of " OPT(
             "distances") " without some of its rows; remove those items' rows and columns"},
        {boxed && o->standardize,
         OPT("standardize=True") " needs means, and points in a " OPT("box") " have none"},
        {signals && o->columns.id && o->command != RUN,
         OPT("id") " tracks points, and those of " OPT("delay") " are samples; leave it out"},
        {signals && o->columns.id,
         OPT("id") " tracks points, and those of " OPT("delay") " and " OPT(
             "window") " are samples; to tell signals apart, use " OPT("group=")},
        {signals && o->columns.weights,
         OPT("weights") " are per row, and a point of " OPT("delay") " or " OPT(
             "window") " is made from a run of rows"},
        {o->embed != NOT_EMBEDDED && (o->distances || boxed),
         OPT("embed") " needs coordinates in open space, without " OPT("distances") " or " OPT(
             "box")},
        {o->landmarks > 0 && o->max_points > 0,
         OPT("landmarks") " and " OPT("max_points") " both thin large frames; give one of them"},
        {o->in_order && !signals,
         OPT("in_order=True") " is for a signal; add " OPT("delay=") ", or leave it out"},
        {o->window == 1,
         OPT("window") " is 1, but a frame needs at least 2 points to have a shape"},
    };
    return check_conflicts(conflicts, sizeof conflicts / sizeof *conflicts, error);
}

bool check_options(const command_options *options, topotip_error *error) {
    return check_series_options(options, error) && check_input_options(options, error) &&
           topotip_check_settings(&options->settings, error) == TOPOTIP_OK;
}
