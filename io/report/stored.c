#include "io/report/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/results.h"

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

/* A frame's points are in ascending order. */
size_t find_point(const stored_results *results, size_t frame, double number) {
    row_range range = results->frames[frame].points;
    while (range.start < range.end) {
        const size_t middle = (range.start + range.end) / 2;
        const double found = number_at(&results->points, middle, POINT_NUMBER);
        if (found == number)
            return middle;
        range =
            found < number ? (row_range){middle + 1, range.end} : (row_range){range.start, middle};
    }
    return results->frames[frame].points.end;
}

static bool starts_with(const text_row *header, const char *names) {
    for (size_t i = 0; *names; i++) {
        const size_t length = strcspn(names, ",");
        if (i == header->count || strlen(header->cells[i]) != length ||
            strncmp(header->cells[i], names, length) != 0)
            return false;
        names += length + (names[length] == ',');
    }
    return true;
}

/* The columns from `first_number` to the last one named must hold numbers. */
static bool parse_table(const char *path, const char *names, size_t first_number,
                        const text_grid *grid, stored_table *table, topotip_error *error) {
    if (grid->row_count == 0 || !starts_with(&grid->rows[0], names))
        return FAIL(error, "%s does not begin with the columns %s", path, names);
    table->names = grid->rows[0].cells;
    table->body = grid->rows + 1;
    table->rows = grid->row_count - 1;
    table->columns = grid->rows[0].count;
    table->numbers = calloc(grid->row_count, table->columns * sizeof(double));
    if (!table->numbers)
        return OUT_OF_MEMORY(error);
    size_t named = 1;
    for (const char *c = names; *c; c++)
        named += *c == ',';
    for (size_t row = 0; row < table->rows; row++) {
        bool sound = grid->rows[row + 1].count == table->columns;
        for (size_t column = 0; sound && column < table->columns; column++) {
            const char *cell = text_at(table, row, column);
            char *end;
            const double value = strtod(cell, &end);
            const bool is_number = *cell && !*end && isfinite(value);
            table->numbers[row * table->columns + column] = is_number ? value : NAN;
            sound = is_number || column < first_number || column >= named;
        }
        if (!sound)
            return FAIL(error, "%s, line %zu: is not as topotip wrote it", path,
                        grid->rows[row + 1].line);
    }
    return true;
}

/* Each row's group ends up just before its first cell. */
static bool open_table(const char *path, size_t number, bool grouped, stored_folder *folder,
                       topotip_error *error) {
    static const struct {
        const char *file, *names;
        size_t first_number;
    } layouts[STORED_TABLES] = {
        {"curves.csv", "time,tau,observed", 0},
        {"events.csv", "kind,time,earliest,latest,p_value", EVENT_TIME},
        {"bars.csv", "time,cycle,dim,birth,death,track", 0},
        {"edges.csv", "time,cycle,from,to", 0},
        {"points.csv", "time,point", 0},
    };
    const short_path file = inside(path, layouts[number].file);
    text_grid *grid = &folder->grids[number];
    if (!read_csv_grid(file.text, grid, error))
        return false;
    for (text_row *row = grid->rows; grouped && row < grid->rows + grid->row_count; row++)
        if (row->count > 0) {
            row->cells++;
            row->count--;
        }
    return parse_table(file.text, layouts[number].names, layouts[number].first_number, grid,
                       &folder->tables[number], error);
}

static bool open_record(const char *path, stored_folder *folder, topotip_error *error) {
    folder->record = json_load_file(inside(path, "run.json").text, 0, NULL);
    const json_int_t format = json_integer_value(json_object_get(folder->record, "format_version"));
    if (format > RESULTS_FORMAT)
        return FAIL(error, "%s has results of format %lld, which needs a later topotip", path,
                    format);
    return format > 0 ||
           FAIL(error,
                "%s holds no finished results of `topotip run`: its run.json is absent or damaged",
                path);
}

/* The rows after `previous` that have this time. */
static row_range rows_at(const stored_table *table, row_range previous, double time) {
    row_range range = {previous.end, previous.end};
    while (range.end < table->rows && number_at(table, range.end, TIME_COLUMN) == time)
        range.end++;
    return range;
}

/* Returns whether the tables describe the same frames. */
static bool index_frames(stored_results *r) {
    stored_frame frame = {0};
    r->field_column = column_named(&r->points, "field");
    if (r->field_column == r->points.columns || r->field_column < POINT_COORDINATES + r->dimension)
        return false;
    for (size_t i = 0; i < r->curves.rows; i++) {
        const double time = number_at(&r->curves, i, TIME_COLUMN);
        frame = (stored_frame){rows_at(&r->points, frame.points, time),
                               rows_at(&r->bars, frame.bars, time),
                               rows_at(&r->edges, frame.edges, time)};
        r->frames[i] = frame;
        if (frame.points.end == frame.points.start ||
            frame.points.end - frame.points.start > TOPOTIP_MAX_POINTS)
            return false;
        for (size_t row = frame.points.start; row < frame.points.end; row++)
            for (size_t column = POINT_COORDINATES; column <= r->field_column; column++)
                if (isnan(number_at(&r->points, row, column)))
                    return false;
        for (size_t edge = frame.edges.start; edge < frame.edges.end; edge++) {
            const double cycle = number_at(&r->edges, edge, EDGE_CYCLE);
            if (cycle < 0 || cycle >= (double)(frame.bars.end - frame.bars.start) ||
                find_point(r, i, number_at(&r->edges, edge, EDGE_FROM)) == frame.points.end ||
                find_point(r, i, number_at(&r->edges, edge, EDGE_TO)) == frame.points.end)
                return false;
        }
    }
    return r->curves.rows > 0 && frame.points.end == r->points.rows &&
           frame.bars.end == r->bars.rows && frame.edges.end == r->edges.rows;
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
    stored_table rest[STORED_TABLES];
    memcpy(rest, folder->tables, sizeof rest);
    stored_frame *frames = folder->frames;
    for (size_t g = 0; g < folder->group_count && rest[0].rows > 0; g++) {
        const char *group = named ? rest[0].body[0].cells[-1] : NULL;
        stored_results *r = &folder->groups[g];
        stored_table *tables[STORED_TABLES] = {&r->curves, &r->events, &r->bars, &r->edges,
                                               &r->points};
        for (size_t k = 0; k < STORED_TABLES; k++)
            *tables[k] = take_group(&rest[k], group);
        r->record = folder->record;
        r->name = json_string_value(json_object_get(json_array_get(named, g), "name"));
        r->dimension = json_array_size(
            json_object_get(json_object_get(folder->record, "columns"), "coordinates"));
        r->frames = frames;
        frames += r->curves.rows;
        if (r->dimension == 0 || (named && !r->name) || !index_frames(r))
            return false;
    }
    size_t left_over = 0;
    for (size_t k = 0; k < STORED_TABLES; k++)
        left_over += rest[k].rows;
    return left_over == 0 && folder->groups[folder->group_count - 1].frames;
}

bool open_folder(const char *path, stored_folder *folder, topotip_error *error) {
    *folder = (stored_folder){0};
    if (!open_record(path, folder, error))
        return false;
    const json_t *named = json_object_get(folder->record, "groups");
    for (size_t k = 0; k < STORED_TABLES; k++)
        if (!open_table(path, k, named != NULL, folder, error))
            return false;
    folder->group_count = json_array_size(named) > 0 ? json_array_size(named) : 1;
    folder->groups = calloc(folder->group_count, sizeof *folder->groups);
    folder->frames = calloc(folder->tables[0].rows + 1, sizeof *folder->frames);
    if (!folder->groups || !folder->frames)
        return OUT_OF_MEMORY(error);
    return split_groups(folder, named) ||
           FAIL(error, "the tables in %s do not agree with each other", path);
}

void close_folder(stored_folder *folder) {
    for (size_t k = 0; k < STORED_TABLES; k++) {
        free(folder->tables[k].numbers);
        free_grid(&folder->grids[k]);
    }
    free(folder->groups);
    free(folder->frames);
    json_decref(folder->record);
}
