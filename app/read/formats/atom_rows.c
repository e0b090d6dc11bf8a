#include "app/read/formats/atom_rows.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/options/parse.h"

static char AXES[][2] = {"x", "y", "z"};

static bool has_column(const column_list *columns, const char *name) {
    for (size_t i = 0; i < columns->width; i++)
        if (strcmp(columns->names[i], name) == 0)
            return true;
    return false;
}

static bool has_axis(const atom_frame *frame, const column_list *columns, size_t axis) {
    for (size_t i = 0; i < columns->width; i++)
        if (axis_of_column(frame, columns->names[i]) == axis)
            return true;
    return false;
}

/* The positions answer to x, y and z, whatever the file calls them. */
static bool find_roles(const atom_frame *frame, column_request request, atom_rows *r,
                       topotip_error *error) {
    column_list known = r->columns;
    for (size_t axis = 0; axis < 3; axis++)
        if (has_axis(frame, &known, axis) && !has_column(&known, AXES[axis]))
            known.names[known.width++] = AXES[axis];
    request.time = NULL;
    if (!request.id && frame->id && has_column(&known, frame->id))
        request.id = frame->id;
    if (!request.coordinates)
        request.coordinates = has_column(&known, "z") ? "x,y,z" : "x,y";
    return find_named_columns(&known, request, &r->roles, error);
}

/* Whether the options leave the coordinate without a period, whatever the file's box. */
static bool is_opened(const command_options *options, size_t coordinate) {
    enum { MOST_SIDES = 64 };
    if (!has_box_sides(options))
        return options->box != NULL;
    double sides[MOST_SIDES];
    const size_t count = parse_sides(options->box, sides, 1, MOST_SIDES);
    const size_t side = count == 1 ? 0 : coordinate;
    return side < count && side < MOST_SIDES && sides[side] == 0;
}

/* Puts the columns that the positions are read from among the coordinates. */
static bool choose_positions(const atom_frame *frame, const command_options *options, atom_rows *r,
                             topotip_error *error) {
    position_request request = {.columns = {NO_COLUMN, NO_COLUMN, NO_COLUMN}};
    size_t places[3];
    for (size_t k = 0; k < r->roles.dimension; k++) {
        const size_t column = r->roles.coordinates[k];
        const char *name = r->columns.names[column];
        const size_t axis = axis_of_column(frame, name);
        if (axis == 3)
            continue;
        if (request.is_wanted[axis])
            return BAD_INPUT(error, "two of the " OPT("columns") " are its %s; keep one",
                             AXES[axis]);
        places[axis] = k;
        request.is_wanted[axis] = true;
        request.is_open[axis] = is_opened(options, k);
        if (strcmp(name, AXES[axis]) != 0)
            request.columns[axis] = column;
    }
    if (!plan_positions(frame, &r->columns, &request, &r->positions, error))
        return false;
    for (size_t axis = 0; axis < 3; axis++)
        if (request.is_wanted[axis])
            r->roles.coordinates[places[axis]] = r->positions.axes[axis].column;
    return true;
}

/* The series sees the positions as x, y and z, and not the other columns that give them. */
static bool announce_columns(const atom_frame *frame, input_series *series, atom_rows *r,
                             topotip_error *error) {
    static char nameless[] = "";
    const column_list shown = {
        .source = r->columns.source, .width = r->columns.width, .names = r->cells};
    memcpy(shown.names, r->columns.names, (shown.width + 3) * sizeof *shown.names);
    for (size_t i = 0; i < shown.width; i++) {
        const size_t axis = axis_of_column(frame, shown.names[i]);
        if (axis < 3 && r->positions.is_needed[axis])
            shown.names[i] = r->positions.axes[axis].column == i ? AXES[axis] : nameless;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t flag = r->positions.axes[axis].flag_column;
        if (r->positions.needs_flag[axis] && !has_role(&r->roles, flag))
            shown.names[flag] = nameless;
    }
    return collect_columns(series, &shown, &r->roles, frame->time_name, error);
}

/* Its place among the coordinates, after which it is put if it is not one. */
static size_t place_column(column_roles *roles, size_t column) {
    for (size_t k = 0; k < roles->dimension; k++)
        if (roles->coordinates[k] == column)
            return k;
    roles->coordinates[roles->dimension] = column;
    return roles->dimension++;
}

static void place_positions(atom_rows *r) {
    const position_reader *p = &r->positions;
    r->dimension = r->roles.dimension;
    for (size_t k = 0; k < 3; k++) {
        r->places[k] = p->is_needed[k] ? place_column(&r->roles, p->axes[k].column) : NO_COLUMN;
        r->flag_places[k] =
            p->needs_flag[k] ? place_column(&r->roles, p->axes[k].flag_column) : NO_COLUMN;
    }
}

/* Whether a step along the edge moves an atom in one of the coordinates. */
static bool wraps(const atom_rows *r, size_t edge, size_t axis) {
    const lattice *box = &r->positions.box;
    return box->periodic[edge] && box->edges[edge][axis] != 0 && r->places[axis] < r->dimension;
}

/* A tilted edge needs its own axis among the coordinates, and no more than three of those. */
static bool check_tilts(const atom_frame *frame, const atom_rows *r, topotip_error *error) {
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++) {
            if (axis == edge || !wraps(r, edge, axis) ||
                (r->places[edge] < r->dimension && r->dimension <= 3))
                continue;
            const bool has_z = has_axis(frame, &r->columns, 2);
            const bool can_choose = has_axis(frame, &r->columns, 0) &&
                                    has_axis(frame, &r->columns, 1) &&
                                    (has_z || !(wraps(r, 2, 0) || wraps(r, 2, 1)));
            set_failure(error, TOPOTIP_BAD_INPUT, "its box is tilted, which ties %s to %s; ",
                        AXES[axis], AXES[edge]);
            if (can_choose)
                extend_failure(error, "take %s, or ",
                               has_z ? EITHER("--columns x,y,z", "columns=['x', 'y', 'z']")
                                     : EITHER("--columns x,y", "columns=['x', 'y']"));
            extend_failure(error, "leave the box out with " OPT("box='none'"));
            return false;
        }
    return true;
}

/* A row per periodic coordinate, with its edge. The other rows are zeros. */
static bool make_box(atom_rows *r, topotip_error *error) {
    const size_t d = r->dimension;
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++) {
            if (!wraps(r, edge, axis))
                continue;
            if (!r->box)
                r->box = calloc(d, d * sizeof *r->box);
            if (!r->box)
                return OUT_OF_MEMORY(error);
            r->box[r->places[edge] * d + r->places[axis]] = r->positions.box.edges[edge][axis];
        }
    return true;
}

static bool fail_in_frame(const atom_frame *frame, const atom_rows *r, topotip_error *error) {
    locate_failure(error, "%s, the frame at line %zu", r->columns.source, frame->line);
    return false;
}

/* LAMMPS lets a user rename the columns, as to X, Y and Z. */
static void lower_positions(const atom_frame *frame, const column_list *columns) {
    for (size_t i = 0; i < columns->width; i++) {
        char *name = columns->names[i], lower[sizeof "xsu"] = "";
        if (strlen(name) >= sizeof lower)
            continue;
        for (size_t k = 0; name[k]; k++)
            lower[k] = (char)tolower((unsigned char)name[k]);
        if (axis_of_column(frame, lower) < 3 && !has_column(columns, lower))
            memcpy(name, lower, strlen(lower) + 1);
    }
}

bool open_atom_rows(trajectory *file, atom_frame *frame, atom_rows *r, topotip_error *error) {
    const command_options *options = file->series->options;
    *r = (atom_rows){.columns.source = file->text.source->path};
    if (!extend(&frame->names, "", 1, error))
        return false;
    const size_t room = frame->names.size + 3;
    r->columns.names = calloc(2 * room, sizeof(char *)); /* and after them a row's cells */
    if (!r->columns.names)
        return OUT_OF_MEMORY(error);
    r->cells = r->columns.names + room;
    r->columns.width = split_words(frame->names.data, r->columns.names, room);
    if (frame->is_dump) /* in extended XYZ, Z is the atomic number */
        lower_positions(frame, &r->columns);
    if (!find_roles(frame, options->columns, r, error))
        return false;
    if (!choose_positions(frame, options, r, error))
        return fail_in_frame(frame, r, error);
    if (!announce_columns(frame, file->series, r, error))
        return false;
    place_positions(r);
    if (!open_reader(&r->columns, &r->roles, options->drop_missing, &r->reader, error))
        return false;
    r->reader.has_every_label = true;
    if (options->box)
        return true;
    return check_tilts(frame, r, error) ? make_box(r, error) : fail_in_frame(frame, r, error);
}

void close_atom_rows(atom_rows *r) {
    free_reader(&r->reader);
    free(r->roles.coordinates);
    free(r->columns.names);
    free(r->box);
}

bool read_atom_row(atom_rows *r, char *line, size_t number, input_row *row, topotip_error *error) {
    const table_row cells = {.cells = r->cells, .count = r->columns.width, .line = number};
    if (split_words(line, r->cells, cells.count) < cells.count)
        return BAD_INPUT(error, "%s, line %zu: has too few values for an atom", r->columns.source,
                         number);
    if (!read_row(&r->reader, &cells, row, error))
        return false;
    row->width = r->dimension;
    double *numbers = r->reader.values, values[3], flags[3], position[3];
    for (size_t k = 0; k < 3; k++) {
        values[k] = r->places[k] == NO_COLUMN ? 0 : numbers[r->places[k]];
        flags[k] = r->flag_places[k] == NO_COLUMN ? 0 : numbers[r->flag_places[k]];
    }
    find_position(&r->positions, values, flags, position);
    for (size_t k = 0; k < 3; k++)
        if (r->places[k] < r->dimension)
            numbers[r->places[k]] = position[k];
    return true;
}
