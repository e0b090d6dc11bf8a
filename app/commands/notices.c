#include "app/commands/notices.h"

#include "app/base/escapes.h"
#include "app/base/numbers.h"
#include "app/frames/times.h"

static void tell_of_infinities(const input_series *input, const front_end *front) {
    size_t count = 0;
    for (size_t i = 0; i < input->store.frame_count; i++)
        if (input->store.frames[i]->has_infinity)
            count++;
    if (count > 0 && input->options->command != HOMOLOGY)
        notify(front, "In %zu frame%s, infinite distances count as twice the longest finite one.",
               count, plural(count));
}

static void tell_of_conversion(const input_series *input, const front_end *front) {
    if (input->conversion.is_on_globe)
        say(front, "Longitude and latitude are placed on the globe, in km; " OPT(
                       "box='none'") " takes them as plain numbers.");
    if (input->conversion.has_other_units)
        notify(front, "The lengths have different units, and are all put in %s.",
               input->conversion.unit->name);
}

void tell_of_omissions(const input_series *input, const front_end *front) {
    const size_t sampled = count_sampled(input);
    if (input->frames_found > input->store.frame_count)
        notify(front, "Kept %zu of %zu frames (" OPT("every") ").", input->store.frame_count,
               input->frames_found);
    if (sampled > 0 && !input->options->signal) /* whose remarks say so */
        notify(front, "Subsampled %zu frame%s to %zu points (" OPT("max_points") ").", sampled,
               plural(sampled), input->options->max_points);
    if (input->empty_frames > 0)
        notify(front, "Left out %zu frame%s without points.", input->empty_frames,
               plural(input->empty_frames));
    if (input->doubtful_points > 0)
        notify(front,
               "Kept %zu point%s with a likelihood under 0.6; " OPT(
                   "min_score=0.6") " leaves such out.",
               input->doubtful_points, plural(input->doubtful_points));
    if (input->dropped > 0 && input->is_wide)
        notify(front, "Left out %zu point%s that the tracker lost%s.", input->dropped,
               plural(input->dropped), input->options->min_score > 0 ? " or scored too low" : "");
    else if (input->dropped > 0)
        notify(front, "Dropped %zu row%s with a missing value.", input->dropped,
               plural(input->dropped));
    if (input->absent > 0)
        notify(front,
               "The times show %.15g absent sample%s, so the points that would hold one are left "
               "out. If the rows simply follow one another, add " OPT("in_order=True") ".",
               input->absent, input->absent == 1 ? "" : "s");
    if (input->weightless > 0)
        notify(front, "Left out %zu row%s with a weight of 0.", input->weightless,
               plural(input->weightless));
    if (input->dropped_frames > 0)
        notify(front, "That removed %zu whole frame%s.", input->dropped_frames,
               plural(input->dropped_frames));
    tell_of_infinities(input, front);
    tell_of_conversion(input, front);
}

/* What a notice about a group begins with. */
static name_list group_heading(const char *group) {
    name_list heading = {""};
    if (group)
        snprintf(heading.text, sizeof heading.text, "Group %.*s. ", cut_length(group, 380), group);
    return heading;
}

void tell_of_cover(const char *group, double radius, const front_end *front) {
    if (radius > 0)
        notify(front,
               "%sEvery point is within %.3g of a landmark, so births and deaths are within %.3g "
               "of the whole cloud's.",
               group_heading(group).text, radius, 2 * radius);
}

/* The exact solver has no marginals to meet, and needs few steps. */
const char *way_to_converge(topotip_stop stop, const topotip_settings *settings) {
    const bool was_cut_short = settings->max_iterations < topotip_default_settings().max_iterations;
    if (stop == TOPOTIP_STOP_ITERATION_LIMIT && (was_cut_short || settings->eps_points == 0))
        return "a larger " OPT("max_iterations");
    return settings->eps_points > 0 ? OPT("eps_points=0") : OPT("eps_cycles=0");
}

static void tell_of_fewer_steps(const group_results *result, const front_end *front) {
    const size_t frames = result->group.frame_count, steps = result->group.input->options->steps;
    const size_t rebuilt = result->series->row_count - frames;
    if (steps > 0 && steps != STEPS_NOT_GIVEN && result->group.input->options->keyframes == 0 &&
        rebuilt < (frames - 1) * steps)
        notify(front,
               "%sOnly %zu frames were reconstructed, since times so large have no more values "
               "between them. Count the times from the first to have all.",
               group_heading(result->group.name).text, rebuilt);
}

static void warn_of_unconverged(const group_results *result, const front_end *front) {
    const topotip_series *series = result->series;
    const topotip_row *first = NULL;
    size_t count = 0;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++) {
        if (topotip_row_converged(row))
            continue;
        first = first ? first : row;
        count++;
    }
    if (!first)
        return;
    const topotip_stop stop =
        first->stop != TOPOTIP_STOP_CONVERGED ? first->stop : first->matching_stop;
    notify(front,
           "%s" WARNING "%zu of %zu frames did not converge, the first at %s (%s).\n"
           "  They have converged = 0 in " EITHER(
               "curves.csv",
               "result.curves") ", and their reasons in " EITHER("run.json",
                                                                 "result.record") ". Try %s.",
           group_heading(result->group.name).text, count, series->row_count,
           describe_time(result->group.input, first->time).text, topotip_stop_name(stop),
           way_to_converge(stop, &result->group.input->options->settings));
}

void warn_of_doubts(const group_results *result, const front_end *front) {
    const name_list heading = group_heading(result->group.name);
    tell_of_cover(result->group.name, result->covering_radius, front);
    if (result->cut_off_rows > 0)
        notify(front,
               "%s" WARNING OPT("threshold") " cut off bars in %zu of %zu frames, so their lengths "
                                             "are too low, and so are the paper's indicators.",
               heading.text, result->cut_off_rows, result->series->row_count);
    if (result->unconverged_pairs > 0)
        notify(front,
               "%s" WARNING
               "%zu of the solves in " EITHER("pairs.csv", "result.pairs") " did not converge.",
               heading.text, result->unconverged_pairs);
    warn_of_unconverged(result, front);
    tell_of_fewer_steps(result, front);
}
