#include "io/report/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/results.h"

size_t column_named(const stored_table *table, const char *name) {
    size_t column = 0;
    while (column < table->columns && strcmp(table->grid.rows[0].cells[column], name) != 0)
        column++;
    return column;
}

double number_at(const stored_table *table, size_t row, size_t column) {
    return column < table->columns ? table->numbers[row * table->columns + column] : NAN;
}

const char *text_at(const stored_table *table, size_t row, size_t column) {
    return column < table->columns ? table->grid.rows[row + 1].cells[column] : "";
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
                        stored_table *table, topotip_error *error) {
    const text_grid *grid = &table->grid;
    if (grid->row_count == 0 || !starts_with(&grid->rows[0], names))
        return FAIL(error, "%s does not begin with the columns %s", path, names);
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

static bool open_table(const char *folder, const char *name, const char *names, size_t first_number,
                       stored_table *table, topotip_error *error) {
    const short_path path = inside(folder, name);
    return read_csv_grid(path.text, &table->grid, error) &&
           parse_table(path.text, names, first_number, table, error);
}

static bool open_record(const char *folder, stored_results *results, topotip_error *error) {
    results->record = json_load_file(inside(folder, "run.json").text, 0, NULL);
    const json_int_t format =
        json_integer_value(json_object_get(results->record, "format_version"));
    results->dimension = json_array_size(
        json_object_get(json_object_get(results->record, "columns"), "coordinates"));
    if (format > RESULTS_FORMAT)
        return FAIL(error, "%s has results of format %lld, which needs a later topotip", folder,
                    format);
    return (format > 0 && results->dimension > 0) ||
           FAIL(error,
                "%s holds no finished results of `topotip run`: its run.json is absent or damaged",
                folder);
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

bool open_results(const char *folder, stored_results *r, topotip_error *error) {
    *r = (stored_results){0};
    if (!open_record(folder, r, error) ||
        !open_table(folder, "curves.csv", "time,tau,observed", 0, &r->curves, error) ||
        !open_table(folder, "events.csv", "kind,time,earliest,latest", EVENT_TIME, &r->events,
                    error) ||
        !open_table(folder, "bars.csv", "time,cycle,dim,birth,death,track", 0, &r->bars, error) ||
        !open_table(folder, "edges.csv", "time,cycle,from,to", 0, &r->edges, error) ||
        !open_table(folder, "points.csv", "time,point", 0, &r->points, error))
        return false;
    r->frames = calloc(r->curves.rows + 1, sizeof *r->frames);
    if (!r->frames)
        return OUT_OF_MEMORY(error);
    return index_frames(r) || FAIL(error, "the tables in %s do not agree with each other", folder);
}

void close_results(stored_results *r) {
    stored_table *tables[] = {&r->curves, &r->events, &r->bars, &r->edges, &r->points};
    for (size_t i = 0; i < sizeof tables / sizeof *tables;
         i++) { // NOLINT(bugprone-sizeof-expression)
        free(tables[i]->numbers);
        free_grid(&tables[i]->grid);
    }
    free(r->frames);
    json_decref(r->record);
}
