#include "app/read/table/grid.h"

#include <string.h>

#include "app/base/limits.h"

/* In order of preference. A space stands for any run of spaces and tabs. */
static const char SEPARATORS[] = "\t;|, ";

/* The rows from which the separator and the usual width are judged. */
enum { SAMPLE_ROWS = 200, HEAD_ROWS = 40 };

/* Sets the usual width, and returns how much the grid looks like a table of values, from 0 to 1. */
static double judge(text_grid *grid) {
    size_t widths[SAMPLE_ROWS], sampled = 0, values = 0, cells = 0, most = 0;
    for (size_t i = 0; i < grid->row_count && sampled < SAMPLE_ROWS; i++) {
        const table_row *row = &grid->rows[i];
        const size_t found = row->comment || row->malformed ? 0 : count_values(row);
        values += found;
        cells += row->comment ? 0 : count_filled(row) + row->malformed;
        if (found > 0)
            widths[sampled++] = row->count;
    }
    for (size_t i = 0; i < sampled; i++) {
        size_t alike = 0;
        for (size_t j = 0; j < sampled; j++)
            alike += widths[j] == widths[i];
        if (alike > most) {
            most = alike;
            grid->usual_width = widths[i];
        }
    }
    if (most == 0)
        return 0;
    /* "1,5" is two cells sooner than one number. */
    return (grid->usual_width > 1 ? 1 : 0.1) * (double)values / (double)cells * (double)most /
           (double)sampled;
}

/* Returns how many of the first lines are neither empty nor comments, up to `most`. */
static size_t sample_lines(text_stream *sample, size_t most) {
    const char *place = sample->next;
    size_t rows = 0;
    while (place < sample->end && rows < most) {
        const char first = place[strspn(place, " \t")];
        rows += skip_line(&place) > 0 && first != '#';
    }
    sample->end = sample->next + (place - sample->next);
    return rows;
}

static bool find_separator(const text_stream *text, text_grid *grid) {
    double best_score = 0;
    grid->separator = ',';
    for (const char *separator = SEPARATORS; *separator; separator++) {
        text_stream lines = *text;
        text_grid sample = {0};
        sample_lines(&lines, text->end - text->next > LONGEST_LINE / 8 ? HEAD_ROWS : SAMPLE_ROWS);
        const bool was_split = split_text(&lines, true, *separator, &sample);
        const double score = was_split ? judge(&sample) : 0;
        /* Splitting at spaces too can only be right if it is plainly better. */
        if (score > best_score * (*separator == ' ' ? 1.2 : 1)) {
            grid->separator = *separator;
            best_score = score;
            grid->usual_width = sample.usual_width;
        }
        free_grid(&sample);
        if (!was_split)
            return false;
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
    return grid->separator || find_separator(text, grid) || OUT_OF_MEMORY(error);
}

bool read_grid(text_stream *text, text_grid *grid, topotip_error *error) {
    do {
        free_grid(grid);
        if (!(text->next ? read_more_text(text, error) : read_head(text, grid, error)))
            return false;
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
    return (grid->separator || find_separator(text, grid) || OUT_OF_MEMORY(error)) &&
           read_grid(text, grid, error);
}
