#include "app/read/formats/atoms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/frames/frame_times.h"

static const char *const AXES[] = {"x", "y", "z"};

bool numbers_frames(const command_options *options) {
    return options->columns.time && strcasecmp(options->columns.time, "frame") == 0;
}

typedef struct frame_reader {
    const atom_frame *frame;
    column_list columns;
    column_roles roles;
    row_reader rows;
    char **cells;
    size_t places[3]; /* of x, y and z among the coordinates, or NO_COLUMN */
    double *box;      /* NULL if no coordinate is periodic */
} frame_reader;

static bool is_tilted(const atom_frame *frame) {
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            if (axis != edge && frame->edges[edge][axis] != 0)
                return true;
    return false;
}

/* Sets r->places, and returns how many of x, y and z are among the coordinates. */
static size_t find_axes(frame_reader *r) {
    size_t found = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        r->places[axis] = NO_COLUMN;
        for (size_t k = 0; k < r->roles.dimension; k++)
            if (strcmp(r->columns.names[r->roles.coordinates[k]], AXES[axis]) == 0)
                r->places[axis] = k;
        if (r->places[axis] != NO_COLUMN)
            found++;
    }
    return found;
}

static bool is_periodic_coordinate(const frame_reader *r, size_t axis) {
    return r->places[axis] != NO_COLUMN && r->frame->periodic[axis];
}

/* A row per periodic coordinate, with its edge. The other rows are zeros. */
static bool make_box(frame_reader *r, topotip_error *error) {
    const size_t d = r->roles.dimension;
    r->box = calloc(d, d * sizeof *r->box);
    if (!r->box)
        return OUT_OF_MEMORY(error);
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            if (is_periodic_coordinate(r, edge) && r->places[axis] != NO_COLUMN)
                r->box[r->places[edge] * d + r->places[axis]] = r->frame->edges[edge][axis];
    return true;
}

static bool place_box(frame_reader *r, const command_options *options, topotip_error *error) {
    const size_t found = find_axes(r);
    const bool uses_box =
        !options->box && (is_periodic_coordinate(r, 0) || is_periodic_coordinate(r, 1) ||
                          is_periodic_coordinate(r, 2));
    const bool is_just_xyz = found == 3 && r->roles.dimension == 3;
    const bool scales_a_part = r->frame->scaled && found > 0 && found < 3;
    if (is_tilted(r->frame) && ((uses_box && !is_just_xyz) || scales_a_part))
        return BAD_INPUT(
            error,
            "%s has a tilted box, which ties x, y and z together; use just those three as the " OPT(
                "columns=") ", or leave the box out with " OPT("box='none'"),
            r->columns.source);
    return !uses_box || make_box(r, error);
}

/* position = origin + the sum over the edges of share * edge. */
static void unscale(const frame_reader *r, double *values) {
    double position[3];
    memcpy(position, r->frame->origin, sizeof position);
    for (size_t edge = 0; edge < 3; edge++) {
        if (r->places[edge] == NO_COLUMN)
            continue;
        for (size_t axis = 0; axis < 3; axis++)
            position[axis] += values[r->places[edge]] * r->frame->edges[edge][axis];
    }
    for (size_t axis = 0; axis < 3; axis++)
        if (r->places[axis] != NO_COLUMN)
            values[r->places[axis]] = position[axis];
}

static bool has_column(const column_list *columns, const char *name) {
    for (char *const *column = columns->names; *column; column++)
        if (strcmp(*column, name) == 0)
            return true;
    return false;
}

static bool begin_frame(frame_reader *r, input_series *series, topotip_error *error) {
    const size_t room = r->frame->names.size;
    r->columns.names = calloc(2 * room, sizeof(char *)); /* and after them a row's cells */
    if (!r->columns.names)
        return OUT_OF_MEMORY(error);
    r->cells = r->columns.names + room;
    r->columns.width = split_words(r->frame->names.data, r->columns.names, room);
    column_request request = series->options->columns;
    request.time = NULL;
    if (!request.id && r->frame->id && has_column(&r->columns, r->frame->id))
        request.id = r->frame->id;
    if (!request.coordinates)
        request.coordinates = has_column(&r->columns, "z") ? "x,y,z" : "x,y";
    return find_named_columns(&r->columns, request, &r->roles, error) &&
           collect_columns(series, &r->columns, &r->roles, r->frame->time_name, error) &&
           open_reader(&r->columns, &r->roles, series->options->drop_missing, &r->rows, error) &&
           place_box(r, series->options, error);
}

static bool collect_atoms(frame_reader *r, text_stream *text, input_series *series,
                          topotip_error *error) {
    const atom_frame *frame = r->frame;
    const double time = frame->time_name ? frame->time : number_frame(series);
    if (frame->time_unit)
        series->time_unit = frame->time_unit;
    if (frame->time_name && !check_new_time(series, time, r->columns.source, error))
        return false;
    if (!check_frame_size(series, frame->count, r->roles.dimension, true, error))
        return false;
    if (frame->count == 0)
        series->empty_frames++;
    for (size_t i = 0; i < frame->count; i++) {
        char *line;
        if (!require_line(text, &line, error))
            return false;
        const table_row cells = {
            .cells = r->cells, .count = r->columns.width, .line = text->lines_used};
        input_row row;
        if (split_words(line, r->cells, cells.count) < cells.count)
            return reject_line(text, "has too few values for an atom", error);
        if (!read_row(&r->rows, &cells, &row, error))
            return false;
        if (frame->scaled)
            unscale(r, r->rows.values);
        row.time = time;
        if (!collect_row(series, &row, r->box, error))
            return false;
    }
    return true;
}

bool collect_atom_frames(byte_source *source, heading_reader read_heading, input_series *series,
                         topotip_error *error) {
    if (series->options->distances || reads_signals(series->options))
        return BAD_INPUT(error, "%s holds atoms, which are neither distances nor signals",
                         source->path);
    text_stream text = {.source = source};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        atom_frame frame = {0};
        frame_reader r = {.frame = &frame, .columns.source = source->path};
        ok = read_heading(&text, series->options, &frame, &ended, error) &&
             (ended || (begin_frame(&r, series, error) && collect_atoms(&r, &text, series, error)));
        free_reader(&r.rows);
        free(r.roles.coordinates);
        free(r.columns.names);
        free(r.box);
        free(frame.names.data);
    }
    free(text.held.data);
    return ok;
}
