#include "app/read/formats/atoms.h"

#include <stdlib.h>
#include <string.h>

#include "app/frames/frame_times.h"
#include "app/read/formats/fingerprint.h"

bool numbers_frames(const command_options *options) {
    return options->columns.time && strcasecmp(options->columns.time, "frame") == 0;
}

/* Either every frame has a time, or none has and none was asked for. */
static bool check_has_time(const input_series *series, const atom_frame *frame, const char *path,
                           topotip_error *error) {
    const char *named = numbers_frames(series->options) ? NULL : series->options->columns.time;
    const char *expected = named ? named : series->time_name;
    const bool is_first = !series->chosen.names;
    if (expected && !frame->time_name)
        return BAD_INPUT(error, "%s, line %zu: this frame has no number for \"%s\"; " NUMBER_FRAMES,
                         path, frame->line, expected);
    if (!expected && frame->time_name && !is_first)
        return BAD_INPUT(
            error,
            "%s, line %zu: this frame has a time, and those before have none; " NUMBER_FRAMES, path,
            frame->line);
    if (!named && expected && strcasecmp(expected, frame->time_name) != 0)
        return BAD_INPUT(error,
                         "%s, line %zu: this frame is timed by \"%s\", and those before by "
                         "\"%s\"; " NUMBER_FRAMES,
                         path, frame->line, frame->time_name, expected);
    return true;
}

/* LAMMPS gives the unit in its first frame alone, even if that is empty. */
static bool take_time_unit(input_series *series, const atom_frame *frame, const char *path,
                           topotip_error *error) {
    if (!frame->time_unit)
        return true;
    if (series->time_unit && strcmp(series->time_unit, frame->time_unit) != 0)
        return BAD_INPUT(error,
                         "%s, line %zu: this time is in %s, and those before in %s; " NUMBER_FRAMES,
                         path, frame->line, frame->time_unit, series->time_unit);
    series->time_unit = frame->time_unit;
    return true;
}

/* `place` is how far the held atoms have been read. */
static bool read_next_atom(trajectory *file, const atom_frame *frame, size_t *place,
                           atom_rows *rows, input_row *row, topotip_error *error) {
    char *line;
    if (!frame->held_atoms.data)
        return require_line(&file->text, &line, error) &&
               read_atom_row(rows, line, file->text.lines_used, row, error);
    size_t number;
    memcpy(&number, frame->held_atoms.data + *place, sizeof number);
    line = frame->held_atoms.data + *place + sizeof number;
    *place += sizeof number + strlen(line) + 1;
    return read_atom_row(rows, line, number, row, error);
}

/* Those of a frame whose time has come before are only compared with that frame's. */
static bool collect_atoms(trajectory *file, atom_frame *frame, atom_rows *rows,
                          topotip_error *error) {
    input_series *series = file->series;
    const double time = frame->time_name ? frame->time : number_frame(series);
    input_frame *announced = NULL;
    if (frame->time_name && !check_next_time(series, time, frame->line, &announced, error))
        return false;
    const bool is_repeat = announced && announced->seen > 1;
    fingerprint print = begin_fingerprint(&frame->box);
    for (size_t i = 0, place = 0; i < frame->count; i++) {
        input_row row;
        if (!read_next_atom(file, frame, &place, rows, &row, error))
            return false;
        row.time = time;
        if (announced)
            add_atom(&print, rows, &row);
        if (!is_repeat && !collect_row(series, &row, rows->box, error))
            return false;
    }
    if (is_repeat)
        return matches_sum(&print, announced->hash) ||
               reject_second_frame(series, announced, frame->line, error);
    if (announced)
        announced->hash = print.sum;
    return true;
}

static bool collect_frame(trajectory *file, atom_frame *frame, topotip_error *error) {
    input_series *series = file->series;
    const char *path = file->text.source->path;
    if (numbers_frames(series->options))
        frame->time_name = frame->time_unit = NULL;
    if (!take_time_unit(series, frame, path, error))
        return false;
    if (frame->count == 0) {
        series->empty_frames++;
        number_frame(series); /* so that the others keep their numbers */
        return true;
    }
    atom_rows rows = {0};
    const bool ok = check_has_time(series, frame, path, error) &&
                    open_atom_rows(file, frame, &rows, error) &&
                    check_frame_size(series, frame->count, rows.dimension, true, error) &&
                    collect_atoms(file, frame, &rows, error);
    close_atom_rows(&rows);
    return ok;
}

bool collect_atom_frames(byte_source *source, heading_reader read_heading, void *state,
                         input_series *series, topotip_error *error) {
    if (series->options->distances || reads_signals(series->options))
        return BAD_INPUT(error, "%s holds atoms, which are neither distances nor signals",
                         source->path);
    trajectory file = {.text.source = source, .series = series, .state = state};
    bool ok = true;
    while (ok && !file.ended) {
        atom_frame frame = {0};
        ok = read_heading(&file, &frame, error) &&
             (file.ended || collect_frame(&file, &frame, error));
        free(frame.names.data);
        free(frame.held_atoms.data);
    }
    free(file.text.held.data);
    return ok;
}
