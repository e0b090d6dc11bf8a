/* Labels, empty cells and missing values are passed over: only a line's numbers count. */
#include "app/read/formats/triangle.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/read/formats/numeric.h"
#include "app/read/table/grid.h"
#include "app/read/table/header.h"

typedef struct line_reader {
    text_stream text;
    text_grid grid;
    size_t next;    /* of the grid's rows */
    buffer numbers; /* of the last line */
    size_t count;   /* of those; 0 at the end */
} line_reader;

typedef struct triangle {
    char separator;
    size_t lines, first_count, first_cells;
    bool is_lower, has_diagonal;
    double last_start;                /* the first number of the last line */
    bool starts_count, has_fractions; /* whether those first numbers rise by one */
} triangle;

static bool parse_distance(const char *cell, double *value) {
    if (!is_infinity(cell))
        return parse_number(cell, strchr(cell, ',') ? ',' : '.', value);
    *value = INFINITY;
    return *cell != '-';
}

static bool has_words_after_first(const table_row *row) {
    return has_words(&(table_row){.cells = row->cells + 1, .count = row->count - 1});
}

static bool take_numbers(const table_row *row, line_reader *r, topotip_error *error) {
    r->numbers.size = 0;
    /* "#DIV/0!" begins a damaged line, and no comment. */
    const bool is_comment =
        row->comment && !(row->hash_attached && row->count > 1 && !has_words_after_first(row));
    for (size_t i = 0; i < row->count && !is_comment && !row->malformed; i++) {
        double value;
        if (parse_distance(row->cells[i], &value) &&
            !extend(&r->numbers, &value, sizeof value, error))
            return false;
    }
    r->count = r->numbers.size / sizeof(double);
    return true;
}

/* The next line that has any numbers. */
static bool read_numbers(line_reader *r, topotip_error *error) {
    for (r->count = 0; r->count == 0;) {
        if (r->next == r->grid.row_count) {
            if (r->text.exhausted)
                return true;
            r->next = 0;
            if (!read_grid(&r->text, &r->grid, error))
                return false;
        } else if (!take_numbers(&r->grid.rows[r->next++], r, error)) {
            return false;
        }
    }
    return true;
}

/* Rewinds the source. */
static bool close_lines(line_reader *r, bool ok, topotip_error *error) {
    free_grid(&r->grid);
    free(r->text.held.data);
    free(r->numbers.data);
    return ok && rewind_bytes(r->text.source, error);
}

/* Adds the last line to the shape, and returns whether it fits. */
static bool add_line(const line_reader *r, triangle *shape) {
    const double *numbers = (const double *)r->numbers.data;
    if (shape->lines == 0) {
        shape->first_count = r->count;
        shape->first_cells = r->grid.rows[r->next - 1].count;
        shape->is_lower = r->count == 1;
        /* Above an upper triangle, 0, 1, 2... would be its header. */
        if (counts_from_zero(&r->grid.rows[r->next - 1]) && r->count > 3)
            return false;
    }
    if (numbers[shape->is_lower ? r->count - 1 : 0] != 0)
        shape->has_diagonal = false;
    shape->starts_count =
        shape->lines == 0 || (shape->starts_count && numbers[0] == shape->last_start + 1);
    shape->last_start = numbers[0];
    for (size_t k = 0; k < r->count; k++)
        shape->has_fractions = shape->has_fractions || numbers[k] != floor(numbers[k]);
    const size_t before = shape->lines++;
    return shape->is_lower ? r->count == before + 1 : r->count + before == shape->first_count;
}

/* Leaves the shape without lines unless the text is a triangle under that separator. */
static bool measure_triangle(byte_source *source, char separator, triangle *shape,
                             topotip_error *error) {
    *shape = (triangle){.separator = separator, .has_diagonal = true};
    line_reader r = {.text.source = source, .grid.separator = separator};
    bool ok = read_numbers(&r, error);
    while (ok && r.count > 0 && add_line(&r, shape))
        ok = read_numbers(&r, error);
    /* Lines of unequal lengths that began as a triangle are no table either. */
    const table_row *last = ok && r.count > 0 ? &r.grid.rows[r.next - 1] : NULL;
    if (last && shape->lines > 3 && last->count != shape->first_cells)
        ok =
            BAD_INPUT(error,
                      "%s, line %zu: has %zu numbers, which does not go on with the triangle above "
                      "it; one may be missing or damaged",
                      source->path, last->line, r.count);
    const bool is_whole = r.count == 0 && (shape->is_lower || shape->lines == shape->first_count);
    if (!is_whole || shape->lines < 2)
        shape->lines = 0;
    return close_lines(&r, ok, error);
}

/* Row `item` of the matrix, with NaN for what the triangle leaves out. */
static bool read_matrix_row(line_reader *r, const triangle *shape, size_t item, size_t size,
                            double *row, topotip_error *error) {
    const size_t off_diagonal = shape->is_lower ? item : size - 1 - item;
    const size_t count = off_diagonal + (shape->has_diagonal ? 1 : 0);
    for (size_t k = 0; k < size; k++)
        row[k] = NAN;
    if (count == 0)
        return true;
    if (!read_numbers(r, error))
        return false;
    if (r->count != count)
        return BAD_INPUT(error, "%s changed as it was read", r->text.source->path);
    memcpy(shape->is_lower ? row : row + size - count, r->numbers.data, r->numbers.size);
    return true;
}

static bool collect_triangle(byte_source *source, const triangle *shape, input_series *series,
                             topotip_error *error) {
    const size_t size = shape->lines + (shape->has_diagonal ? 0 : 1);
    double *row = calloc(size, sizeof *row);
    if (!row)
        return OUT_OF_MEMORY(error);
    line_reader r = {.text.source = source, .grid.separator = shape->separator};
    numeric_rows rows;
    bool ok =
        open_numeric_rows(source->path, size, (column_request){0}, NULL, series, &rows, error);
    const array_time time = {.value = number_frame(series)};
    begin_numeric_frame(&rows);
    for (size_t item = 0; ok && item < size; item++)
        ok = read_matrix_row(&r, shape, item, size, row, error) &&
             collect_numeric_row(&rows, row, time, error);
    close_numeric_rows(&rows);
    free(row);
    return close_lines(&r, ok, error);
}

bool try_triangle(byte_source *source, input_series *series, bool *was_read, topotip_error *error) {
    triangle shape = {0};
    for (const char *separator = SEPARATORS; *separator && shape.lines == 0; separator++)
        if (!measure_triangle(source, *separator, &shape, error))
            return false;
    *was_read = shape.lines > 0;
    if (shape.lines > 3 && shape.starts_count && shape.has_fractions)
        return BAD_INPUT(error,
                         "%s is a triangle whose lines begin with a count, which may be labels or "
                         "distances; remove the labels, or write the whole matrix",
                         source->path);
    return !*was_read || collect_triangle(source, &shape, series, error);
}
