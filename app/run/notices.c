#include "app/run/notices.h"

#include "app/base/numbers.h"
#include "app/frames/times.h"

void tell_of_omissions(const input_series *input, FILE *file) {
    const size_t sampled = count_sampled(input);
    if (input->frames_found > input->store.frame_count)
        fprintf(file, "Kept %zu of %zu frames (--every).\n", input->store.frame_count,
                input->frames_found);
    if (sampled > 0)
        fprintf(file, "Subsampled %zu frame%s to %zu points (--max-points).\n", sampled,
                plural(sampled), input->request->max_points);
    if (input->dropped > 0)
        fprintf(file, "Dropped %zu row%s with a missing value.\n", input->dropped,
                plural(input->dropped));
    if (input->dropped_frames > 0)
        fprintf(file, "That removed %zu whole frame%s.\n", input->dropped_frames,
                plural(input->dropped_frames));
}

void tell_of_cover(double radius, FILE *file) {
    if (radius > 0)
        fprintf(file,
                "Every point is within %.3g of a landmark, so births and deaths are within %.3g of "
                "the whole cloud's.\n",
                radius, 2 * radius);
}

static void begin_warning(const group_results *result, FILE *file) {
    if (result->group.name)
        fprintf(file, "Group %s. ", result->group.name);
    fputs("Warning: ", file);
}

void warn_of_doubts(const group_results *result, FILE *file) {
    const topotip_series *series = result->series;
    const topotip_row *first = NULL;
    size_t count = 0;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++)
        if (!topotip_row_converged(row) && count++ == 0)
            first = row;
    if (result->covering_radius > 0 && result->group.name)
        fprintf(file, "Group %s. ", result->group.name);
    tell_of_cover(result->covering_radius, file);
    if (result->cut_off_rows > 0) {
        begin_warning(result, file);
        fprintf(file,
                "--threshold cut off bars in %zu of %zu frames, so their lengths are too low, "
                "and so are the paper's indicators.\n",
                result->cut_off_rows, series->row_count);
    }
    if (result->unconverged_pairs > 0) {
        begin_warning(result, file);
        fprintf(file, "%zu of the solves in pairs.csv did not converge.\n",
                result->unconverged_pairs);
    }
    if (!first)
        return;
    const topotip_stop stop =
        first->stop != TOPOTIP_STOP_CONVERGED ? first->stop : first->matching_stop;
    begin_warning(result, file);
    fprintf(file,
            "%zu of %zu frames did not converge, the first at %s (%s).\n"
            "  They have converged = 0 in curves.csv, and their reasons in run.json. Try a larger "
            "%s.\n",
            count, series->row_count, describe_time(result->group.input, first->time).text,
            topotip_stop_name(stop),
            stop == TOPOTIP_STOP_ITERATION_LIMIT ? "--max-iterations" : "--eps-points");
}

void warn_of_stop(const topotip_transport *transport, FILE *file) {
    if (transport->stop != TOPOTIP_STOP_CONVERGED)
        fprintf(file, "Warning: the solve did not converge (%s).\n",
                topotip_stop_name(transport->stop));
}
