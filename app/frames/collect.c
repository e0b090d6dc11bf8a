#include "app/frames/collect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/base/numbers.h"
#include "app/frames/times.h"

/* A frame is read a little past the limit, so that its refusal can say how large it is. */
enum { POINTS_READ = 2 * TOPOTIP_MAX_POINTS };

/* An allowance for the copies of a frame that are in memory while it is loaded and prepared. */
enum { BYTES_PER_VALUE = 56, BYTES_PER_ROW = 128 };

/* Under a nanosecond, and above the rounding of a remainder. */
static const double FINEST_TIME = 5e-10;

static const char *path_of(const input_series *series) {
    return series->sources.paths[series->source];
}

/* `name` may be NULL. False if memory ran out. */
static bool copy_name(const char *name, char **copy) {
    if (!name)
        return true;
    *copy = strdup(name);
    return *copy != NULL;
}

static const char *name_of(const column_list *columns, size_t column) {
    return column == NO_COLUMN ? NULL : columns->names[column];
}

static bool list_unused_columns(const column_list *columns, const column_roles *roles,
                                name_list *list) {
    char **names = calloc(columns->width, sizeof *names);
    if (!names)
        return false;
    memcpy(names, columns->names, columns->width * sizeof *names);
    for (size_t k = 0; k < roles->dimension; k++)
        names[roles->coordinates[k]] = NULL;
    size_t count = 0;
    for (size_t i = 0; i < columns->width; i++)
        if (names[i] && *names[i] && !describes_points(roles, i))
            names[count++] = names[i];
    *list = list_names(names, count);
    free(names);
    return true;
}

static bool adopt_columns(input_series *series, const column_list *columns,
                          const column_roles *roles, const char *time_name) {
    column_list *chosen = &series->chosen;
    chosen->names = calloc(roles->dimension + 1, sizeof *chosen->names);
    if (!chosen->names)
        return false;
    chosen->width = roles->dimension;
    for (size_t k = 0; k < roles->dimension; k++)
        if (!copy_name(columns->names[roles->coordinates[k]], &chosen->names[k]))
            return false;
    return copy_name(time_name, &series->time_name) &&
           copy_name(name_of(columns, roles->id), &series->id_name) &&
           copy_name(name_of(columns, roles->weight), &series->weight_name) &&
           list_unused_columns(columns, roles, &series->unused_columns);
}

/* Puts the coordinates in the order of `chosen`. False unless they have the same names. */
static bool put_in_order(const column_list *chosen, const column_list *columns,
                         column_roles *roles) {
    if (roles->dimension != chosen->width)
        return false;
    for (size_t k = 0; k < roles->dimension; k++) {
        size_t place = k;
        while (place < roles->dimension &&
               strcasecmp(columns->names[roles->coordinates[place]], chosen->names[k]) != 0)
            place++;
        if (place == roles->dimension)
            return false;
        const size_t column = roles->coordinates[place];
        roles->coordinates[place] = roles->coordinates[k];
        roles->coordinates[k] = column;
    }
    return true;
}

/* Of the time column; NULL if the table gives none. */
static const char *time_unit_of(const column_list *columns, const column_roles *roles) {
    if (roles->time == NO_COLUMN)
        return NULL;
    size_t stem_length;
    const char *unit = time_unit_of_name(columns->names[roles->time], &stem_length);
    if (!unit && columns->units && columns->units[roles->time])
        unit = time_unit_in(columns->units[roles->time]);
    return unit;
}

bool collect_time_unit(input_series *series, const char *unit, topotip_error *error) {
    if (!series->time_unit)
        series->time_unit = unit;
    if (!unit || seconds_in(unit) == seconds_in(series->time_unit))
        return true;
    return BAD_INPUT(error, "%s has its times in %s, but those before it are in %s; convert them",
                     path_of(series), unit, series->time_unit);
}

static bool match_columns(const input_series *series, const column_list *columns,
                          column_roles *roles, const char *time_name, topotip_error *error) {
    const column_list *chosen = &series->chosen;
    const bool has_time = time_name != NULL, has_id = roles->id != NO_COLUMN;
    const bool has_same_roles =
        has_time == (series->time_name != NULL) && has_id == (series->id_name != NULL);
    if (has_same_roles && (series->options->distances || put_in_order(chosen, columns, roles)))
        return true;
    if (series->in_memory && roles->dimension != chosen->width)
        return BAD_INPUT(error, "%s has %zu coordinates, but those before it have %zu",
                         columns->source, roles->dimension, chosen->width);
    return BAD_INPUT(
        error, "%s has the columns %s, but %s has the coordinates %s and %s time column",
        columns->source, list_names(columns->names, columns->width).text, series->sources.paths[0],
        list_names(chosen->names, chosen->width).text, series->time_name ? "a" : "no");
}

bool collect_columns(input_series *series, const column_list *columns, column_roles *roles,
                     const char *time_name, topotip_error *error) {
    const command_options *options = series->options;
    time_name = time_name ? time_name : name_of(columns, roles->time);
    series->last = NULL;
    roles->is_matrix = options->distances;
    if (roles->dimension == 0)
        return BAD_INPUT(error, "%s has no columns left for coordinates", columns->source);
    const bool ok = series->chosen.names
                        ? match_columns(series, columns, roles, time_name, error)
                        : adopt_columns(series, columns, roles, time_name) || OUT_OF_MEMORY(error);
    if (!ok || !collect_time_unit(series, time_unit_of(columns, roles), error))
        return false;
    return options->distances ||
           plan_conversion(&series->conversion, columns, roles, !options->box, error);
}

double number_frame(input_series *series) {
    return (double)(first_number(series) + series->numbered++);
}

bool check_frame_size(const input_series *series, size_t count, size_t width, bool complete,
                      topotip_error *error) {
    const command_options *options = series->options;
    const double bytes = (double)count * (BYTES_PER_VALUE * (double)width + BYTES_PER_ROW);
    if (options->settings.memory_limit > 0 && bytes > (double)options->settings.memory_limit)
        return TOO_LARGE(
            error,
            "%s: a frame of %zu rows%s of %zu values needs %.3g GB of memory to be read, "
            "and %.3g GB is available; keep fewer rows or columns",
            path_of(series), count, complete ? "" : " or more", width, bytes / 1e9,
            (double)options->settings.memory_limit / 1e9);
    const bool is_reduced =
        options->max_points > 0 || options->landmarks > 0 || reads_signals(options);
    if (count <= POINTS_READ || is_reduced)
        return true;
    set_failure(error, TOPOTIP_TOO_LARGE,
                "%s: a frame of %zu points%s is past the limit of %d; keep a few thousand",
                path_of(series), count, complete ? "" : " or more", TOPOTIP_MAX_POINTS);
    error->remedy = TOPOTIP_TAKE_FEWER_POINTS;
    return false;
}

/* Each file, and each table of a list, has frames of its own. Only a signal goes on through them.
 */
static bool check_has_one_origin(const input_series *series, const input_frame *frame,
                                 topotip_error *error) {
    if (reads_signals(series->options))
        return true;
    if (frame->source != series->source)
        return BAD_INPUT(error, "%s and %s both have rows at %s = %s",
                         series->sources.paths[frame->source], path_of(series), series->time_name,
                         format_number(frame->time).text);
    if (frame->piece != series->piece)
        return BAD_INPUT(error,
                         "frames %zu and %zu both have rows at %s = %s; give times= with one for "
                         "each, or join them into one table",
                         frame->piece, series->piece, series->time_name,
                         describe_time(series, frame->time).text);
    return true;
}

/* Makes series->last the frame of that group and time, and begins it if it is new. */
static bool enter_frame(input_series *series, const char *group, double time, size_t width,
                        const double *box, topotip_error *error) {
    input_frame *frame = series->last;
    const bool is_same =
        frame && frame->time == time && (!group || strcmp(group, frame->group) == 0);
    if (!is_same && !find_frame(&series->store, group, time, &frame, error))
        return false;
    series->last = frame;
    if (frame->seen > 0)
        return check_has_one_origin(series, frame, error);
    frame->source = series->source;
    frame->piece = series->piece;
    frame->width = width;
    if (!box || series->options->box)
        return true;
    const size_t bytes = width * width * sizeof *box;
    frame->hash = XXH3_64bits(box, bytes);
    frame->box = malloc(bytes);
    if (!frame->box)
        return OUT_OF_MEMORY(error);
    memcpy(frame->box, box, bytes);
    return true;
}

static bool is_complete(const input_series *series, const input_row *row) {
    for (size_t k = 0; k < row->width; k++)
        if (isnan(row->values[k]))
            return false;
    return !isnan(row->weight) && (row->id || !series->id_name);
}

/* A signal is stored as one frame, with each sample's time in the weight's place. It keeps its
 * gaps. With windows a group is one signal, and without them each file is. */
static bool collect_sample(input_series *series, const input_row *row, topotip_error *error) {
    const double number = cuts_windows(series->options) ? 0 : (double)series->source;
    if (!enter_frame(series, row->group, number, row->width, NULL, error))
        return false;
    input_frame *signal = series->last;
    const double time =
        series->time_name ? row->time : (double)(first_number(series) + signal->seen);
    const size_t place = signal->seen++;
    if (!is_complete(series, row))
        series->dropped++;
    return check_frame_size(series, signal->count, row->width, false, error) &&
           store_row(&series->store, signal,
                     (point_row){.number = place, .values = row->values, .weight = time}, error);
}

bool reject_close_times(const input_series *series, double time, topotip_error *error) {
    return BAD_INPUT(error,
                     "%s: two times near %s have too many digits to be told apart; give the times "
                     "as numbers that count from the first",
                     path_of(series), describe_time(series, time).text);
}

static void note_distances(input_frame *frame, size_t number, const input_row *row) {
    for (size_t k = 0; k < row->width; k++)
        if (isfinite(row->values[k]) && row->values[k] > frame->longest_finite)
            frame->longest_finite = row->values[k];
        else if (isinf(row->values[k]) && k != number)
            frame->has_infinity = true;
}

static bool collect_point(input_series *series, const input_row *row, const double *box,
                          topotip_error *error) {
    if (!enter_frame(series, row->group, row->time, row->width, box, error))
        return false;
    input_frame *frame = series->last;
    const size_t number = frame->seen++;
    if (number == 0)
        frame->time_remainder = row->time_remainder;
    if (fabs(row->time_remainder - frame->time_remainder) > FINEST_TIME)
        return reject_close_times(series, row->time, error);
    if (row->weight == 0)
        series->weightless++;
    if (series->options->distances) { /* no row of a matrix can go without its column */
        note_distances(frame, number, row);
    } else if (row->weight == 0) {
        return true;
    } else if (!is_complete(series, row)) {
        series->dropped++;
        return true;
    }
    const point_row point = {.number = number,
                             .values = row->values,
                             .weight = row->weight,
                             .id = row->id,
                             .line = row->line};
    return check_frame_size(series, frame->count + 1, row->width, false, error) &&
           store_row(&series->store, frame, point, error);
}

static bool mark_row(const input_series *series, const input_row *row, topotip_error *error) {
    buffer *marks = &series->live->marks;
    const row_mark mark = {row->line, row->time};
    const size_t count = marks->size / sizeof mark;
    const bool is_in_the_same_frame = count > 0 && !reads_signals(series->options) &&
                                      ((const row_mark *)marks->data)[count - 1].time == row->time;
    return is_in_the_same_frame || extend(marks, &mark, sizeof mark, error);
}

bool collect_row(input_series *series, const input_row *given, const double *box,
                 topotip_error *error) {
    if (!check_not_cancelled(series->options->settings.cancel, error))
        return false;
    if (isnan(given->time) || (series->options->columns.groups && !given->group)) {
        series->dropped++;
        return true;
    }
    if (series->live && !mark_row(series, given, error))
        return false;
    input_row row = *given;
    if (!convert_values(&series->conversion, &series->chosen, &row.values, &row.width, error)) {
        locate_failure(error, "%s", path_of(series));
        return false;
    }
    return reads_signals(series->options) ? collect_sample(series, &row, error)
                                          : collect_point(series, &row, box, error);
}
