#include "app/read/formats/atoms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t";

bool reject_line(const text_stream *text, const char *problem, topotip_error *error) {
    return BAD_INPUT(error, "%s, line %zu: %s", text->source->path, text->lines_used, problem);
}

bool require_line(text_stream *text, char **line, topotip_error *error) {
    return read_line(text, line, error) &&
           (*line ||
            reject_line(text, "the file ends inside a frame; remove that last frame", error));
}

size_t scan_numbers(const char *text, double *numbers, size_t most) {
    size_t count = 0;
    for (char *end; count < most; text = end + (*end == ',')) {
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count]))
            break;
        count++;
    }
    return count;
}

bool scan_count(const text_stream *text, const char *line, size_t *count, topotip_error *error) {
    line += strspn(line, SPACES);
    const size_t digits = strspn(line, "0123456789");
    *count = strtoull(line, NULL, 10);
    return (digits > 0 && digits < 16 && line[digits + strspn(line + digits, SPACES)] == '\0') ||
           reject_line(text, "should be the number of atoms in a frame", error);
}

bool numbers_frames(const command_options *options) {
    return options->columns.time && strcasecmp(options->columns.time, "frame") == 0;
}

/* Cuts the line into at most `room` words, and returns how many it has. */
static size_t split_words(char *line, char **words, size_t room) {
    size_t count = 0;
    for (char *rest, *word = strtok_r(line, SPACES, &rest); word;
         word = strtok_r(NULL, SPACES, &rest))
        if (count++ < room)
            words[count - 1] = word;
    return count;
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
    for (size_t i = 0; i < 9; i++)
        if (i % 4 != 0 && frame->edges[i / 3][i % 3] != 0)
            return true;
    return false;
}

static bool place_box(frame_reader *r, const command_options *options, topotip_error *error) {
    const size_t d = r->roles.dimension;
    size_t found = 0, periodic = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        r->places[axis] = NO_COLUMN;
        for (size_t k = 0; k < d; k++)
            if (strcmp(r->columns.names[r->roles.coordinates[k]], &"x\0y\0z"[2 * axis]) == 0)
                r->places[axis] = k;
        found += r->places[axis] != NO_COLUMN;
        periodic += r->places[axis] != NO_COLUMN && r->frame->periodic[axis] && !options->box;
    }
    if (is_tilted(r->frame) &&
        ((periodic > 0 && (found < 3 || d > 3)) || (r->frame->scaled && found > 0 && found < 3)))
        return BAD_INPUT(
            error,
            "%s has a tilted box, which ties x, y and z together; use just those three as the " OPT(
                "columns=") ", or leave the box out with " OPT("box='none'"),
            r->columns.source);
    if (periodic > 0 && !(r->box = calloc(d, d * sizeof *r->box)))
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; r->box && i < 9; i++)
        if (r->frame->periodic[i / 3] && r->places[i / 3] != NO_COLUMN &&
            r->places[i % 3] != NO_COLUMN)
            r->box[r->places[i / 3] * d + r->places[i % 3]] = r->frame->edges[i / 3][i % 3];
    return true;
}

static void unscale(const frame_reader *r, double *values) {
    double position[3];
    memcpy(position, r->frame->origin, sizeof position);
    for (size_t i = 0; i < 9; i++)
        if (r->places[i / 3] != NO_COLUMN)
            position[i % 3] += values[r->places[i / 3]] * r->frame->edges[i / 3][i % 3];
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

static bool prepare(frame_reader *r, input_series *series, topotip_error *error) {
    const size_t room = r->frame->names.size;
    r->columns.names = calloc(2 * room, sizeof(char *));
    if (!r->columns.names)
        return OUT_OF_MEMORY(error);
    r->cells = r->columns.names + room;
    r->columns.width = split_words(r->frame->names.data, r->columns.names, room);
    column_request request = series->options->columns;
    request.time = NULL;
    request.id = request.id || !r->frame->id || !has_column(&r->columns, r->frame->id)
                     ? request.id
                     : r->frame->id;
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
    if ((frame->time_name && !check_new_time(series, time, r->columns.source, error)) ||
        !check_frame_size(series, frame->count, r->roles.dimension, true, error))
        return false;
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
             (ended || (prepare(&r, series, error) && collect_atoms(&r, &text, series, error)));
        free_reader(&r.rows);
        free(r.roles.coordinates);
        free(r.columns.names);
        free(r.box);
        free(frame.names.data);
    }
    free(text.held.data);
    return ok;
}
