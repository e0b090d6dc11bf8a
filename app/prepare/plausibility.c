#include "app/prepare/plausibility.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/compare.h"
#include "app/base/numbers.h"
#include "app/prepare/matrices.h"

/* Fewer rows than this say nothing of what a column is. */
enum { ROWS_TO_JUDGE = 12, MOST_ROWS_JUDGED = 4000 };

/* A tracker's table has no more columns than this, and its pixels span more than this. */
enum { MOST_TRACKER_COLUMNS = 16, LEAST_PIXELS = 30 };

static bool needs_coordinates(const command_options *options) {
    return options->embed != NOT_EMBEDDED || options->standardize || has_box_sides(options) ||
           options->settings.fixed_axes;
}

static bool check_is_no_matrix(const input_series *series, topotip_error *error) {
    const input_frame *first = series->store.frames[0];
    if (first->count != first->width || first->count < 3)
        return true;
    loaded_frame loaded;
    bool ok = load_frame(&series->store, first, &loaded, error);
    if (ok && is_distance_matrix(loaded.values, first->count))
        ok = BAD_INPUT(
            error,
            "%s is square and symmetric with a zero diagonal, so it seems to hold distances and "
            "not points. %s the columns with " OPT("columns=") " if these are points",
            series->sources.paths[first->source],
            needs_coordinates(series->options) ? "Name" : "Add " OPT("distances=True") ", or name");
    free_loaded(&loaded);
    return ok;
}

/* So few points have no shape to measure. */
static bool check_is_upright(const input_series *series, topotip_error *error) {
    const input_frame *first = series->store.frames[0];
    const size_t points = first->seen, width = first->width;
    for (size_t i = 1; i < series->store.frame_count; i++)
        if (series->store.frames[i]->seen != points)
            return true;
    const bool is_flat = (points <= 3 && width >= 8) || (points <= 6 && width >= 50);
    if (!is_flat || points < 2)
        return true;
    name_list frames = {""};
    if (series->store.frame_count > 1)
        snprintf(frames.text, sizeof frames.text, "%zu, ", series->store.frame_count);
    return BAD_INPUT(error,
                     "%s has the shape (%s%zu, %zu), which is %zu points in %zu dimensions. Give "
                     "each point a row, with its coordinates last, as numpy.swapaxes does",
                     series->sources.paths[0], frames.text, points, width, points, width);
}

/* What the first frames show of one column. */
typedef struct column_survey {
    double least, most;
    bool has_fractions;
    bool repeats_in_a_frame;
    size_t rows, recurring; /* the latter have a value that the frame before had */
} column_survey;

/* `before` holds the column's sorted values in the frame before, and then those in this one. */
static bool survey_column(const input_frame *frame, const double *values, size_t column,
                          buffer *before, column_survey *survey, topotip_error *error) {
    const size_t count = frame->count;
    double *sorted = calloc(count, sizeof *sorted);
    if (!sorted)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[i * frame->width + column];
    qsort(sorted, count, sizeof *sorted, ascending);
    for (size_t i = 0; i < count; i++) {
        if (sorted[i] != floor(sorted[i]))
            survey->has_fractions = true;
        if (i > 0 && sorted[i] == sorted[i - 1])
            survey->repeats_in_a_frame = true;
        if (before->data && bsearch(&sorted[i], before->data, before->size / sizeof *sorted,
                                    sizeof *sorted, ascending))
            survey->recurring++;
    }
    survey->least = survey->rows > 0 ? fmin(survey->least, sorted[0]) : sorted[0];
    survey->most = survey->rows > 0 ? fmax(survey->most, sorted[count - 1]) : sorted[count - 1];
    survey->rows += count;
    free(before->data);
    *before = (buffer){.data = (char *)sorted, .size = count * sizeof *sorted};
    return true;
}

static bool survey_columns(const input_series *series, column_survey *surveys,
                           topotip_error *error) {
    buffer before[MOST_TRACKER_COLUMNS] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        if (i >= 4 && surveys->rows > MOST_ROWS_JUDGED)
            break;
        loaded_frame loaded;
        ok = load_frame(&series->store, frame, &loaded, error);
        for (size_t k = 0; ok && k < frame->width; k++)
            ok = survey_column(frame, loaded.values, k, &before[k], &surveys[k], error);
        free_loaded(&loaded);
    }
    for (size_t k = 0; k < MOST_TRACKER_COLUMNS; k++)
        free(before[k].data);
    return ok;
}

static bool looks_like_ids(const column_survey *column) {
    return !column->has_fractions && !column->repeats_in_a_frame &&
           3 * column->recurring >= column->rows;
}

/* The MOT format has 1 or -1 throughout where there are none. */
static bool looks_like_scores(const column_survey *column) {
    if (column->least == column->most)
        return fabs(column->least) == 1;
    return column->has_fractions && column->least >= 0 && column->most <= 1;
}

/* Without a header, only their values tell a tracker's ids and scores from its positions. */
static bool check_has_no_labels(const input_series *series, topotip_error *error) {
    const size_t width = series->chosen.width;
    if (!series->options->columns.time || width < 3 || width > MOST_TRACKER_COLUMNS)
        return true;
    column_survey surveys[MOST_TRACKER_COLUMNS] = {0};
    if (!survey_columns(series, surveys, error))
        return false;
    size_t wide_columns = 0;
    for (size_t k = 0; k < width; k++)
        if (surveys[k].most - surveys[k].least > LEAST_PIXELS)
            wide_columns++;
    const bool has_clouds = surveys->rows >= ROWS_TO_JUDGE && series->store.frames[0]->count > 2;
    for (size_t k = 0; has_clouds && k < width; k++) {
        const bool is_id = looks_like_ids(&surveys[k]);
        if (is_id || (wide_columns >= 2 && looks_like_scores(&surveys[k])))
            return BAD_INPUT(error,
                             "%s has no header, and column %s looks like %s and not a coordinate. "
                             "Name the coordinates with " OPT("columns="),
                             series->sources.paths[0], series->chosen.names[k],
                             is_id ? "an id" : "a score");
    }
    return true;
}

bool check_are_points(const input_series *series, topotip_error *error) {
    if (series->options->columns.coordinates)
        return true;
    const char *name = series->chosen.names[0];
    /* Python calls the columns 0, 1... of a DataFrame x0, x1... */
    const bool has_names = !is_whole_number(name + (series->in_memory && *name == 'x' ? 1 : 0));
    return check_is_no_matrix(series, error) &&
           (has_names || (check_is_upright(series, error) && check_has_no_labels(series, error)));
}
