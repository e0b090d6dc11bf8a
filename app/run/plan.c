#include "app/run/plan.h"

#include <stdlib.h>

#include "app/run/locations.h"

void locate_in_group(const group_results *result, topotip_error *error) {
    if (result->group.name && error->status != TOPOTIP_CALLBACK_FAILED)
        locate_failure(error, "in group %s", result->group.name);
}

topotip_schedule schedule_of(const run_results *run, const group_results *result) {
    const signal_outline *signal = result->group.signal;
    const bool has_delays = signal && run->options.embed == NOT_EMBEDDED;
    return (topotip_schedule){.reference = result->reference,
                              .windowing = has_delays ? signal->windowing : (topotip_windowing){0},
                              .steps = run->options.steps,
                              .keyframes = run->options.keyframes,
                              .keep_details = run->options.all_pairs};
}

static bool plan_group(run_results *run, group_results *result, topotip_error *error) {
    const command_options *options = &run->options;
    if (options->reference &&
        !find_reference(&result->group, options->reference, &result->reference, error))
        return false;
    const topotip_schedule schedule = schedule_of(run, result);
    topotip_series outline;
    if (!fit_standardising(&result->group, result->reference, error) ||
        topotip_check_series(source_of(&result->group), &schedule, &options->settings, &outline,
                             error) != TOPOTIP_OK)
        return false;
    if (outline.threads < run->threads)
        run->threads = outline.threads;
    if (outline.row_count > run->most_rows)
        run->most_rows = outline.row_count;
    return !options->all_pairs || topotip_check_all_pairs(outline.row_count, error) == TOPOTIP_OK;
}

/* One source without a time is a series only if it has frames of its own, or is cut into them. */
static bool check_has_frames(const input_series *input, topotip_error *error) {
    const char *name = input->sources.paths[0];
    if (input->sources.count > 1 || input->time_name || cuts_windows(input->options))
        return true;
    if (reads_signals(input->options))
        return BAD_INPUT(error,
                         OPT("delay") " makes one cloud of %s; add " OPT("signal=True") " or " OPT(
                             "window=") " to cut it into frames",
                         name);
    if (input->numbered != 1)
        return true;
    if (!input->is_table || input->options->distances)
        return BAD_INPUT(error,
                         "%s holds one frame and not a series; give " EITHER("a file per frame",
                                                                             "a list of frames"),
                         name);
    return BAD_INPUT(error,
                     "%s has no time column, so it is one frame and not a series. Name that column "
                     "with " OPT("time=") " (the columns of numbers are %s), or give " EITHER(
                         "a file per frame", "times=") "; for a signal, add " OPT("signal=True"),
                     name, list_names(input->chosen.names, input->chosen.width).text);
}

static bool check_frames_are_clouds(const input_series *input, topotip_error *error) {
    size_t points = 0;
    for (size_t i = 0; i < input->store.frame_count; i++)
        points += input->store.frames[i]->count;
    if (input->store.frame_count <= 2 || input->store.frame_count < points)
        return true;
    return BAD_INPUT(error,
                     "%s: no two rows have the same time, so each frame would be a single point. A "
                     "frame needs a row for each of its points; see " OPT(
                         "time=") ", or for a signal add " OPT("signal=True"),
                     input->sources.paths[0]);
}

bool plan_run(const input_series *input, run_results *run, topotip_error *error) {
    *run = (run_results){.input = input, .options = *input->options, .threads = SIZE_MAX};
    if (!check_has_frames(input, error) || !check_frames_are_clouds(input, error))
        return false;
    const size_t count = count_groups(input);
    run->options.settings.groups = count;
    run->groups = calloc(count, sizeof *run->groups);
    if (!run->groups)
        return OUT_OF_MEMORY(error);
    run->group_count = count;
    size_t first_frame = 0;
    for (group_results *result = run->groups; result < run->groups + count; result++) {
        result->group = group_from(input, first_frame);
        first_frame += result->group.frame_count;
        if (!plan_group(run, result, error)) {
            locate_in_group(result, error);
            return false;
        }
    }
    return true;
}

void discard_results(group_results *result) {
    free(result->bands);
    free(result->pairs);
    free_locations(result);
    topotip_findings_free(result->findings);
    topotip_series_free(result->series);
    *result = (group_results){.group = result->group, .reference = result->reference};
}

void free_results(run_results *run) {
    for (size_t g = 0; g < run->group_count; g++) {
        discard_results(&run->groups[g]);
        free(run->groups[g].group.moments);
    }
    free(run->groups);
}
