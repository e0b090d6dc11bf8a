#include "app/store/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/json.h"
#include "app/store/folder.h"
#include "app/store/format.h"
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

static bool hold_table(const char *path, size_t number, bool grouped, stored_folder *folder,
                       topotip_error *error) {
    static const struct {
        const char *file, *names;
        size_t first_number, numbers;
    } layouts[WHOLE_TABLES] = {
        {"curves.csv", "time,tau,observed", TIME_COLUMN, 3},
        {"events.csv", "kind,time,earliest,latest,p_value", EVENT_TIME, 4},
    };
    stored_rows *file = &folder->files[number];
    stored_table *table = &folder->tables[number];
    if (!open_rows(path, layouts[number].file, layouts[number].names, grouped, true, file, error))
        return false;
    *table = (stored_table){file->grid.row_count - 1, file->columns,
                            calloc(file->grid.row_count, file->columns * sizeof(double)),
                            file->row->cells, file->row + 1};
    for (double *numbers = table->numbers; numbers; numbers += table->columns) {
        if (!next_row(file, error))
            return false;
        if (!file->row)
            return true;
        if (!take_numbers(file, layouts[number].first_number, layouts[number].numbers, numbers,
                          error))
            return false;
        for (size_t column = 0; column < table->columns; column++)
            numbers[column] = number_in(file->row, column);
    }
    return OUT_OF_MEMORY(error);
}

bool open_record(const char *path, stored_folder *folder, topotip_error *error) {
    if (!load_json(join_path(path, RECORD_NAME).text, &folder->record, error))
        return false;
    const json_int_t format = json_integer_value(json_object_get(folder->record, "format_version"));
    if (format > RESULTS_FORMAT)
        return FILE_ERROR(error, "%s has results of format %lld, which needs a later topotip", path,
                          format);
    if (format <= 0 && path_exists(join_path(path, INCOMPLETE_NAME).text))
        return FILE_ERROR(error,
                          "%s is incomplete: its run was stopped, and the same " EITHER(
                              "command", "call") " resumes it",
                          path);
    return format > 0 ||
           FILE_ERROR(error,
                      "%s holds no finished results of " EITHER(
                          "`topotip run`", "a run") ": its run.json is absent or damaged",
                      path);
}

/* Splits off the leading rows that belong to `group`, which is NULL for all of them. */
static stored_table take_group(stored_table *rest, const char *group) {
    stored_table taken = *rest;
    taken.rows = 0;
    while (taken.rows < rest->rows &&
           (!group || strcmp(rest->body[taken.rows].cells[-1], group) == 0))
        taken.rows++;
    rest->rows -= taken.rows;
    rest->body += taken.rows;
    rest->numbers += taken.rows * rest->columns;
    return taken;
}

/* Returns whether the tables agree. `named` is the record's list of groups, or NULL. */
static bool split_groups(stored_folder *folder, const json_t *named) {
    stored_table rest[WHOLE_TABLES];
    memcpy(rest, folder->tables, sizeof rest);
    stored_frame *frames = folder->frames;
    for (size_t g = 0; g < folder->group_count && rest[0].rows > 0; g++) {
        const char *group = named ? rest[0].body[0].cells[-1] : NULL;
        stored_results *r = &folder->groups[g];
        r->curves = take_group(&rest[0], group);
        r->events = take_group(&rest[1], group);
        r->scratch = &folder->scratch;
        r->record = folder->record;
        r->name = json_string_value(json_object_get(json_array_get(named, g), "name"));
        r->dimension = json_array_size(
            json_object_get(json_object_get(folder->record, "columns"), "coordinates"));
        r->frames = frames;
        frames += r->curves.rows;
        if (r->dimension == 0 || (named && !r->name))
            return false;
    }
    size_t left_over = 0;
    for (size_t k = 0; k < WHOLE_TABLES; k++)
        left_over += rest[k].rows;
    return left_over == 0 && folder->groups[folder->group_count - 1].frames;
}

bool open_folder(const char *path, const volatile int *cancel, stored_folder *folder,
                 topotip_error *error) {
    *folder = (stored_folder){.cancel = cancel};
    if (!open_record(path, folder, error))
        return false;
    const json_t *named = json_object_get(folder->record, "groups");
    for (size_t g = 0; g < json_array_size(named); g++)
        json_object_del(json_array_get(named, g), "frames");
    for (size_t k = 0; k < WHOLE_TABLES; k++)
        if (!hold_table(path, k, named != NULL, folder, error))
            return false;
    folder->group_count = json_array_size(named) > 0 ? json_array_size(named) : 1;
    folder->groups = calloc(folder->group_count, sizeof *folder->groups);
    folder->frames = calloc(folder->tables[0].rows + 1, sizeof *folder->frames);
    if (!folder->groups || !folder->frames)
        return OUT_OF_MEMORY(error);
    const json_t *settings = json_object_get(folder->record, "settings");
    json_object_del(folder->record, "frames"); /* which is long, and is not drawn */
    return (split_groups(folder, named) || tables_disagree(path, error)) &&
           store_frames(path, folder, error) &&
           (!json_is_true(json_object_get(settings, "all_pairs")) ||
            store_pairs(path, folder, error));
}

void close_folder(stored_folder *folder) {
    for (size_t k = 0; k < WHOLE_TABLES; k++) {
        free(folder->tables[k].numbers);
        close_rows(&folder->files[k]);
    }
    for (size_t g = 0; folder->groups && g < folder->group_count; g++)
        free(folder->groups[g].pairs);
    free(folder->groups);
    free(folder->frames);
    close_scratch(&folder->scratch);
    json_decref(folder->record);
}
