#include "app/run/parts.h"

#include "app/run/compute.h"

/* A short series of its own: a range of frames, with the reference before or after it if it is not
 * among them. */
typedef struct frame_range {
    topotip_source whole;
    size_t first, end, reference; /* among the whole's frames */
} frame_range;

static topotip_status load(const void *context, size_t number, topotip_prepared **frame,
                           topotip_error *error) {
    const frame_range *range = context;
    size_t place = range->first + number;
    if (range->reference < range->first)
        place--; /* since frame 0 is the reference */
    const bool is_in_range = place >= range->first && place < range->end;
    return range->whole.load(range->whole.context, is_in_range ? place : range->reference, frame,
                             error);
}

static bool solve_range(const frame_range *range, const command_options *options,
                        const topotip_memo *memo, topotip_error *error) {
    topotip_source source = {
        .frame_count = range->end - range->first, .load = load, .context = range};
    topotip_schedule schedule = {.steps = options->steps, .sink = discard_details, .memo = memo};
    if (range->reference < range->first) {
        schedule.reference = 0;
        source.frame_count++;
    } else if (range->reference >= range->end) {
        schedule.reference = source.frame_count;
        source.frame_count++;
    } else {
        schedule.reference = range->reference - range->first;
    }
    topotip_series *series = NULL;
    const topotip_status status =
        topotip_series_run(source, &schedule, &options->settings, &series, error);
    topotip_series_free(series);
    return status == TOPOTIP_OK;
}

bool solve_part(const run_results *run, size_t part, size_t parts, const topotip_memo *memo,
                topotip_error *error) {
    if (run->options.keyframes > 0) /* which are chosen from the whole series */
        return true;
    for (size_t g = 0; g < run->group_count; g++) {
        const group_results *result = &run->groups[g];
        const size_t frames = result->group.frame_count;
        frame_range range = {.whole = source_of(&result->group),
                             .first = part * frames / parts,
                             .end = (part + 1) * frames / parts,
                             .reference = result->reference};
        if (range.first == range.end)
            continue;
        if (run->options.steps > 0 && range.end < frames)
            range.end++; /* to reconstruct up to the next part's first frame */
        if (!solve_range(&range, &run->options, memo, error))
            return false;
    }
    return true;
}
