#include "app/read/table/cells.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "app/base/dates.h"
#include "app/base/numbers.h"

/* Stray quotes are errors, empty lines are reported, and an empty cell differs from "". */
enum { PARSER_OPTIONS = CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL };

typedef struct splitter {
    text_grid *grid;
    struct csv_parser parser;
    char separator;
    table_row row; /* the one being read */
    bool row_open;
    bool out_of_memory;
    char *free_characters;
} splitter;

uint64_t hash_cell(table_cell cell, uint64_t seed) {
    const uint64_t hash = XXH3_64bits_withSeed(cell.text, strlen(cell.text), seed);
    return isnan(cell.number) ? hash : XXH3_64bits_withSeed(&cell.number, sizeof cell.number, hash);
}

bool number_in_cell(table_cell cell, double *value) {
    *value = cell.number;
    if (cell.type == NUMBER_CELL)
        return isfinite(cell.number);
    return (strchr(cell.text, '.') && parse_number(cell.text, '.', value)) ||
           parse_number(cell.text, ',', value);
}

size_t count_values(const table_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        if (looks_like_number(row->cells[i]) || looks_like_date(row->cells[i]))
            count++;
    return count;
}

size_t count_filled(const table_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i][0] != '\0')
            count++;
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
    if (s->row.malformed || count_filled(&s->row) > 0) {
        s->row.empty_rows_before = s->grid->empty_rows;
        s->grid->rows[s->grid->row_count++] = s->row;
        s->grid->empty_rows = 0;
    } else if (s->row.count > 0 && !s->row.comment) {
        s->grid->empty_rows++;
    }
    s->row = (table_row){.cells = s->row.cells + s->row.count};
    s->row_open = false;
}

static void abandon_row(splitter *s) {
    csv_set_opts(&s->parser, CSV_EMPTY_IS_NULL); /* a strict csv_fini would not reset the parser */
    csv_fini(&s->parser, NULL, NULL, NULL);
    csv_set_opts(&s->parser, PARSER_OPTIONS);
    s->row.malformed = true;
    take_row(0, s);
}

static bool feed(splitter *s, const char *text, size_t length) {
    if (csv_parse(&s->parser, text, length, take_cell, take_row, s) == length)
        return true;
    if (csv_error(&s->parser) == CSV_ENOMEM)
        s->out_of_memory = true;
    return false;
}

/* libcsv takes one separator, so tabs become spaces where either separates. */
static bool feed_line(splitter *s, const char *text, size_t length) {
    while (s->separator == ' ') {
        const char *tab = memchr(text, '\t', length);
        if (!tab)
            break;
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

/* For the most rows and cells that the text could have. */
static bool allocate_grid(const char *text, const char *end, char separator, text_grid *grid) {
    size_t lines = 1, separators = 0;
    for (const char *c = text; c < end; c++) {
        /* Every byte passes here, and sums are faster than branches. */
        lines += *c == '\n' || *c == '\r';
        separators += *c == separator || *c == '\t' || *c == ' ';
    }
    grid->rows = malloc(lines * sizeof *grid->rows);
    grid->cells = malloc((lines + separators) * sizeof *grid->cells);
    grid->characters = malloc((size_t)(end - text) + 1);
    return grid->rows && grid->cells && grid->characters;
}

bool split_text(text_stream *text, bool last, char separator, text_grid *grid) {
    if (!allocate_grid(text->next, text->end, separator, grid))
        return false;
    splitter s = {.grid = grid, .row = {.cells = grid->cells}, .free_characters = grid->characters};
    csv_init(&s.parser, PARSER_OPTIONS);
    grid->separator = separator;
    size_t line = text->lines_used;
    for (const char *place = text->next; place < text->end;) {
        const char *start = place;
        const size_t length = skip_line(&place);
        line++;
        split_line(&s, start, length, line);
        if (!s.row_open || last) {
            text->next += place - text->next;
            text->lines_used = line;
        }
    }
    if (s.row_open && last)
        abandon_row(&s);
    csv_free(&s.parser);
    return !s.out_of_memory;
}

void free_grid(text_grid *grid) {
    free(grid->rows);
    free(grid->cells);
    free(grid->characters);
    *grid = (text_grid){.usual_width = grid->usual_width,
                        .separator = grid->separator,
                        .empty_rows = grid->empty_rows};
}
