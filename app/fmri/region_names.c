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

/* NULL if no region has that label. */
static region_name *name_of_label(region_list regions, double label) {
    for (size_t i = 0; i < regions.count; i++)
        if (regions.labels[i] == label)
            return &regions.names[i];
    return NULL;
}

/* A word that does not fit is left out, since cutting it could split a character. */
static void add_word(region_name *name, const char *separator, const char *word) {
    const size_t length = strlen(name->text);
    if (length + strlen(word) + 2 < sizeof name->text)
        snprintf(name->text + length, sizeof name->text - length, "%s%s", separator, word);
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

/* A row has a label and then a name, or a name and then a label. Colours may follow. */
static void take_name(const table_row *row, char separator, region_list regions) {
    const bool label_is_first = looks_like_number(cell_of(row, 0));
    double label;
    if (row->comment || row->malformed ||
        !parse_number(cell_of(row, label_is_first ? 0 : 1), '.', &label))
        return;
    size_t start = 0;
    while (looks_like_number(cell_of(row, start)))
        start++;
    region_name *name = name_of_label(regions, label);
    if (!name || !*cell_of(row, start))
        return;
    begin_name(name, llround(label), cell_of(row, start));
    if (separator != ' ')
        return;
    /* Between spaces, a name of several words has a cell for each. */
    for (size_t k = start + 1; k < row->count && !looks_like_number(row->cells[k]); k++)
        add_word(name, " ", row->cells[k]);
}

static bool read_names(const char *path, region_list regions, topotip_error *error) {
    byte_source source;
    text_stream text = {.source = &source};
    text_grid grid = {0};
    const bool ok = open_bytes(path, &source, error) && read_whole_grid(&text, &grid, error);
    for (size_t i = 0; ok && i < grid.row_count; i++)
        take_name(&grid.rows[i], grid.separator, regions);
    free_grid(&grid);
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
