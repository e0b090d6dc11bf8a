#include "app/read/table/long_view.h"

#include <stdlib.h>
#include <string.h>

#include "app/frames/conversion.h"
#include "app/read/table/column_names.h"

enum { MOST_OWN_COLUMNS = 4 + FIELDS };

static table_cell label_cell(const char *text) {
    return (table_cell){LABEL_CELL, text, NAN};
}

static void locate(const void *context, const char *column, topotip_error *error) {
    const long_view *view = context;
    const table_row *row = view->wide_row;
    if (row->typed)
        locate_failure(error, "%s (from 0), point %s, column \"%s\"",
                       name_row(row->typed, row->line).text, view->point->name, column);
    else
        locate_failure(error, "%s, line %zu, point %s, column \"%s\"", view->table.columns.source,
                       row->line, view->point->name, column);
}

/* "track/point", or the point's name alone. It is missing where the track is. */
static bool fill_id(long_view *view, topotip_error *error) {
    buffer *id = &view->id_text;
    id->size = 0;
    if (view->track != NO_COLUMN) {
        const table_cell track = view->cells[view->track];
        if (track.type == NUMBER_CELL ? isnan(track.number) : is_missing(track.text)) {
            view->cells[view->id] = label_cell("");
            return true;
        }
        const number_text number = format_number(isfinite(track.number) ? track.number : 0);
        if (!extend_text(id, track.type == NUMBER_CELL ? number.text : track.text, error) ||
            !extend_text(id, "/", error))
            return false;
    }
    if (!extend(id, view->point->name, strlen(view->point->name) + 1, error))
        return false;
    view->cells[view->id] = label_cell(id->data);
    return true;
}

/* Where there are both, the point's name is "individual.bodypart". */
static bool fill_names(long_view *view, topotip_error *error) {
    const char *name = view->point->name;
    if (view->individual == NO_COLUMN || view->bodypart == NO_COLUMN) {
        view->cells[view->bodypart == NO_COLUMN ? view->individual : view->bodypart] =
            label_cell(name);
        return true;
    }
    buffer *individual = &view->individual_text;
    const size_t length = strcspn(name, (const char[]){view->individual_join, '\0'});
    individual->size = 0;
    if (!extend(individual, name, length, error) || !extend(individual, "", 1, error))
        return false;
    view->cells[view->individual] = label_cell(individual->data);
    view->cells[view->bodypart] = label_cell(name[length] ? name + length + 1 : name);
    return true;
}

static void fill_shared(long_view *view) {
    for (size_t k = 0; k < view->shared_count; k++)
        view->cells[k] = cell_at(view->wide_row, view->origins[k]);
    view->number = format_count(view->wide_number);
    if (view->row_number != NO_COLUMN)
        view->cells[view->row_number] = label_cell(view->number.text);
}

static const table_row *make_row(void *context, size_t number) {
    long_view *view = context;
    const size_t count = view->layout->count;
    /* A row's points are asked for in their order, so only its first need look for it. */
    if (number % count == 0 || number / count != view->wide_number || !view->wide_row) {
        view->wide_number = number / count;
        view->wide_row = row_of(view->wide, view->wide_number);
        if (!view->wide_row) {
            view->table.failure = view->wide->failure;
            return NULL;
        }
        fill_shared(view);
    }
    view->point = &view->layout->points[number % count];
    for (size_t field = 0; field < FIELDS; field++)
        if (view->fields[field] != NO_COLUMN)
            view->cells[view->fields[field]] = cell_at(view->wide_row, view->point->columns[field]);
    view->row.line = view->wide_row->line;
    topotip_error *failure = &view->table.failure;
    return fill_id(view, failure) && fill_names(view, failure) ? &view->row : NULL;
}

/* `names` has room for it. */
static size_t add_column(long_view *view, const char **names, const char *name, cell_type type) {
    names[view->row.count] = name;
    view->types[view->row.count] = type;
    return view->row.count++;
}

/* Returns whether one of them is named "frame". */
static bool add_shared_columns(long_view *view, const char **names) {
    const column_list *columns = &view->wide->columns;
    for (size_t column = 0; column < columns->width; column++)
        view->origins[column] = column;
    for (size_t i = 0; i < view->layout->count; i++)
        for (size_t field = 0; field < FIELDS; field++)
            if (view->layout->points[i].columns[field] != NO_COLUMN)
                view->origins[view->layout->points[i].columns[field]] = NO_COLUMN;
    bool has_frame = false;
    for (size_t column = 0; column < columns->width; column++) {
        if (view->origins[column] == NO_COLUMN)
            continue;
        view->origins[view->shared_count++] = column;
        add_column(view, names, columns->names[column], column_type(view->wide, column));
        has_frame = has_frame || has_stem(columns->names[column], "frame");
    }
    return has_frame;
}

static char find_individual_join(const input_table *wide, const wide_layout *layout) {
    if (wide->layout.is_deeplabcut)
        return wide->layout.individual_join;
    for (size_t i = 0; i < layout->count; i++)
        if (!strchr(layout->points[i].name, '.'))
            return 0;
    return '.';
}

/* Those of the shared columns, and of the first point's. */
static bool add_units(long_view *view, topotip_error *error) {
    const column_list *wide = &view->wide->columns;
    const char **units = calloc(view->row.count, sizeof *units);
    view->table.columns.units = units;
    if (!units)
        return OUT_OF_MEMORY(error);
    for (size_t k = 0; wide->units && k < view->shared_count; k++)
        units[k] = wide->units[view->origins[k]];
    for (size_t axis = 0; axis < view->layout->dimension; axis++) {
        const size_t column = view->layout->points->columns[axis];
        const length_unit *unit = column == NO_COLUMN ? NULL : length_unit_of_column(wide, column);
        units[view->fields[axis]] = unit ? unit->name : NULL;
    }
    return true;
}

static void add_columns(long_view *view, const char **names) {
    const wide_layout *layout = view->layout;
    const bool has_individuals = layout->is_numbered || view->individual_join;
    if (!add_shared_columns(view, names))
        view->row_number = add_column(view, names, "frame", LABEL_CELL);
    view->id = add_column(view, names, "point", LABEL_CELL);
    if (has_individuals)
        view->individual = add_column(view, names, "individual", LABEL_CELL);
    if (!layout->is_numbered)
        view->bodypart = add_column(view, names, "bodypart", LABEL_CELL);
    const char *const fields[] = {"x", "y", layout->dimension == 3 ? "z" : NULL,
                                  layout->score_name};
    const cell_type type = column_type(view->wide, layout->points->columns[X_FIELD]);
    for (size_t field = 0; field < FIELDS; field++)
        view->fields[field] =
            fields[field] ? add_column(view, names, fields[field], type) : NO_COLUMN;
}

bool open_long_view(input_table *wide, const wide_layout *layout, long_view *view,
                    topotip_error *error) {
    const size_t room = wide->columns.width + MOST_OWN_COLUMNS;
    *view = (long_view){.wide = wide,
                        .layout = layout,
                        .individual_join = find_individual_join(wide, layout),
                        .row_number = NO_COLUMN,
                        .individual = NO_COLUMN,
                        .bodypart = NO_COLUMN,
                        .track = NO_COLUMN,
                        .origins = calloc(room, sizeof *view->origins),
                        .cells = calloc(room, sizeof *view->cells),
                        .types = calloc(room, sizeof *view->types)};
    view->made = (made_cells){.cells = view->cells, .locate = locate, .context = view};
    view->row.made = &view->made;
    view->table = (input_table){.columns.source = wide->columns.source,
                                .view = {.row = make_row, .context = view, .types = view->types},
                                .grid.separator = wide->grid.separator};
    const char **names = calloc(room, sizeof *names);
    bool ok = (names && view->origins && view->cells && view->types) || OUT_OF_MEMORY(error);
    if (ok) {
        add_columns(view, names);
        ok = copy_names(&view->table.columns, names, view->row.count, error) &&
             add_units(view, error);
    }
    free(names);
    return ok;
}

void free_long_view(long_view *view) {
    free_table(&view->table);
    free(view->origins);
    free(view->cells);
    free(view->types);
    free(view->id_text.data);
    free(view->individual_text.data);
}
