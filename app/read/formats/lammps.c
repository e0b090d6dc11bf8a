/* A text dump of the atom or custom style: sections that each begin with "ITEM:". */
#include <math.h>
#include <string.h>

#include "app/read/formats/atoms.h"
#include "app/read/formats/formats.h"

/* What follows the section's name, or NULL if the line opens another. */
static char *after(char *line, const char *section) {
    const size_t length = strlen(section);
    return strncmp(line, section, length) == 0 && strchr(" \t", line[length]) ? line + length
                                                                              : NULL;
}

/* A general box gives each edge and a coordinate of the origin. Otherwise the lines give the bounds
 * around the box, and its tilts xy, xz and yz. */
static void shape_box(double lines[3][4], bool general, atom_frame *frame) {
    const double xy = lines[0][2], xz = lines[1][2], yz = lines[2][2];
    const double below[] = {fmin(xy, 0) + fmin(xz, 0), fmin(yz, 0), 0},
                 above[] = {fmax(xy, 0) + fmax(xz, 0), fmax(yz, 0), 0};
    frame->edges[1][0] = xy;
    frame->edges[2][0] = xz;
    frame->edges[2][1] = yz;
    for (size_t axis = 0; axis < 3; axis++) {
        frame->origin[axis] = general ? lines[axis][3] : lines[axis][0] - below[axis];
        frame->edges[axis][axis] = lines[axis][1] - above[axis] - frame->origin[axis];
        if (general)
            memcpy(frame->edges[axis], lines[axis], sizeof frame->edges[axis]);
    }
}

static bool read_box(text_stream *text, char *words, atom_frame *frame, topotip_error *error) {
    const bool general = strstr(words, "abc") != NULL;
    const size_t numbers = general ? 4 : strstr(words, "xy") ? 3 : 2;
    size_t axis = 0;
    for (char *rest, *word = strtok_r(words, " \t", &rest); word;
         word = strtok_r(NULL, " \t", &rest))
        if (axis < 3 && strlen(word) == 2 && strspn(word, "pfsm") == 2)
            frame->periodic[axis++] = *word == 'p';
    double lines[3][4] = {{0}};
    for (axis = 0; axis < 3; axis++) {
        char *line;
        if (!require_line(text, &line, error))
            return false;
        if (scan_numbers(line, lines[axis], numbers) < numbers)
            return reject_line(text, "should be the bounds of the box", error);
    }
    shape_box(lines, general, frame);
    return true;
}

/* The positions may be plain, unwrapped (xu), scaled (xs) or both, and are then renamed x, y, z. */
static bool read_names(const char *words, atom_frame *frame, topotip_error *error) {
    static const char *const suffixes[] = {" ", "u ", "s ", "su "};
    if (!extend(&frame->names, words, strlen(words), error) ||
        !extend(&frame->names, " ", 2, error))
        return false;
    bool found = false;
    for (size_t k = 0; k < sizeof suffixes / sizeof *suffixes && !found; k++)
        for (const char *axis = "xyz"; *axis; axis++) {
            char name[8];
            snprintf(name, sizeof name, " %c%s", *axis, suffixes[k]);
            char *place = strstr(frame->names.data, name);
            if (!place)
                continue;
            memset(place + 2, ' ', strlen(suffixes[k]));
            frame->scaled = *suffixes[k] == 's';
            found = true;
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

static bool read_section(text_stream *text, char *line, atom_frame *frame, topotip_error *error) {
    char *words = after(line, "ITEM: BOX BOUNDS");
    if (words)
        return read_box(text, words, frame, error);
    if (after(line, "ITEM: UNITS")) {
        if (!require_line(text, &line, error))
            return false;
        if (frame->time_name && strcasecmp(frame->time_name, "time") == 0)
            frame->time_unit = time_unit_of_style(line);
        return true;
    }
    const bool counts = after(line, "ITEM: NUMBER OF ATOMS"),
               times = frame->time_name &&
                       after(line, strcasecmp(frame->time_name, "time") == 0 ? "ITEM: TIME"
                                                                             : "ITEM: TIMESTEP");
    if (!counts && !after(line, "ITEM: TIMESTEP") && !after(line, "ITEM: TIME"))
        return reject_line(text, "should begin a section of a dump of atoms", error);
    return require_line(text, &line, error) &&
           (!counts || scan_count(text, line, &frame->count, error)) &&
           (!times || scan_numbers(line, &frame->time, 1) ||
            reject_line(text, "should be a number", error));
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
    for (bool begun = false;;) {
        char *line;
        if (!(begun ? require_line(text, &line, error) : read_line(text, &line, error)))
            return false;
        *ended = !line;
        if (*ended)
            return true;
        const char *names = after(line, "ITEM: ATOMS");
        if (names)
            return (!frame->time_name || isfinite(frame->time) ||
                    reject_line(text, "its frame has no such time; see " OPT("time="), error)) &&
                   read_names(names, frame, error);
        if (line[strspn(line, " \t")] == '\0')
            continue;
        if (!read_section(text, line, frame, error))
            return false;
        begun = true;
    }
}

bool read_lammps(byte_source *source, input_series *series, topotip_error *error) {
    return collect_atom_frames(source, read_heading, series, error);
}
