#include "app/prepare/prepare.h"

#include <stdlib.h>

#include "app/options/parse.h"
#include "app/prepare/embedding.h"
#include "app/prepare/ids.h"
#include "app/prepare/plausibility.h"
#include "app/prepare/signals.h"

/* A diagonal matrix. One side stands for all. */
static bool make_box(input_series *series, topotip_error *error) {
    const size_t d = series->axes.width;
    series->box = calloc(d, d * sizeof *series->box);
    if (!series->box)
        return OUT_OF_MEMORY(error);
    const size_t count = parse_sides(series->options->box, series->box, d + 1, d);
    if (count != 1 && count != d)
        return BAD_INPUT(error,
                         OPT("box") " has %zu sides, but the points have the %zu coordinates %s",
                         count, d, list_names(series->axes.names, d).text);
    /* Each side is in the unit of its own column. */
    for (size_t k = 0; k < count && series->conversion.factors && d == series->chosen.width; k++)
        series->box[k * (d + 1)] *= series->conversion.factors[k];
    for (size_t k = count; k < d; k++)
        series->box[k * (d + 1)] = series->box[0];
    return true;
}

static bool check_has_rows(const input_series *series, topotip_error *error) {
    if (series->store.frame_count > 0)
        return true;
    if (series->absent > 0)
        return BAD_INPUT(
            error,
            "%s: its times show gaps, and every point would span one. Shorten the " OPT(
                "delay=") ", or add " OPT("in_order=True") " if there are no gaps",
            series->sources.paths[0]);
    if (series->weightless > 0 && series->dropped == 0)
        return BAD_INPUT(error, "%s: every point has a weight of 0", series->sources.paths[0]);
    return BAD_INPUT(error, "%s%s", series->sources.paths[0],
                     series->dropped > 0 ? ": every row has a missing value" : " has no points");
}

/* Makes the rows into points, and names their axes. */
static bool make_points(input_series *series, topotip_error *error) {
    /* A distance matrix is shown by classical scaling. */
    static const char *const scaled[] = {"mds1", "mds2", "mds3"};
    if (series->options->distances)
        return copy_names(&series->axes, scaled, sizeof scaled / sizeof *scaled, error);
    if (!name_converted(&series->conversion, &series->chosen, &series->axes, error))
        return false;
    if (reads_signals(series->options))
        return embed_signals(series, error) && check_has_rows(series, error);
    return check_are_points(series, error);
}

bool prepare_frames(input_series *series, topotip_error *error) {
    const command_options *options = series->options;
    if (options->min_score > 0 && !series->has_scores)
        return BAD_INPUT(error,
                         OPT("min_score") " is for a tracker's table with a score for each "
                                          "point, and %s has none",
                         series->sources.paths[0]);
    if (!finish_store(&series->store, &series->dropped_frames, error) ||
        !check_has_rows(series, error) || !make_points(series, error))
        return false;
    series->frames_found = series->store.frame_count;
    if (options->every > 1 && !cuts_windows(options))
        thin_store(&series->store, options->every);
    if (options->command == RUN && !check_ids(series, error)) /* a single cloud's only label it */
        return false;
    if (options->embed != NOT_EMBEDDED)
        return embed_frames(series, error);
    return !has_box_sides(options) || make_box(series, error);
}
