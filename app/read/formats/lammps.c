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
static void take_general_box(double lines[3][4], atom_frame *frame) {
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(frame->edges[axis], lines[axis], sizeof frame->edges[axis]);
        frame->origin[axis] = lines[axis][3];
    }
}

/* Each line has the bounds around the box along an axis, and one of the tilts xy, xz and yz. A
 * tilted box reaches past its first edges by its tilts, which the bounds include. */
static void take_bounded_box(double lines[3][4], atom_frame *frame) {
    const double xy = lines[0][2], xz = lines[1][2], yz = lines[2][2];
    const double below[] = {fmin(xy, 0) + fmin(xz, 0), fmin(yz, 0), 0};
    const double above[] = {fmax(xy, 0) + fmax(xz, 0), fmax(yz, 0), 0};
    frame->edges[1][0] = xy;
    frame->edges[2][0] = xz;
    frame->edges[2][1] = yz;
    for (size_t axis = 0; axis < 3; axis++) {
        frame->origin[axis] = lines[axis][0] - below[axis];
        frame->edges[axis][axis] = lines[axis][1] - above[axis] - frame->origin[axis];
    }
}

/* Each axis has a word such as "pp" or "fs": a letter for either end, of which p is periodic. */
static void take_boundaries(char *words, atom_frame *frame) {
    size_t axis = 0;
    char *rest;
    for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        if (axis < 3 && strlen(word) == 2 && strspn(word, "pfsm") == 2)
            frame->periodic[axis++] = *word == 'p';
}

static bool read_box(text_stream *text, char *words, atom_frame *frame, topotip_error *error) {
    const bool general = strstr(words, "abc") != NULL;
    const size_t bounded_numbers = strstr(words, "xy") ? 3 : 2;
    const size_t numbers = general ? 4 : bounded_numbers;
    take_boundaries(words, frame);
    double lines[3][4] = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        char *line;
        if (!require_line(text, &line, error))
            return false;
        if (scan_numbers(line, lines[axis], numbers) < numbers)
            return reject_line(text, "should be the bounds of the box", error);
    }
    if (general)
        take_general_box(lines, frame);
    else
        take_bounded_box(lines, frame);
    return true;
}

/* Blanks the suffix wherever it follows x, y or z in the names. Returns whether it did. */
static bool strip_suffix(char *names, const char *suffix) {
    bool found = false;
    for (const char *axis = "xyz"; *axis; axis++) {
        char name[8];
        snprintf(name, sizeof name, " %c%s ", *axis, suffix);
        char *place = strstr(names, name);
        if (place) {
            memset(place + strlen(" x"), ' ', strlen(suffix));
            found = true;
        }
    }
    return found;
}

/* The positions may be plain, unwrapped (xu), scaled (xs) or both, and are then renamed x, y, z. */
static bool read_names(const char *words, atom_frame *frame, topotip_error *error) {
    static const char *const suffixes[] = {"", "u", "s", "su"};
    if (!extend_text(&frame->names, words, error) || !extend(&frame->names, " ", sizeof " ", error))
        return false;
    for (size_t k = 0; k < sizeof suffixes / sizeof *suffixes; k++)
        if (strip_suffix(frame->names.data, suffixes[k])) {
            frame->scaled = *suffixes[k] == 's';
            break;
        }
    return true;
}

/* Of the simulation's own time, in a style of units; NULL for the reduced units of `lj`. */
static const char *time_unit_of_style(char *line) {
    static const char *const styles[][2] = {{"real", "fs"},    {"metal", "ps"}, {"si", "s"},
                                            {"cgs", "s"},      {"nano", "ns"},  {"micro", "us"},
                                            {"electron", "fs"}};
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        if (after(line, styles[i][0]))
            return styles[i][1];
    return NULL;
}

static bool is_timed_by(const atom_frame *frame, const char *name) {
    return frame->time_name && strcasecmp(frame->time_name, name) == 0;
}

/* Of the section "timestep" or "time". Its value is passed over unless it is the one wanted. */
static bool read_time(text_stream *text, const char *name, atom_frame *frame,
                      topotip_error *error) {
    char *line;
    if (!require_line(text, &line, error))
        return false;
    if (is_timed_by(frame, name) && scan_numbers(line, &frame->time, 1) == 0)
        return reject_line(text, "should be a number", error);
    return true;
}

static bool read_section(text_stream *text, char *title, atom_frame *frame, topotip_error *error) {
    char *words = after(title, "ITEM: BOX BOUNDS");
    if (words)
        return read_box(text, words, frame, error);
    if (after(title, "ITEM: TIMESTEP"))
        return read_time(text, "timestep", frame, error);
    if (after(title, "ITEM: TIME"))
        return read_time(text, "time", frame, error);
    char *line;
    if (after(title, "ITEM: NUMBER OF ATOMS"))
        return require_line(text, &line, error) && scan_count(text, line, &frame->count, error);
    if (!after(title, "ITEM: UNITS"))
        return reject_line(text, "should begin a section of a dump of atoms", error);
    if (!require_line(text, &line, error))
        return false;
    if (is_timed_by(frame, "time"))
        frame->time_unit = time_unit_of_style(line);
    return true;
}

/* From the title in `line` to that of the atoms, which is a frame's last. */
static bool read_sections(text_stream *text, char *line, atom_frame *frame, topotip_error *error) {
    while (!after(line, "ITEM: ATOMS")) {
        if (!is_blank(line) && !read_section(text, line, frame, error))
            return false;
        if (!require_line(text, &line, error))
            return false;
    }
    if (frame->time_name && !isfinite(frame->time))
        return reject_line(text, "its frame has no such time; see " OPT("time="), error);
    return read_names(after(line, "ITEM: ATOMS"), frame, error);
}

static bool read_heading(text_stream *text, const command_options *options, atom_frame *frame,
                         bool *ended, topotip_error *error) {
    const char *time = options->columns.time ? options->columns.time : "timestep";
    if (strcasecmp(time, "timestep") != 0 && strcasecmp(time, "time") != 0 &&
        !numbers_frames(options))
        return BAD_INPUT(
            error, OPT("time") " is \"%s\", but for a LAMMPS dump must be timestep, time or frame",
            time);
    *frame =
        (atom_frame){.id = "id", .time_name = numbers_frames(options) ? NULL : time, .time = NAN};
    char *line;
    if (!read_filled_line(text, &line, error))
        return false;
    *ended = !line;
    return *ended || read_sections(text, line, frame, error);
}

bool read_lammps(byte_source *source, input_series *series, topotip_error *error) {
    return collect_atom_frames(source, read_heading, series, error);
}
