/* A frame is its number of atoms, a comment, and a line per atom. In extended XYZ the comment has
 * key=value pairs, among them the box (Lattice, pbc) and the columns (Properties). */
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/read/formats/atoms.h"
#include "app/read/formats/comments.h"
#include "app/read/formats/formats.h"
#include "app/read/formats/xyz_box.h"

enum { MOST_COMPONENTS = 1000, LONGEST_PROPERTIES = 4096, LONGEST_NAME = 100 };

/* One of the list, such as pos:R:3: a name, a letter for its type, and its number of columns. */
typedef struct property {
    const char *name;
    size_t name_length, count;
    const char *end;
} property;

/* Its count is 0 if the text does not begin with one. */
static property parse_property(const char *text) {
    property result = {.name = text, .name_length = strcspn(text, ": \t\"")};
    const char *type = text + result.name_length;
    if (result.name_length == 0 || type[0] != ':' || type[1] == '\0' || type[2] != ':')
        return result;
    char *end;
    result.count = strtoul(type + 3, &end, 10);
    result.end = end;
    return result;
}

/* Several columns are named as "forces_1", "forces_2" and so on. */
static bool add_columns(property p, buffer *names, topotip_error *error) {
    const bool is_position = p.name_length == 3 && strncasecmp(p.name, "pos", 3) == 0;
    if (is_position && (p.count == 2 || p.count == 3))
        return extend_text(names, p.count == 2 ? "x y " : "x y z ", error);
    const int length = p.name_length < LONGEST_NAME ? (int)p.name_length : LONGEST_NAME;
    for (size_t k = 1; k <= p.count; k++) {
        char word[LONGEST_NAME + 32];
        if (p.count > 1)
            snprintf(word, sizeof word, "%.*s_%zu ", length, p.name, k);
        else
            snprintf(word, sizeof word, "%.*s ", length, p.name);
        if (!extend_text(names, word, error))
            return false;
    }
    return true;
}

static bool read_properties(const text_stream *text, const char *list, buffer *names,
                            topotip_error *error) {
    const char *next = list;
    for (;;) {
        const property p = parse_property(next);
        if (p.count == 0 || p.count > MOST_COMPONENTS || next - list > LONGEST_PROPERTIES)
            return reject_line(text, "its Properties are not like species:S:1:pos:R:3", error);
        if (!add_columns(p, names, error))
            return false;
        if (*p.end != ':')
            return true;
        next = p.end + 1;
    }
}

/* Unasked, only time= is the time, since "time:" may be any remark. */
static void read_time(const char *comment, const command_options *options, atom_frame *frame) {
    const char *named = options->columns.time, *key = named ? named : "time";
    take_time(find_value(comment, key, named ? "=:" : "="), key, frame);
}

static bool read_comment(const trajectory *file, const char *comment, atom_frame *frame,
                         topotip_error *error) {
    const command_options *options = file->series->options;
    const char *properties = find_value(comment, "Properties", "=").text;
    read_time(comment, options, frame);
    return read_properties(&file->text, properties ? properties : "species:S:1:pos:R:3",
                           &frame->names, error) &&
           (options->box || read_xyz_box(&file->text, comment, &frame->box, error));
}

static bool read_heading(trajectory *file, atom_frame *frame, topotip_error *error) {
    text_stream *text = &file->text;
    char *line;
    if (!read_filled_line(text, &line, error))
        return false;
    file->ended = !line;
    if (file->ended)
        return true;
    if (!scan_count(text, line, &frame->count, error))
        return false;
    if (frame->count == 0) /* whose blank comment may have been trimmed off the file's end */
        return read_line(text, &line, error);
    frame->line = text->lines_used + 1;
    return require_line(text, &line, error) && read_comment(file, line, frame, error);
}

/* A count alone, any comment, and then a species and three numbers, unless the count is 0. */
bool looks_like_xyz(const char *start) {
    start += strspn(start, " \t\r\n");
    for (size_t remarks = 0;;) {
        const sampled_line count = sample_line(&start), comment = sample_line(&start);
        if (!*start && remarks > 1) /* the empty frames go on past the first bytes */
            return true;
        if (!is_count(count.text))
            return false;
        if (strcasestr(comment.text, "Properties=") || strstr(comment.text, "Lattice="))
            return true;
        if (strtoull(count.text, NULL, 10) > 0)
            break;
        if (!looks_like_number(comment.text) && !is_missing(comment.text))
            remarks++;
    }
    sampled_line atom = sample_line(&start);
    char *words[4];
    return split_words(atom.text, words, 4) >= 4 && looks_like_number(words[3]);
}

bool read_xyz(byte_source *source, input_series *series, topotip_error *error) {
    return collect_atom_frames(source, read_heading, NULL, series, error);
}
