#include "app/read/table/header.h"

#include <string.h>

#include "app/base/numbers.h"

/* Rows of units lie within so many lines below the names. */
enum { MOST_LINES_OF_UNITS = 3 };

static bool is_content(const table_row *row) {
    return !row->comment && !row->malformed;
}

size_t used_width(const table_row *row) {
    size_t width = 1;
    for (size_t i = 1; i < row->count; i++)
        if (row->cells[i][0] != '\0')
            width = i + 1;
    return width;
}

bool has_words(const table_row *row) {
    size_t failed = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        if ((is_missing(cell) && strcmp(cell, "-") != 0) || is_infinity(cell))
            failed++;
    }
    return count_values(row) + failed < row->count;
}

/* How many values the median row has, among a few evenly spaced ones; at least 1. */
static size_t median_values(const text_grid *grid) {
    enum { SAMPLES = 15 };
    size_t values[SAMPLES], median = 1;
    for (size_t k = 0; k < SAMPLES; k++) {
        const table_row *row = &grid->rows[(2 * k + 1) * grid->row_count / (2 * (size_t)SAMPLES)];
        values[k] = is_content(row) ? count_values(row) : 0;
    }
    for (size_t k = 0; k < SAMPLES; k++) {
        size_t at_least = 0;
        for (size_t other = 0; other < SAMPLES; other++)
            if (values[other] >= values[k])
                at_least++;
        if (2 * at_least > SAMPLES && values[k] > median)
            median = values[k];
    }
    return median;
}

/* The first row that is surely data: of the usual width, with as many values as the median row. */
static size_t find_first_data_row(const text_grid *grid) {
    const size_t median = median_values(grid);
    for (size_t i = 0; i < grid->row_count; i++) {
        const table_row *row = &grid->rows[i];
        if (is_content(row) && row->count == grid->usual_width && count_values(row) >= median)
            return i;
    }
    return grid->row_count;
}

bool counts_from_zero(const table_row *row) {
    const size_t first = row->cells[0][0] == '\0' ? 1 : 0;
    for (size_t i = first; i < row->count; i++)
        if (strcmp(row->cells[i], format_number((double)(i - first)).text) != 0)
            return false;
    return row->count >= first + 2;
}

/* R leaves the name of its first column, the row names, out of the header. */
static bool omits_row_names(const table_row *header, const table_row *data) {
    return header->count + 1 == data->count && header->count > 1 &&
           (is_whole_number(data->cells[0]) || !looks_like_number(data->cells[0]));
}

/* As pandas writes a table without names: an empty cell above the index, and then 0, 1, 2... */
static bool is_default_header(const table_row *row) {
    return row->cells[0][0] == '\0' && counts_from_zero(row);
}

static bool could_be_header(const table_row *row, const table_row *data) {
    if (row->malformed || row->count == 0)
        return false;
    if (!is_default_header(row) && (count_values(row) > 0 || !has_words(row)))
        return false;
    if (row->comment)
        return row->count == used_width(data);
    if (used_width(row) >= used_width(data))
        return 2 * count_filled(row) >= used_width(data);
    return omits_row_names(row, data);
}

static size_t count_spaces(const table_row *row) {
    size_t spaces = 0;
    for (size_t i = 0; i < row->count; i++)
        for (const char *c = row->cells[i]; *c; c++)
            if (*c == ' ')
                spaces++;
    return spaces;
}

/* A title is longer or wordier than the names, and a row of units comes after them. */
static bool is_better_header(const table_row *later, const table_row *earlier, size_t width) {
    if (earlier->comment || later->comment)
        return earlier->comment;
    const bool later_fits = used_width(later) == width, earlier_fits = used_width(earlier) == width;
    if (later_fits != earlier_fits)
        return later_fits;
    return later->line > earlier->line + MOST_LINES_OF_UNITS ||
           count_spaces(later) + width / 2 < count_spaces(earlier);
}

static const table_row *find_header(const text_grid *grid, size_t first_data) {
    const table_row *data = &grid->rows[first_data], *header = NULL;
    for (const table_row *row = grid->rows; row < data; row++)
        if (could_be_header(row, data) &&
            (!header || is_better_header(row, header, used_width(data))))
            header = row;
    return header;
}

/* After the first cell. Distances seldom are. */
static bool are_rising_whole_numbers(const table_row *row) {
    double last = -INFINITY, value;
    for (size_t i = 1; i < row->count; i++) {
        if (!is_whole_number(row->cells[i]) || !parse_number(row->cells[i], '.', &value) ||
            value <= last)
            return false;
        last = value;
    }
    return true;
}

/* Whether the row holds the numbers that label a matrix's columns. Then the next begins with its
 * own label, or with the diagonal's 0. */
static bool labels_matrix(const table_row *row, const table_row *next) {
    if (!is_content(row) || !is_content(next) || row->count < 2 || has_words(next))
        return false;
    /* A matrix without its diagonal also begins with an empty cell. */
    if (row->cells[0][0] == '\0')
        return !is_missing(cell_of(next, 1)) || has_words(row) || are_rising_whole_numbers(row);
    if (omits_row_names(row, next))
        return true;
    if (row->count != next->count)
        return false;
    if (has_words(row))
        return true;
    double first;
    const bool diagonal_is_next = parse_number(next->cells[0], '.', &first) && first == 0;
    return diagonal_is_next && is_whole_number(row->cells[1]) && strcmp(row->cells[1], "0") != 0;
}

static bool begins_with(const table_row *row, const char *word) {
    return is_content(row) && strcasecmp(cell_of(row, 0), word) == 0;
}

/* Its rows of names begin with "scorer", perhaps "individuals", "bodyparts" and "coords". */
static table_start find_deeplabcut_start(const text_grid *grid) {
    for (size_t i = 1; i + 1 < grid->row_count; i++) {
        const table_row *row = &grid->rows[i];
        if (!begins_with(row, "coords") || !begins_with(row - 1, "bodyparts"))
            continue;
        const bool has_individuals = i > 1 && begins_with(row - 2, "individuals");
        const table_row *data = row + 1;
        if (is_content(data) && used_width(data) <= used_width(row))
            return (table_start){
                .header = row, .data = data, .top_header = row - (has_individuals ? 2 : 1)};
    }
    return (table_start){0};
}

table_start find_table_start(const text_grid *grid, bool square) {
    const table_start tracked = find_deeplabcut_start(grid);
    if (tracked.data)
        return tracked;
    const table_row *rows = grid->rows;
    size_t first_data = grid->row_count > 0 ? find_first_data_row(grid) : 0;
    if (first_data == grid->row_count)
        return (table_start){0};
    if (first_data + 1 < grid->row_count && is_default_header(&rows[first_data]))
        first_data++;
    const table_row *header = find_header(grid, first_data);
    if (square && !header && grid->row_count > 1 && labels_matrix(&rows[0], &rows[1]))
        return (table_start){.header = &rows[0], .data = &rows[1]};
    return (table_start){.header = header, .data = &rows[first_data]};
}
