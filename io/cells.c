#include "io/cells.h"

#include <csv.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "io/dates.h"
#include "io/numbers.h"

/* In order of preference. A space stands for any run of spaces and tabs. */
static const char SEPARATORS[] = "\t;|, ";

/* The rows from which the separator and the usual width are judged. */
enum { SAMPLE_ROWS = 200 };

typedef struct splitter {
    text_grid *grid;
    struct csv_parser parser;
    char separator;
    text_row row; /* the one being read */
    bool row_open;
    char *free_characters;
} splitter;

static bool read_text(const char *path, char **text, topotip_error *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return FAIL(error, "%s: %s", path, strerror(errno));
    size_t capacity = 0;
    errno = 0;
    const ssize_t length = getdelim(text, &capacity, '\0', file); /* to the end, if it is text */
    const int cause = length < 0 || ferror(file) ? errno : 0;
    if (file != stdin)
        fclose(file);
    if (cause != 0)
        return FAIL(error, "%s: %s", path, strerror(cause));
    if (length <= 0)
        return FAIL(error, "%s is empty", path);
    if ((*text)[length - 1] == '\0')
        return FAIL(error,
                    "%s is not UTF-8 text: it is compressed, binary or UTF-16. Unpack it, or save "
                    "it as \"CSV UTF-8\"",
                    path);
    return true;
}

size_t count_values(const text_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += looks_like_number(row->cells[i]) || looks_like_date(row->cells[i]);
    return count;
}

size_t count_filled(const text_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += row->cells[i][0] != '\0';
    return count;
}

/* libcsv passes NULL for a cell that is empty and unquoted. */
static void take_cell(void *characters, size_t length, void *context) {
    splitter *s = context;
    if (!characters && s->separator == ' ')
        return;
    s->row.cells[s->row.count++] = s->free_characters;
    if (characters)
        memcpy(s->free_characters, characters, length);
    s->free_characters[length] = '\0';
    s->free_characters += length + 1;
}

static void take_row(int terminator, void *context) {
    (void)terminator;
    splitter *s = context;
    if (s->row.malformed || count_filled(&s->row) > 0)
        s->grid->rows[s->grid->row_count++] = s->row;
    s->row = (text_row){.cells = s->row.cells + s->row.count};
    s->row_open = false;
}

static void abandon_row(splitter *s) {
    csv_set_opts(&s->parser, CSV_EMPTY_IS_NULL); /* a strict csv_fini would not reset the parser */
    csv_fini(&s->parser, NULL, NULL, NULL);
    csv_set_opts(&s->parser, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    s->row.malformed = true;
    take_row(0, s);
}

static bool feed(splitter *s, const char *text, size_t length) {
    return csv_parse(&s->parser, text, length, take_cell, take_row, s) == length;
}

/* libcsv takes one separator, so tabs become spaces where either separates. */
static bool feed_line(splitter *s, const char *text, size_t length) {
    for (const char *tab; s->separator == ' ' && (tab = memchr(text, '\t', length));) {
        if (!feed(s, text, (size_t)(tab - text)) || !feed(s, " ", 1))
            return false;
        length -= (size_t)(tab + 1 - text);
        text = tab + 1;
    }
    return feed(s, text, length) && feed(s, "\n", 1);
}

/* Returns how much of the line to skip. */
static size_t open_row(splitter *s, const char *text, size_t length, size_t line) {
    const char *first = text + strspn(text, " \t");
    s->row.line = line;
    s->row.comment = *first == '#';
    s->row.hash_attached = s->row.comment && !strchr(" \t#\r\n", first[1]);
    /* A header in a comment often has spaces where the data has tabs. */
    s->separator = s->grid->separator;
    if (s->row.comment && !memchr(text, s->separator, length))
        s->separator = ' ';
    csv_set_delim(&s->parser, (unsigned char)s->separator);
    if (s->row.hash_attached)
        *s->free_characters++ = '#';
    return s->row.comment ? strspn(text, " \t#") : 0;
}

/* A quoted cell may span lines, and then the row stays open. */
static void split_line(splitter *s, const char *text, size_t length, size_t line) {
    const size_t skipped = s->row_open ? 0 : open_row(s, text, length, line);
    s->row_open = true;
    if (!feed_line(s, text + skipped, length - skipped) || (s->row_open && s->row.comment))
        abandon_row(s);
}

static size_t next_line(const char **text) {
    const size_t length = strcspn(*text, "\r\n");
    *text += length;
    *text += **text == '\r';
    *text += **text == '\n';
    return length;
}

static bool allocate_grid(const char *text, const char *end, char separator, text_grid *grid) {
    size_t lines = 1, separators = 0;
    for (const char *c = text; c < end; c++) {
        lines += *c == '\n' || *c == '\r';
        separators += *c == separator || *c == '\t' || *c == ' ';
    }
    grid->rows = malloc(lines * sizeof *grid->rows);
    grid->cells = malloc((lines + separators) * sizeof *grid->cells);
    grid->characters = malloc((size_t)(end - text) + 1);
    return grid->rows && grid->cells && grid->characters;
}

/* Splits the lines before `end`. False if memory ran out. */
static bool split(const char *text, const char *end, char separator, text_grid *grid) {
    if (!allocate_grid(text, end, separator, grid))
        return false;
    splitter s = {grid, .row = {.cells = grid->cells}, .free_characters = grid->characters};
    csv_init(&s.parser, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    grid->separator = separator;
    for (size_t line = 1; text < end; line++) {
        const char *start = text;
        const size_t length = next_line(&text);
        split_line(&s, start, length, line);
    }
    if (s.row_open)
        abandon_row(&s);
    csv_free(&s.parser);
    return true;
}

/* Sets the usual width, and returns how much the grid looks like a table of values, from 0 to 1. */
static double judge(text_grid *grid) {
    size_t widths[SAMPLE_ROWS], sampled = 0, values = 0, cells = 0, most = 0;
    for (size_t i = 0; i < grid->row_count && sampled < SAMPLE_ROWS; i++) {
        const text_row *row = &grid->rows[i];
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

static bool split_best(const char *text, text_grid *grid) {
    const char *sample_end = text;
    for (size_t rows = 0; *sample_end && rows < SAMPLE_ROWS;) {
        const char first = sample_end[strspn(sample_end, " \t")];
        rows += next_line(&sample_end) > 0 && first != '#';
    }
    char best = ',';
    double best_score = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        text_grid sample = {0};
        const bool was_split = split(text, sample_end, *separator, &sample);
        const double score = was_split ? judge(&sample) : 0;
        /* Splitting at spaces too can only be right if it is plainly better. */
        if (score > best_score * (*separator == ' ' ? 1.2 : 1)) {
            best = *separator;
            best_score = score;
            grid->usual_width = sample.usual_width;
        }
        free_grid(&sample);
        if (!was_split)
            return false;
    }
    return split(text, text + strlen(text), best, grid);
}

bool read_grid(const char *path, text_grid *grid, topotip_error *error) {
    *grid = (text_grid){0};
    char *text = NULL;
    bool ok = read_text(path, &text, error);
    if (ok) {
        const size_t mark = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        ok = split_best(text + mark, grid) || OUT_OF_MEMORY(error);
    }
    free(text);
    return ok;
}

bool read_csv_grid(const char *path, text_grid *grid, topotip_error *error) {
    *grid = (text_grid){0};
    char *text = NULL;
    const bool ok = read_text(path, &text, error) &&
                    (split(text, text + strlen(text), ',', grid) || OUT_OF_MEMORY(error));
    free(text);
    return ok;
}

void free_grid(text_grid *grid) {
    free(grid->rows);
    free(grid->cells);
    free(grid->characters);
    *grid = (text_grid){0};
}
