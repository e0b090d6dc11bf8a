#include "app/store/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/json.h"
#include "app/store/checksums.h"
#include "app/store/format.h"
#include "app/store/listing.h"
#include "app/store/stored_events.h"
#include "app/store/stored_frames.h"

size_t column_named(const stored_table *table, const char *name) {
    size_t column = 0;
    while (column < table->columns && strcmp(table->names[column], name) != 0)
        column++;
    return column;
}

double number_at(const stored_table *table, size_t row, size_t column) {
    return column < table->columns ? table->numbers[row * table->columns + column] : NAN;
}

const char *text_at(const stored_table *table, size_t row, size_t column) {
    return column < table->columns ? table->body[row].cells[column] : "";
}

bool has_column(const stored_table *table, const char *name) {
    return column_named(table, name) < table->columns;
}

double number_named(const stored_table *table, size_t row, const char *name) {
    return number_at(table, row, column_named(table, name));
}

const char *text_named(const stored_table *table, size_t row, const char *name) {
    return text_at(table, row, column_named(table, name));
}

static stored_table some_rows(const stored_table *table, size_t first, size_t count) {
    stored_table part = *table;
    part.rows = count;
    if (first > 0) { /* an absent table has no arrays to move along */
        part.body += first;
        part.numbers += first * table->columns;
    }
    return part;
}

/* How many rows begin with less than the value. */
static size_t count_below(const stored_table *table, double value) {
    size_t low = 0, high = table->rows;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (number_at(table, middle, 0) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

stored_table rows_at(const stored_table *table, double value) {
    const size_t first = count_below(table, value);
    size_t count = 0;
    while (first + count < table->rows && number_at(table, first + count, 0) == value)
        count++;
    return some_rows(table, first, count);
}

size_t nearest_frame(const stored_results *results, double time) {
    const stored_table *curves = &results->curves;
    const size_t next = count_below(curves, time);
    if (next == 0 || next == curves->rows)
        return next == 0 ? 0 : next - 1;
    const double since = time - time_at(results, next - 1);
    return since < time_at(results, next) - time ? next - 1 : next;
}

/* The columns that a table must begin with, and which of them must hold numbers. */
static const struct {
    const char *file, *names;
    size_t first_number, numbers;
    bool is_optional;
} LAYOUTS[WHOLE_TABLES] = {
    [CURVES_TABLE] = {"curves.csv", "time,tau,observed", TIME_COLUMN, 3, false},
    [EVENTS_TABLE] = {"events.csv", "kind,time,earliest,latest,p_value", EVENT_TIME, 4, false},
    [DRIVERS_TABLE] = {"drivers.csv", "event,coordinate,share", DRIVER_SHARE, 1, true},
    [BOXES_TABLE] = {"boxes.csv", "time,edge,axis,component", TIME_COLUMN, 4, true},
    [SIGNAL_TABLE] = {"signal_outline.csv", "time,until,channel,low,high", TIME_COLUMN, 2, true},
    [WINDOWS_TABLE] = {"signal_windows.csv", "time,start", TIME_COLUMN, 2, true},
};

static bool load_table(const char *path, size_t which, bool grouped, stored_folder *folder,
                       topotip_error *error) {
    stored_rows *file = &folder->files[which];
    stored_table *table = &folder->tables[which];
    if (LAYOUTS[which].is_optional &&
        !is_listed(json_object_get(folder->record, "files"), LAYOUTS[which].file))
        return true;
    if (!open_rows(path, LAYOUTS[which].file, LAYOUTS[which].names, grouped, true, file, error))
        return false;
    const size_t lines = file->grid.row_count; /* with the header */
    *table = (stored_table){.rows = lines - 1,
                            .columns = file->columns,
                            .numbers = calloc(lines, file->columns * sizeof *table->numbers),
                            .names = file->row.cells,
                            .body = calloc(lines, sizeof *table->body)};
    if (!table->numbers || !table->body)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < table->rows; i++) {
        double *numbers = table->numbers + i * table->columns;
        if (!next_row(file, error) || !take_numbers(file, LAYOUTS[which].first_number,
                                                    LAYOUTS[which].numbers, numbers, error))
            return false;
        table->body[i] = file->row;
        for (size_t column = 0; column < table->columns; column++)
            numbers[column] = number_in(&file->row, column);
    }
    return true;
}

static json_int_t format_of(const json_t *record) {
    return json_integer_value(json_object_get(record, "format_version"));
}

static bool check_has_results(const char *path, const json_t *record, topotip_error *error) {
    if (format_of(record) > RESULTS_FORMAT)
        return FILE_ERROR(error,
                          "%s/" RECORD_NAME " is of format %lld, which needs a later topotip", path,
                          format_of(record));
    if (format_of(record) <= 0 && path_exists(join_path(path, INCOMPLETE_NAME).text))
        return FILE_ERROR(error,
                          "%s is incomplete: its run was stopped, and the same " EITHER(
                              "command", "call") " resumes it",
                          path);
    return format_of(record) > 0 ||
           FILE_ERROR(error,
                      "%s holds no finished results of " EITHER(
                          "`topotip run`", "a run") ": its run.json is absent or damaged",
                      path);
}

bool check_results(const char *path, const json_t *record, const volatile int *cancel,
                   folder_changes *changes, topotip_error *error) {
    if (format_of(record) <= RESULTS_FORMAT &&
        (!find_changes(path, RECORD_NAME, record, cancel, changes, error) ||
         !check_may_read(path, changes, error)))
        return false;
    return check_has_results(path, record, error);
}

/* Splits off the leading rows that belong to `group`, which is NULL for all of them. */
static stored_table take_group(stored_table *rest, const char *group) {
    size_t count = 0;
    while (count < rest->rows && (!group || strcmp(rest->body[count].group, group) == 0))
        count++;
    const stored_table taken = some_rows(rest, 0, count);
    *rest = some_rows(rest, count, rest->rows - count);
    return taken;
}

/* Returns whether the tables agree. `named` is run.json's list of groups, or NULL. */
static bool split_groups(stored_folder *folder, const json_t *named) {
    const json_t *columns = json_object_get(folder->record, "columns");
    const size_t dimension = json_array_size(json_object_get(columns, "coordinates"));
    stored_table rest[WHOLE_TABLES];
    memcpy(rest, folder->tables, sizeof rest);
    stored_frame *frames = folder->frames;
    for (size_t g = 0; g < folder->group_count; g++) {
        const char *name = json_string_value(json_object_get(json_array_get(named, g), "name"));
        if (rest[CURVES_TABLE].rows == 0 || dimension == 0 || (named && !name))
            return false;
        const char *group = rest[CURVES_TABLE].body[0].group;
        folder->groups[g] = (stored_results){.record = folder->record,
                                             .name = name,
                                             .curves = take_group(&rest[CURVES_TABLE], group),
                                             .events = take_group(&rest[EVENTS_TABLE], group),
                                             .drivers = take_group(&rest[DRIVERS_TABLE], group),
                                             .boxes = take_group(&rest[BOXES_TABLE], group),
                                             .signal = take_group(&rest[SIGNAL_TABLE], group),
                                             .windows = take_group(&rest[WINDOWS_TABLE], group),
                                             .frames = frames,
                                             .scratch = &folder->scratch,
                                             .dimension = dimension};
        frames += folder->groups[g].curves.rows;
    }
    for (size_t k = 0; k < WHOLE_TABLES; k++)
        if (rest[k].rows > 0)
            return false;
    return true;
}

bool open_folder(const char *path, const volatile int *cancel, stored_folder *folder,
                 topotip_error *error) {
    *folder = (stored_folder){.cancel = cancel};
    if (!load_record(join_path(path, RECORD_NAME).text, &folder->record, error) ||
        !check_has_results(path, folder->record, error))
        return false;
    const json_t *named = json_object_get(folder->record, "groups");
    json_object_del(folder->record, CHECKSUMS_KEY); /* the page cannot hold its own */
    /* The outcomes of the frames are long, and the report does not show them. */
    json_object_del(folder->record, "frames");
    for (size_t g = 0; g < json_array_size(named); g++)
        json_object_del(json_array_get(named, g), "frames");
    for (size_t k = 0; k < WHOLE_TABLES; k++)
        if (!load_table(path, k, named != NULL, folder, error))
            return false;
    folder->group_count = json_array_size(named) > 0 ? json_array_size(named) : 1;
    folder->groups = calloc(folder->group_count, sizeof *folder->groups);
    folder->frames = calloc(folder->tables[CURVES_TABLE].rows + 1, sizeof *folder->frames);
    if (!folder->groups || !folder->frames)
        return OUT_OF_MEMORY(error);
    if (!split_groups(folder, named))
        return tables_disagree(path, error);
    if (!store_frames(path, folder, error) || !store_events(path, folder, error))
        return false;
    const json_t *settings = json_object_get(folder->record, "settings");
    return !json_is_true(json_object_get(settings, "all_pairs")) ||
           store_pairs(path, folder, error);
}

void close_folder(stored_folder *folder) {
    for (size_t k = 0; k < WHOLE_TABLES; k++) {
        free(folder->tables[k].numbers);
        free(folder->tables[k].body);
        close_rows(&folder->files[k]);
    }
    for (size_t g = 0; folder->groups && g < folder->group_count; g++)
        free(folder->groups[g].pairs);
    free(folder->groups);
    free(folder->frames);
    free(folder->located);
    close_scratch(&folder->scratch);
    json_decref(folder->record);
}
