#include "app/read/table/grid.h"

#include <string.h>

#include "app/base/limits.h"

const char SEPARATORS[] = "\t;|, ";

/* The rows from which the separator and the usual width are judged. */
enum { SAMPLE_ROWS = 200, HEAD_ROWS = 40 };

/* "1,5" is two cells sooner than one number, so a table of one column scores this much less. */
static const double ONE_COLUMN_FACTOR = 0.1;

/* Splitting at spaces can only be right if it scores this much better than the others. */
static const double SPACES_MARGIN = 1.2;

/* Writes the first of the commonest widths, and returns how many rows have it. */
static size_t find_usual_width(const size_t *widths, size_t count, size_t *usual) {
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < count; j++)
            if (widths[j] == widths[i])
                alike++;
        if (alike > most) {
            most = alike;
            *usual = widths[i];
        }
    }
    return most;
}

/* Sets the usual width, and returns how much the grid looks like a table of values: the share of
 * its cells that are values, times the share of its rows of values that have the usual width. */
static double score_grid(text_grid *grid) {
    size_t widths[SAMPLE_ROWS], sampled = 0, values = 0, cells = 0;
    for (size_t i = 0; i < grid->row_count && sampled < SAMPLE_ROWS; i++) {
        const table_row *row = &grid->rows[i];
        if (row->comment)
            continue;
        cells += count_filled(row);
        if (row->malformed) {
            cells++; /* the one with the stray quote */
            continue;
        }
        const size_t found = count_values(row);
        values += found;
        if (found > 0)
            widths[sampled++] = row->count;
    }
    if (sampled == 0)
        return 0;
    const size_t usual_rows = find_usual_width(widths, sampled, &grid->usual_width);
    const double factor = grid->usual_width > 1 ? 1 : ONE_COLUMN_FACTOR;
    return factor * (double)values / (double)cells * (double)usual_rows / (double)sampled;
}

/* Cuts the sample after `most` lines that are neither empty nor comments, and returns how many of
 * those it has. */
static size_t sample_lines(text_stream *sample, size_t most) {
    const char *place = sample->next;
    size_t rows = 0;
    while (place < sample->end && rows < most) {
        const char first = place[strspn(place, " \t")];
        const size_t length = skip_line(&place);
        if (length > 0 && first != '#')
            rows++;
    }
    sample->end = sample->next + (place - sample->next);
    return rows;
}

/* Unless the grid has one, takes the separator under which the first rows score best. */
static bool find_separator(const text_stream *text, text_grid *grid, topotip_error *error) {
    if (grid->separator)
        return true;
    const bool has_long_lines = text->end - text->next > LONGEST_LINE / 8;
    double best_score = 0;
    grid->separator = ',';
    for (const char *separator = SEPARATORS; *separator; separator++) {
        text_stream lines = *text;
        text_grid sample = {0};
        sample_lines(&lines, has_long_lines ? HEAD_ROWS : SAMPLE_ROWS);
        const bool was_split = split_text(&lines, true, *separator, &sample);
        const double score = was_split ? score_grid(&sample) : 0;
        if (score > best_score * (*separator == ' ' ? SPACES_MARGIN : 1)) {
            grid->separator = *separator;
            best_score = score;
            grid->usual_width = sample.usual_width;
        }
        free_grid(&sample);
        if (!was_split)
            return OUT_OF_MEMORY(error);
    }
    return true;
}

static bool is_full(const text_stream *text) {
    return text->exhausted || text->end - text->next > LONGEST_LINE;
}

/* The first block has enough rows to tell a table's header from its data. */
static bool read_head(text_stream *text, text_grid *grid, topotip_error *error) {
    text_stream lines;
    do {
        if (!read_more_text(text, error))
            return false;
        lines = *text;
    } while (sample_lines(&lines, HEAD_ROWS) < HEAD_ROWS && !is_full(text));
    return find_separator(text, grid, error);
}

bool read_grid(text_stream *text, text_grid *grid, topotip_error *error) {
    do {
        free_grid(grid);
        const bool was_read =
            text->next ? read_more_text(text, error) : read_head(text, grid, error);
        if (!was_read)
            return false;
        /* A quote that stays open for longer than this is taken to be stray. */
        const bool last = text->exhausted || text->end - text->next > 3 * (long)LONGEST_LINE;
        if (!split_text(text, last, grid->separator, grid))
            return OUT_OF_MEMORY(error);
    } while (grid->row_count == 0 && !text->exhausted);
    return true;
}

bool read_whole_grid(text_stream *text, text_grid *grid, topotip_error *error) {
    while (!text->exhausted)
        if (!read_more_text(text, error))
            return false;
    return find_separator(text, grid, error) && read_grid(text, grid, error);
}
