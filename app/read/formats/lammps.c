/* A text dump of the atom or custom style: sections that each begin with "ITEM:". */
#include <math.h>
#include <string.h>

#include "app/read/formats/atoms.h"
#include "app/read/formats/formats.h"

/* What follows the section's name, or NULL if the line opens another. */
static char *after(char *line, const char *section) {
    const size_t length = strlen(section);
    if (strncmp(line, section, length) != 0 || !strchr(" \t", line[length]))
        return NULL;
    return line + length;
}

/* Each line is an edge, and then a coordinate of the origin. */
static void take_general_box(double lines[3][4], lattice *box) {
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(box->edges[axis], lines[axis], sizeof box->edges[axis]);
        box->origin[axis] = lines[axis][3];
    }
}

/* Each line has the bounds around the box along an axis, and one of the tilts xy, xz and yz. A
 * tilted box reaches past its first edges by its tilts, which the bounds include. */
static void take_bounded_box(double lines[3][4], lattice *box) {
    const double xy = lines[0][2], xz = lines[1][2], yz = lines[2][2];
    const double below[] = {fmin(xy, 0) + fmin(xz, 0), fmin(yz, 0), 0};
    const double above[] = {fmax(xy, 0) + fmax(xz, 0), fmax(yz, 0), 0};
    box->edges[1][0] = xy;
    box->edges[2][0] = xz;
    box->edges[2][1] = yz;
    for (size_t axis = 0; axis < 3; axis++) {
        box->origin[axis] = lines[axis][0] - below[axis];
        box->edges[axis][axis] = lines[axis][1] - above[axis] - box->origin[axis];
    }
}

/* Each axis has a word such as "pp" or "fs": a letter for either end, of which p is periodic. */
static void take_boundaries(char *words, lattice *box) {
    size_t axis = 0;
    char *rest;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        if (axis < 3 && strlen(word) == 2 && strspn(word, "pfsm") == 2)
            box->periodic[axis++] = *word == 'p';
}

static bool read_box(text_stream *text, char *words, lattice *box, topotip_error *error) {
    const bool general = strstr(words, "abc") != NULL;
    const size_t bounded_numbers = strstr(words, "xy") ? 3 : 2;
    const size_t numbers = general ? 4 : bounded_numbers;
    take_boundaries(words, box);
    double lines[3][4] = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        char *line;
        if (!require_line(text, &line, error))
            return false;
        if (scan_numbers(line, lines[axis], numbers) < numbers)
            return reject_line(text, "should be the bounds of the box", error);
    }
    if (general)
        take_general_box(lines, box);
    else
        take_bounded_box(lines, box);
    return true;
}

/* Of the simulation's own time, in a style of units; NULL for the reduced units of `lj`. */
static const char *time_unit_of_style(char *line) {
    static const char *const styles[][2] = {{"real", "fs"},    {"metal", "ps"}, {"si", "s"},
                                            {"cgs", "s"},      {"nano", "ns"},  {"micro", "us"},
                                            {"electron", "fs"}};
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        if (after(line + strspn(line, " \t"), styles[i][0]))
            return styles[i][1];
    return NULL;
}

/* Of the section "timestep" or "time". Its value is passed over unless it is the one wanted. */
static bool read_time(text_stream *text, const char *name, const char *wanted, atom_frame *frame,
                      topotip_error *error) {
    char *line;
    if (!require_line(text, &line, error))
        return false;
    if (strcasecmp(name, wanted) != 0)
        return true;
    frame->time_name = wanted;
    frame->line = text->lines_used;
    return scan_numbers(line, &frame->time, 1) == 1 ||
           reject_line(text, "should be a number", error);
}

static bool read_section(text_stream *text, char *title, const char *time, atom_frame *frame,
                         topotip_error *error) {
    char *words = after(title, "ITEM: BOX BOUNDS");
    if (words)
        return read_box(text, words, &frame->box, error);
    if (after(title, "ITEM: TIMESTEP"))
        return read_time(text, "timestep", time, frame, error);
    if (after(title, "ITEM: TIME"))
        return read_time(text, "time", time, frame, error);
    char *line;
    if (after(title, "ITEM: NUMBER OF ATOMS"))
        return require_line(text, &line, error) && scan_count(text, line, &frame->count, error);
    if (after(title, "ITEM: NUMBER OF ENTRIES"))
        return reject_line(
            text, "this dump has entries such as bonds, and no atoms; write one with dump custom",
            error);
    if (!after(title, "ITEM: UNITS"))
        return reject_line(text, "should begin a section of a dump of atoms", error);
    if (!require_line(text, &line, error))
        return false;
    if (strcasecmp(time, "time") == 0)
        frame->time_unit = time_unit_of_style(line);
    return true;
}

/* From the title in `line` to that of the atoms, which is a frame's last. */
static bool read_sections(text_stream *text, char *line, const char *time, atom_frame *frame,
                          topotip_error *error) {
    while (!after(line, "ITEM: ATOMS")) {
        if (!is_blank(line) && !read_section(text, line, time, frame, error))
            return false;
        if (!require_line(text, &line, error))
            return false;
    }
    return extend_text(&frame->names, after(line, "ITEM: ATOMS"), error);
}

static bool read_heading(trajectory *file, atom_frame *frame, topotip_error *error) {
    const command_options *options = file->series->options;
    const char *time = options->columns.time ? options->columns.time : "timestep";
    if (strcasecmp(time, "timestep") != 0 && strcasecmp(time, "time") != 0 &&
        !numbers_frames(options))
        return BAD_INPUT(
            error, OPT("time") " is \"%s\", but for a LAMMPS dump must be timestep, time or frame",
            time);
    char *line;
    if (!read_filled_line(&file->text, &line, error))
        return false;
    file->ended = !line;
    *frame = (atom_frame){.line = file->text.lines_used, .id = "id", .is_dump = true};
    return file->ended || read_sections(&file->text, line, time, frame, error);
}

bool looks_like_lammps(const char *start) {
    return strncmp(start + strspn(start, "\r\n"), "ITEM: ", strlen("ITEM: ")) == 0;
}

bool read_lammps(byte_source *source, input_series *series, topotip_error *error) {
    return collect_atom_frames(source, read_heading, NULL, series, error);
}
