#include "app/read/table/wide.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "app/read/table/column_names.h"
#include "app/read/table/guess.h"
#include "app/read/table/long_view.h"
#include "app/read/table/spellings.h"

enum { ROWS_TO_JUDGE = 100000 };

/* DeepLabCut draws no point whose likelihood is lower. */
static const double DOUBTFUL_LIKELIHOOD = 0.6;

/* The first shared column with one of the names, which end in NULL; or NO_COLUMN. */
static size_t find_shared(const long_view *view, const char *const *names) {
    for (; *names; names++)
        for (size_t column = 0; column < view->shared_count; column++)
            if (has_stem(view->table.columns.names[column], *names))
                return column;
    return NO_COLUMN;
}

static size_t sleap_frames(const long_view *view) {
    return find_shared(view, (const char *const[]){"frame_idx", NULL});
}

/* Nothing but a tracker writes these. */
static bool is_surely_wide(const long_view *view) {
    return view->wide->layout.is_deeplabcut ||
           (sleap_frames(view) != NO_COLUMN &&
            (view->layout->score_name || view->layout->count > 2));
}

static bool choose_time(const long_view *view, column_roles *roles, topotip_error *error) {
    static const char *const others[] = {
        "seconds", "frame_idx", "frame_number", "frame_id", "fnum", "timestamp", NULL};
    column_list shared = view->table.columns;
    shared.width = view->shared_count;
    if (!guess_time(&shared, roles, error) || !look_up(&shared, "date", &roles->date, error))
        return false;
    guess_time_by_unit(&shared, roles);
    if (roles->time == NO_COLUMN)
        roles->time = find_shared(view, others);
    if (roles->time == NO_COLUMN)
        roles->time = view->row_number;
    return true;
}

static bool choose_roles(const long_view *view, column_request request, column_roles *roles,
                         topotip_error *error) {
    if (!find_named_columns(&view->table.columns, request, roles, error))
        return false;
    for (size_t axis = 0; !request.coordinates && axis < view->layout->dimension; axis++)
        roles->coordinates[roles->dimension++] = view->fields[axis];
    return choose_time(view, roles, error);
}

/* The share of the wide table's first rows that are the first of their time and group. */
static bool measure_distinct_times(long_view *view, const column_roles *roles, double *share,
                                   topotip_error *error) {
    buffer keys = {0};
    const table_row *row;
    bool ok = true;
    for (size_t i = 0;
         ok && i < ROWS_TO_JUDGE && (row = row_of(&view->table, i * view->layout->count)); i++) {
        uint64_t hash = hash_cell(cell_at(row, roles->time), 0);
        if (roles->date != NO_COLUMN)
            hash = hash_cell(cell_at(row, roles->date), hash);
        for (size_t k = 0; k < roles->group_count; k++)
            hash = hash_cell(cell_at(row, roles->groups[k]), hash);
        const double key = (double)(hash >> 12); /* a double holds 52 bits */
        ok = extend(&keys, &key, sizeof key, error);
    }
    double *sorted = (double *)keys.data;
    const size_t count = keys.size / sizeof *sorted;
    if (count > 0)
        qsort(sorted, count, sizeof *sorted, ascending);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sorted[i] != sorted[i - 1])
            distinct++;
    free(sorted);
    *share = count > 0 ? (double)distinct / (double)count : 1;
    return ok && check_reading(&view->table, error);
}

static bool has_no_number(table_cell cell) {
    if (cell.type == NUMBER_CELL)
        return !isfinite(cell.number);
    return is_missing(cell.text) || is_infinity(cell.text);
}

/* A tracker leaves the cells of a point that it did not find empty. */
static bool is_lost(const long_view *view, const table_row *row) {
    for (size_t axis = 0; axis < view->layout->dimension; axis++)
        if (!has_no_number(cell_at(row, view->fields[axis])))
            return false;
    return true;
}

static bool has_untracked_points(long_view *view, size_t track) {
    const table_row *row;
    for (size_t i = 0; (row = row_of(&view->table, i)); i++)
        if (has_no_number(cell_at(row, track)) && !is_lost(view, row))
            return true;
    return false;
}

/* Beside "inst0.track", the columns of "inst0" hold whichever animal came first in that frame. */
static bool has_slots(const long_view *view) {
    for (size_t column = 0; column < view->shared_count; column++) {
        const char *ending = strrchr(view->table.columns.names[column], '.');
        if (ending && strcmp(ending, ".track") == 0)
            return true;
    }
    return false;
}

/* A point's name is its id where a row is a frame. Where a row is one animal, so are its track and
 * its name together. */
static void choose_id(long_view *view, bool row_is_frame, column_roles *roles) {
    static const char *const tracks[] = {"track", "individual", "id", NULL};
    const bool was_named = roles->id != NO_COLUMN;
    if (was_named && roles->id >= view->shared_count)
        return;
    const size_t track = was_named ? roles->id : find_shared(view, tracks);
    if (was_named || (track != NO_COLUMN && !has_untracked_points(view, track)))
        view->track = track;
    const bool has_ids = view->track != NO_COLUMN || (row_is_frame && !has_slots(view));
    roles->id = has_ids ? view->id : NO_COLUMN;
}

/* NaN where there is none. */
static double score_of(const long_view *view, const row_reader *reader, const table_row *row) {
    const table_cell cell = cell_at(row, view->fields[SCORE_FIELD]);
    double score = cell.number;
    return cell.type == NUMBER_CELL || parse_number(cell.text, reader->decimal_mark, &score) ? score
                                                                                             : NAN;
}

static bool collect_points(long_view *view, row_reader *reader, input_series *series,
                           topotip_error *error) {
    const command_options *options = series->options;
    const char *score_name = view->layout->score_name;
    const bool has_likelihoods = score_name && strcmp(score_name, "likelihood") == 0;
    const table_row *cells;
    for (size_t i = 0; (cells = row_of(&view->table, i)); i++) {
        const double score = score_of(view, reader, cells);
        const bool is_left_out =
            is_lost(view, cells) || (options->min_score > 0 && score < options->min_score);
        reader->allow_missing = options->drop_missing || is_left_out;
        input_row row;
        if (!read_row(reader, cells, &row, error))
            return false;
        if (reader->roles->time == view->row_number)
            row.time += (double)first_number(series);
        if (is_left_out)
            reader->values[0] = NAN;
        else if (has_likelihoods && options->min_score == 0 && score < DOUBTFUL_LIKELIHOOD)
            series->doubtful_points++;
        if (!collect_row(series, &row, NULL, error))
            return false;
    }
    return check_reading(&view->table, error);
}

static bool collect_view(long_view *view, column_roles *roles, input_series *series,
                         topotip_error *error) {
    series->is_wide = true;
    series->has_scores = view->layout->score_name != NULL;
    row_reader reader = {0};
    const bool ok = collect_columns(series, &view->table.columns, roles, NULL, error) &&
                    open_reader(&view->table.columns, roles, false, &reader, error) &&
                    learn_spellings(&reader, &view->table, series, error) &&
                    collect_spellings(&reader, series, error) &&
                    collect_points(view, &reader, series, error);
    free_reader(&reader);
    return ok;
}

/* Names such as "x1, y1, x2, y2" are also the coordinates of one point in four dimensions. They are
 * several points only where a row would otherwise be a frame of one. */
static bool may_be_wide(const long_view *view, const column_roles *roles,
                        const input_series *series) {
    const bool has_time = roles->time != view->row_number;
    const size_t fewest_points = view->layout->is_numbered && has_time ? 2 : 3;
    if (series->options->command != RUN || view->layout->count < fewest_points)
        return false;
    /* Several files are a frame each, unless a long table would have a time too. */
    const bool is_timed_anyway = series->options->columns.time ||
                                 (has_time && is_time_name(view->table.columns.names[roles->time]));
    return has_one_source(series) || is_timed_anyway;
}

static bool try_view(long_view *view, input_series *series, bool *was_read, topotip_error *error) {
    column_roles roles = {0};
    double distinct_times = 0;
    bool ok = choose_roles(view, series->options->columns, &roles, error);
    if (ok && roles.time != NO_COLUMN &&
        (is_surely_wide(view) || may_be_wide(view, &roles, series))) {
        ok = measure_distinct_times(view, &roles, &distinct_times, error);
        /* Short of all, so that a time written twice is named as such. */
        *was_read = is_surely_wide(view) || distinct_times > 0.9;
    } else if (!ok) { /* the names may yet be those of a plain table */
        ok = error->status == TOPOTIP_BAD_INPUT && !is_surely_wide(view);
    }
    if (ok && *was_read) {
        choose_id(view, sleap_frames(view) == NO_COLUMN || distinct_times == 1, &roles);
        ok = collect_view(view, &roles, series, error);
    }
    free(roles.coordinates);
    return ok;
}

/* Whether the user chose the coordinates among the table's own columns. */
static bool names_own_columns(const input_table *table, column_request request, bool *does,
                              topotip_error *error) {
    column_roles roles = {0};
    *does = request.coordinates &&
            find_named_columns(&table->columns,
                               (column_request){.coordinates = request.coordinates}, &roles, error);
    free(roles.coordinates);
    return *does || !request.coordinates || error->status == TOPOTIP_BAD_INPUT;
}

bool try_wide_table(input_table *table, input_series *series, bool *was_read,
                    topotip_error *error) {
    const command_options *options = series->options;
    *was_read = false;
    bool is_plain = options->distances || reads_signals(options);
    if (!is_plain && !names_own_columns(table, options->columns, &is_plain, error))
        return false;
    if (is_plain)
        return true;
    wide_layout layout;
    long_view view = {0};
    const bool ok = find_wide_layout(&table->columns, &layout, error) &&
                    (layout.count == 0 || (open_long_view(table, &layout, &view, error) &&
                                           try_view(&view, series, was_read, error)));
    free_long_view(&view);
    free_wide_layout(&layout);
    return ok;
}
