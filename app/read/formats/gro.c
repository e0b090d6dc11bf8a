/* GROMACS's text format. A frame is a title, its number of atoms, a line per atom, and the box. */
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/read/formats/comments.h"
#include "app/read/formats/fixed_columns.h"
#include "app/read/formats/formats.h"

/* Four labels of five characters come before the numbers. */
enum { LABELS = 4, LABEL_WIDTH = 5, NUMBERS_START = LABELS * LABEL_WIDTH, BOX_WIDTH = 10 };

/* The numbers may have any precision, which the distance between their points tells. 0 if the line
 * is no atom's. */
static size_t width_of_numbers(const char *line) {
    const char *first = strlen(line) > NUMBERS_START ? strchr(line + NUMBERS_START, '.') : NULL;
    const char *second = first ? strchr(first + 1, '.') : NULL;
    const size_t width = second ? (size_t)(second - first) : 0;
    double numbers[3];
    const bool fits = width > 0 && width <= WIDEST_FIELD &&
                      scan_fields(line, (field_place){NUMBERS_START, width}, 3, numbers);
    return fits ? width : 0;
}

typedef struct gro_layout {
    field_place fields[LABELS + 6];
    size_t count;
} gro_layout;

/* From a frame's first atom. */
static bool find_layout(const text_stream *text, const char *line, gro_layout *layout,
                        atom_frame *frame, topotip_error *error) {
    const size_t width = width_of_numbers(line);
    if (width == 0)
        return reject_line(text, "should be an atom, with its position from column 21 on", error);
    const bool has_velocity =
        *cut_field(line, (field_place){NUMBERS_START + 5 * width, width}).text;
    *layout = (gro_layout){.fields = {{15, 5}, {10, 5}, {5, 5}, {0, 5}},
                           .count = LABELS + (has_velocity ? 6 : 3)};
    for (size_t k = 0; k < 6; k++)
        layout->fields[LABELS + k] = (field_place){NUMBERS_START + k * width, width};
    return extend_text(&frame->names, "id serial name residue residue_number x y z", error) &&
           (!has_velocity || extend_text(&frame->names, " vx vy vz", error));
}

static bool read_atoms(trajectory *file, size_t count, atom_frame *frame, topotip_error *error) {
    atom_ids *ids = file->state;
    memset(ids, 0, sizeof *ids);
    gro_layout layout = {0};
    for (size_t i = 0; i < count; i++) {
        char *line;
        if (!require_line(&file->text, &line, error) ||
            (i == 0 && !find_layout(&file->text, line, &layout, frame, error)))
            return false;
        if (!has_three_fields(line, layout.fields[LABELS]))
            return reject_line(&file->text,
                               "should be an atom, in the columns of its frame's first", error);
        if (!hold_atom(file, line, layout.fields, layout.count, ids, frame, error))
            return false;
    }
    return true;
}

/* Returns how many numbers the line has, if it has nothing else. From 1000 nm on they touch. */
static size_t scan_box(const char *line, double numbers[9]) {
    const char *rest = line;
    size_t count = pass_numbers(&rest, numbers, 9);
    if (is_blank(rest))
        return count;
    count = strlen(line) / BOX_WIDTH;
    return count <= 9 && scan_fields(line, (field_place){0, BOX_WIDTH}, count, numbers) ? count : 0;
}

/* The diagonal comes first, and then for a tilted box the other entries, an edge after the other.
 */
static bool read_box(trajectory *file, atom_frame *frame, topotip_error *error) {
    char *line;
    if (!read_line(&file->text, &line, error))
        return false;
    if (!line) /* ASE ends a lone frame without a box */
        return frame->line == 1 || reject_cut_frame(&file->text, error);
    double v[9] = {0};
    const size_t count = scan_box(line, v);
    if (count != 3 && count != 9 && !is_blank(line))
        return reject_line(&file->text, "should be the box, as three or nine numbers", error);
    frame->box = (lattice){.edges = {{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}}};
    repeat_along_edges(&frame->box);
    return true;
}

static bool read_frame(trajectory *file, atom_frame *frame, topotip_error *error) {
    text_stream *text = &file->text;
    char *line;
    if (!read_line(text, &line, error))
        return false;
    *frame = (atom_frame){.line = text->lines_used, .id = "id"};
    const bool has_title = line && !is_blank(line);
    if (has_title)
        take_title_time(line, file->series->options, frame);
    if (!(has_title ? require_line(text, &line, error) : read_filled_line(text, &line, error)))
        return false;
    file->ended = !line;
    size_t count;
    return file->ended || (scan_count(text, line, &count, error) &&
                           read_atoms(file, count, frame, error) && read_box(file, frame, error));
}

/* Any title, a count alone, and then an atom in its columns, unless the count is 0. */
bool looks_like_gro(const char *start) {
    for (;;) {
        const sampled_line title = sample_line(&start), count = sample_line(&start),
                           atom = sample_line(&start);
        double box[9];
        if (!is_count(count.text))
            return false;
        if (strtoull(count.text, NULL, 10) == 0 && scan_box(atom.text, box) >= 3)
            continue;
        /* XYZ begins with a count too, and tables have no names. */
        const field_text names = cut_field(atom.text, (field_place){5, 10});
        const bool has_names = names.text[strspn(names.text, " +-.0123456789")] != '\0';
        return width_of_numbers(atom.text) > 0 && (has_names || !is_count(title.text)) &&
               is_whole_number(cut_field(atom.text, (field_place){0, 5}).text) &&
               is_whole_number(cut_field(atom.text, (field_place){15, 5}).text);
    }
}

bool read_gro(byte_source *source, input_series *series, topotip_error *error) {
    atom_ids *ids = malloc(sizeof *ids);
    const bool ok =
        ids ? collect_atom_frames(source, read_frame, ids, series, error) : OUT_OF_MEMORY(error);
    free(ids);
    return ok;
}
