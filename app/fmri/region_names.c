#include "app/fmri/region_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/read/table/grid.h"

typedef struct region_list {
    const int32_t *labels;
    region_name *names;
    size_t count;
} region_list;

typedef struct names_table {
    const char *path;
    text_grid grid;
    bool has_header;
    size_t label_column, name_column; /* where it has */
} names_table;

typedef struct named_label {
    double label;
    region_name name; /* without the label */
} named_label;

/* In order of preference, since an index may only count the rows. */
static const char *const LABEL_HEADINGS[] = {"label", "label_id", "labelid", "value", "roi_id",
                                             "id",    "index",    "number",  "no",    NULL};
static const char *const NAME_HEADINGS[] = {"name",      "label_name", "labelname", "region_name",
                                            "roi_name",  "region",     "label",     "roi",
                                            "structure", NULL};
static const char *const BACKGROUNDS[] = {"background",  "unknown",    "empty",     "none",
                                          "clear label", "???",        "unlabeled", "unlabelled",
                                          "outside",     "air",        "bg",        "null",
                                          "undefined",   "unassigned", NULL};

/* NULL if no region has that label. */
static region_name *name_of_label(region_list regions, double label) {
    for (size_t i = 0; i < regions.count; i++)
        if (regions.labels[i] == label)
            return &regions.names[i];
    return NULL;
}

/* What does not fit is cut off, between characters. */
static void add_word(region_name *name, const char *separator, const char *word) {
    const size_t length = strlen(name->text) + strlen(separator);
    if (length >= sizeof name->text)
        return;
    size_t kept = strnlen(word, sizeof name->text - 1 - length);
    while (kept > 0 && (word[kept] & 0xc0) == 0x80)
        kept--;
    char *end = name->text + strlen(name->text);
    snprintf(end, strlen(separator) + kept + 1, "%s%s", separator, word);
}

/* After the label, unless the word begins with that already. */
static void begin_name(region_name *name, long long label, const char *word) {
    char *rest;
    const bool has_label = strtoll(word, &rest, 10) == label && strchr("_ ", *rest);
    *name->text = '\0';
    if (!has_label)
        snprintf(name->text, sizeof name->text, "%lld ", label);
    add_word(name, "", word);
}

static bool is_among(const char *word, const char *const *words) {
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

/* The column with the earliest of those headings under which `below` has a number, or has none. */
static bool find_column(const table_row *header, const table_row *below,
                        const char *const *headings, bool of_numbers, size_t *column) {
    for (; *headings; headings++)
        for (*column = 0; *column < header->count; ++*column)
            if (strcasecmp(cell_of(header, *column), *headings) == 0 &&
                looks_like_number(cell_of(below, *column)) == of_numbers)
                return true;
    return false;
}

/* Between spaces a name may take several cells, so a header cannot say where anything is. */
static void find_header(names_table *table) {
    const text_grid *grid = &table->grid;
    for (size_t i = 1; i < grid->row_count && grid->separator != ' ' && !table->has_header; i++) {
        const table_row *header = &grid->rows[i - 1], *below = &grid->rows[i];
        table->has_header =
            find_column(header, below, LABEL_HEADINGS, true, &table->label_column) &&
            find_column(header, below, NAME_HEADINGS, false, &table->name_column);
    }
}

/* Without a header, a row has a label and then a name, or a name and then a label. Colours may come
 * between or after. Returns false for any other row. */
static bool parse_row(const names_table *table, const table_row *row, named_label *found) {
    size_t label = table->label_column, start = table->name_column;
    if (!table->has_header) {
        label = looks_like_number(cell_of(row, 0)) ? 0 : 1;
        for (start = 0; looks_like_number(cell_of(row, start));)
            start++;
    }
    if (row->comment || !parse_number(cell_of(row, label), '.', &found->label))
        return false;
    *found->name.text = '\0';
    add_word(&found->name, "", cell_of(row, start));
    /* Between spaces, a name of several words has a cell for each. */
    for (size_t k = start + 1;
         table->grid.separator == ' ' && k < row->count && !looks_like_number(row->cells[k]); k++)
        add_word(&found->name, " ", row->cells[k]);
    return *found->name.text != '\0';
}

/* As when pandas saves its row numbers before the labels. */
static bool has_two_labels(const table_row *row) {
    double first, second;
    return parse_number(cell_of(row, 0), '.', &first) &&
           parse_number(cell_of(row, 1), '.', &second) && first != second &&
           !looks_like_number(cell_of(row, 2));
}

static bool take_name(const names_table *table, const table_row *row, region_list regions,
                      topotip_error *error) {
    named_label found;
    if (row->malformed && !row->comment)
        return BAD_INPUT(error, "%s, line %zu has a stray quote", table->path, row->line);
    if (!parse_row(table, row, &found))
        return true;
    if (!table->has_header && has_two_labels(row))
        return BAD_INPUT(error,
                         "%s, line %zu has two numbers before its name, and either could be the "
                         "label. Keep only the labels and the names",
                         table->path, row->line);
    region_name *name = name_of_label(regions, found.label), given;
    if (!name)
        return true;
    begin_name(&given, llround(found.label), found.name.text);
    if (!is_whole_number(name->text) && strcmp(name->text, given.text) != 0)
        return BAD_INPUT(error, "%s, line %zu gives label %.0f a second name; keep one",
                         table->path, row->line, found.label);
    *name = given;
    return true;
}

/* A list that counts the regions from 0 would give each the name of the next. */
static bool check_first_label(const names_table *table, region_list regions, topotip_error *error) {
    double highest = 0;
    named_label found, zero = {0};
    for (size_t i = 0; i < table->grid.row_count; i++)
        if (parse_row(table, &table->grid.rows[i], &found)) {
            highest = fmax(highest, found.label);
            if (found.label == 0)
                zero = found;
        }
    const int32_t last = regions.labels[regions.count - 1];
    if (!*zero.name.text || is_among(zero.name.text, BACKGROUNDS) || highest + 1 != last)
        return true;
    return BAD_INPUT(
        error,
        "%s counts from 0 (\"%s\") to %.0f, but the atlas's regions end at %d, and 0 is "
        "outside them. Add 1 to its labels, or remove the row for 0 if that is no region",
        table->path, zero.name.text, highest, last);
}

static bool read_names(const char *path, region_list regions, topotip_error *error) {
    byte_source source;
    text_stream text = {.source = &source};
    names_table table = {.path = path};
    bool ok = open_bytes(path, &source, error) && read_whole_grid(&text, &table.grid, error);
    if (ok)
        find_header(&table);
    for (size_t i = 0; ok && i < table.grid.row_count; i++)
        ok = take_name(&table, &table.grid.rows[i], regions, error);
    ok = ok && check_first_label(&table, regions, error);
    free_grid(&table.grid);
    free(text.held.data);
    close_bytes(&source);
    return ok;
}

bool name_regions(const char *path, const atlas_in_memory *in_memory, const int32_t *labels,
                  size_t count, region_name *names, topotip_error *error) {
    const region_list regions = {labels, names, count};
    for (size_t i = 0; i < count; i++)
        snprintf(names[i].text, sizeof names->text, "%d", labels[i]);
    if (!path)
        return true;
    for (size_t i = 0; i < in_memory->name_count; i++) {
        region_name *name = name_of_label(regions, (double)in_memory->labels[i]);
        if (name && *in_memory->names[i])
            begin_name(name, in_memory->labels[i], in_memory->names[i]);
    }
    if (!in_memory->names && !read_names(path, regions, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!is_whole_number(names[i].text))
            return true;
    return BAD_INPUT(
        error, "%s names none of the atlas's regions; give each a row with its label and its name",
        path);
}
