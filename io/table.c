#include "io/table.h"

#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"

static bool is_content(const text_row *row) {
    return !row->comment && !row->malformed;
}

/* Without the empty cells at its end. No row is wholly empty. */
static size_t used_width(const text_row *row) {
    size_t width = 1;
    for (size_t i = 1; i < row->count; i++)
        width = row->cells[i][0] != '\0' ? i + 1 : width;
    return width;
}

/* Whether the row holds text that is not a value, nor a failed one such as "NaN", "inf" or "#N/A".
 * A dash counts as text, since a row of units has them. */
static bool has_words(const text_row *row) {
    size_t failed = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *cell = row->cells[i];
        failed += (is_missing(cell) && strcmp(cell, "-") != 0) || is_infinity(cell);
    }
    return count_values(row) + failed < row->count;
}

/* The first row that is surely data: of the usual width, with as many values as the median row. */
static size_t find_solid_row(const text_grid *grid) {
    enum { SAMPLES = 15 };
    size_t values[SAMPLES], median = 1;
    for (size_t k = 0; k < SAMPLES; k++) {
        const text_row *row = &grid->rows[(2 * k + 1) * grid->row_count / (2 * (size_t)SAMPLES)];
        values[k] = is_content(row) ? count_values(row) : 0;
    }
    for (size_t k = 0; k < SAMPLES; k++) {
        size_t at_least = 0;
        for (size_t other = 0; other < SAMPLES; other++)
            at_least += values[other] >= values[k];
        if (2 * at_least > SAMPLES && values[k] > median)
            median = values[k];
    }
    size_t first = 0;
    while (first < grid->row_count &&
           !(is_content(&grid->rows[first]) && grid->rows[first].count == grid->usual_width &&
             count_values(&grid->rows[first]) >= median))
        first++;
    return first;
}

/* Whether the cells, after perhaps an empty one, are 0, 1, 2...: pandas's default names. */
static bool counts_from_zero(const text_row *row) {
    const size_t first = row->cells[0][0] == '\0';
    for (size_t i = first; i < row->count; i++)
        if (strcmp(row->cells[i], format_number((double)(i - first)).text) != 0)
            return false;
    return row->count >= first + 2;
}

/* R leaves the name of its first column, the row names, out of the header. */
static bool omits_row_names(const text_row *header, const text_row *data) {
    return header->count + 1 == data->count && header->count > 1 &&
           (is_whole_number(data->cells[0]) || !looks_like_number(data->cells[0]));
}

static bool could_be_header(const text_row *row, const text_row *data) {
    if (row->malformed || row->count == 0)
        return false;
    const bool numbered = row->cells[0][0] == '\0' && counts_from_zero(row);
    if (!numbered && (count_values(row) > 0 || !has_words(row)))
        return false;
    if (row->comment)
        return row->count == used_width(data);
    if (used_width(row) >= used_width(data))
        return 2 * count_filled(row) >= used_width(data);
    return omits_row_names(row, data);
}

static size_t count_spaces(const text_row *row) {
    size_t spaces = 0;
    for (size_t i = 0; i < row->count; i++)
        for (const char *c = row->cells[i]; *c; c++)
            spaces += *c == ' ';
    return spaces;
}

/* A title is longer or wordier than the names, and a row of units comes after them. */
static bool is_better_header(const text_row *later, const text_row *earlier, size_t width) {
    if (earlier->comment || later->comment)
        return earlier->comment;
    const bool later_fits = used_width(later) == width, earlier_fits = used_width(earlier) == width;
    if (later_fits != earlier_fits)
        return later_fits;
    return later->line > earlier->line + 3 ||
           count_spaces(later) + width / 2 < count_spaces(earlier);
}

static const text_row *find_header(const text_grid *grid, size_t solid) {
    const text_row *data = &grid->rows[solid], *header = NULL;
    for (const text_row *row = grid->rows; row < data; row++)
        if (could_be_header(row, data) &&
            (!header || is_better_header(row, header, used_width(data))))
            header = row;
    return header;
}

/* Above the first solid row, a row that might be damaged data is kept, so that it is reported. */
static bool is_preamble(const text_row *row, const text_row *header, size_t width) {
    if (header && row <= header)
        return true;
    if (row->malformed)
        return !header;
    return has_words(row) && (count_values(row) == 0 || (!header && count_filled(row) != width));
}

/* Among the data, "#DIV/0!,1" and a label such as "#1f77b4" begin rows, not comments. "#1,2" is a
 * row commented out, unless the first column holds labels. */
static void reclaim_hashed_rows(text_grid *grid, const text_row *header, const text_row *data) {
    const bool labelled = !looks_like_number(data->cells[0]) && !looks_like_date(data->cells[0]);
    for (text_row *row = grid->rows; row < grid->rows + grid->row_count; row++) {
        if (!row->hash_attached || row->malformed || (header && row <= header) ||
            row->count != data->count || count_values(row) + 1 < count_values(data) ||
            count_values(row) == 0)
            continue;
        if (labelled || count_values(row) < count_values(data)) {
            row->comment = false;
            row->cells[0]--;
        }
    }
}

/* As where files were joined end to end. */
static bool repeats_header(const text_row *row, const text_row *header) {
    if (row->count != header->count)
        return false;
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(row->cells[i], header->cells[i]) != 0)
            return false;
    return true;
}

static bool name_columns(input_table *t, const text_row *header, const text_row *data) {
    const size_t offset = header && used_width(header) < used_width(data) ? 1 : 0;
    t->has_header = header != NULL;
    t->width = header ? used_width(header) + offset : used_width(data);
    t->names = calloc(t->width, sizeof *t->names);
    for (size_t i = 0; t->names && i < t->width; i++) {
        const number_text number = format_number((double)(i + 1));
        t->names[i] = strdup(!header ? number.text : i < offset ? "" : header->cells[i - offset]);
        if (!t->names[i])
            return false;
    }
    return t->names != NULL;
}

static bool check_row(const input_table *t, const text_row *row, topotip_error *error) {
    if (row->malformed)
        return FAIL(error, "%s, line %zu: a quote is out of place or never closed", t->path,
                    row->line);
    /* Between spaces there is no telling which cell of a short row is the absent one. */
    if (used_width(row) > t->width || (row->count < t->width && row->count != t->grid.usual_width))
        return FAIL(error, "%s, line %zu: has %zu cells, but the table has %zu columns", t->path,
                    row->line, row->count, t->width);
    return true;
}

/* A first row of 0,1 is a header if pandas wrote it. It passes for a point where others are like
 * it. */
static bool check_first_row(const input_table *t, topotip_error *error) {
    if (t->has_header || t->row_count < 4 || !counts_from_zero(&t->rows[0]))
        return true;
    for (size_t i = 1; i < t->row_count; i++)
        for (size_t column = 0; column < t->width; column++)
            if (!strcmp(cell_of(t, i, column), "0") || !strcmp(cell_of(t, i, column), "1"))
                return true;
    return FAIL(error,
                "%s, line %zu: could be column numbers or a point; replace it by a header of "
                "names, or put one above it",
                t->path, t->rows[0].line);
}

bool read_table(const char *path, input_table *t, topotip_error *error) {
    *t = (input_table){.path = path};
    text_grid *grid = &t->grid;
    if (!read_grid(path, grid, error))
        return false;
    size_t solid = grid->row_count > 0 ? find_solid_row(grid) : 0;
    if (solid + 1 < grid->row_count && grid->rows[solid].cells[0][0] == '\0' &&
        counts_from_zero(&grid->rows[solid]))
        solid++;
    if (solid == grid->row_count)
        return FAIL(error, "%s has no rows of numbers", path);
    const text_row *found = find_header(grid, solid);
    const text_row header = found ? *found : (text_row){0}; /* the rows are moved up below */
    if (!name_columns(t, found, &grid->rows[solid]))
        return OUT_OF_MEMORY(error);
    reclaim_hashed_rows(grid, found, &grid->rows[solid]);
    t->rows = grid->rows;
    for (size_t i = 0; i < grid->row_count; i++) {
        const text_row *row = &grid->rows[i];
        if (row->comment || (i < solid && is_preamble(row, found, t->width)) ||
            (found && repeats_header(row, &header)))
            continue;
        if (!check_row(t, row, error))
            return false;
        grid->rows[t->row_count++] = *row;
    }
    return t->row_count > 0 ? check_first_row(t, error)
                            : FAIL(error, "%s has no rows of numbers", path);
}

void free_table(input_table *t) {
    for (size_t i = 0; t->names && i < t->width; i++)
        free(t->names[i]);
    free(t->names);
    free_grid(&t->grid);
}
