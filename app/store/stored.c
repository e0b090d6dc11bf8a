#include "app/store/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/json.h"
#include "app/store/checksums.h"
#include "app/store/format.h"
#include "app/store/listing.h"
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

/* The columns that a table must begin with, and which of them must hold numbers. */
static const struct {
    const char *file, *names;
    size_t first_number, numbers;
} LAYOUTS[WHOLE_TABLES] = {
    [CURVES_TABLE] = {"curves.csv", "time,tau,observed", TIME_COLUMN, 3},
    [EVENTS_TABLE] = {"events.csv", "kind,time,earliest,latest,p_value", EVENT_TIME, 4},
};

static bool load_table(const char *path, size_t which, bool grouped, stored_folder *folder,
                       topotip_error *error) {
    stored_rows *file = &folder->files[which];
    stored_table *table = &folder->tables[which];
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
    stored_table taken = *rest;
    taken.rows = 0;
    while (taken.rows < rest->rows && (!group || strcmp(rest->body[taken.rows].group, group) == 0))
        taken.rows++;
    rest->rows -= taken.rows;
    rest->body += taken.rows;
    rest->numbers += taken.rows * rest->columns;
    return taken;
}

/* Returns whether the tables agree. `named` is run.json's list of groups, or NULL. */
static bool split_groups(stored_folder *folder, const json_t *named) {
    const json_t *columns = json_object_get(folder->record, "columns");
    const size_t dimension = json_array_size(json_object_get(columns, "coordinates"));
    stored_table curves = folder->tables[CURVES_TABLE], events = folder->tables[EVENTS_TABLE];
    stored_frame *frames = folder->frames;
    for (size_t g = 0; g < folder->group_count; g++) {
        const char *name = json_string_value(json_object_get(json_array_get(named, g), "name"));
        if (curves.rows == 0 || dimension == 0 || (named && !name))
            return false;
        const char *group = curves.body[0].group;
        folder->groups[g] = (stored_results){.record = folder->record,
                                             .name = name,
                                             .curves = take_group(&curves, group),
                                             .events = take_group(&events, group),
                                             .frames = frames,
                                             .scratch = &folder->scratch,
                                             .dimension = dimension};
        frames += folder->groups[g].curves.rows;
    }
    return curves.rows == 0 && events.rows == 0;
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
    if (!store_frames(path, folder, error))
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
    close_scratch(&folder->scratch);
    json_decref(folder->record);
}
