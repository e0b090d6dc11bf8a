/* A frame is its number of atoms, a comment, and a line per atom. In extended XYZ the comment has
 * key=value pairs, among them the box (Lattice, pbc) and the columns (Properties). */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/read/formats/atoms.h"
#include "app/read/formats/formats.h"

enum { MOST_COMPONENTS = 1000, LONGEST_PROPERTIES = 4096, LONGEST_NAME = 100 };

/* The text of the key's value and all after it, without any opening quote; or NULL. */
static const char *value_of(const char *comment, const char *key) {
    const size_t length = strlen(key);
    bool quoted = false;
    for (size_t i = 0; comment[i]; i++) {
        const bool starts_word = i == 0 || strchr(" \t,;", comment[i - 1]);
        if (!quoted && starts_word && strncasecmp(comment + i, key, length) == 0) {
            const char *after = comment + i + length;
            after += strspn(after, " \t");
            if (*after == '=')
                return after + 1 + strspn(after + 1, " \t\"'[{");
        }
        if (comment[i] == '"')
            quoted = !quoted;
    }
    return NULL;
}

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
    if (p.name_length == 3 && p.count == 3 && strncasecmp(p.name, "pos", 3) == 0)
        return extend_text(names, "x y z ", error);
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
            return extend(names, "", 1, error);
        next = p.end + 1;
    }
}

/* Of a list such as "T F T". The last flag stands for any that are left out. */
static const char *next_flag(const char *flags) {
    const char *end = flags + strcspn(flags, " ,\"]");
    return *end == ' ' || *end == ',' ? end + strspn(end, " ,") : flags;
}

static bool read_box(const text_stream *text, const char *comment, atom_frame *frame,
                     topotip_error *error) {
    const char *lattice = value_of(comment, "Lattice"), *flags = value_of(comment, "pbc");
    double edges[9];
    if (!lattice)
        return true;
    if (scan_numbers(lattice, edges, 9) < 9)
        return reject_line(text, "its Lattice is not nine numbers", error);
    memcpy(frame->edges, edges, sizeof edges);
    if (!flags)
        flags = "T";
    for (size_t axis = 0; axis < 3; axis++) {
        frame->periodic[axis] = toupper((unsigned char)*flags) == 'T' || *flags == '1';
        flags = next_flag(flags);
    }
    return true;
}

/* Frames without a time are numbered, unless the user named one. */
static bool read_time(const text_stream *text, const char *comment, const command_options *options,
                      atom_frame *frame, topotip_error *error) {
    if (numbers_frames(options))
        return true;
    const char *name = options->columns.time ? options->columns.time : "time";
    const char *value = value_of(comment, name);
    if (value && scan_numbers(value, &frame->time, 1) == 1)
        frame->time_name = name;
    else if (options->columns.time)
        return BAD_INPUT(
            error,
            "%s, line %zu: has no number after %s=; " OPT("time='frame'") " numbers the frames",
            text->source->path, text->lines_used, name);
    return true;
}

static bool read_heading(text_stream *text, const command_options *options, atom_frame *frame,
                         bool *ended, topotip_error *error) {
    char *line;
    if (!read_filled_line(text, &line, error))
        return false;
    *ended = !line;
    if (*ended)
        return true;
    if (!scan_count(text, line, &frame->count, error) || !require_line(text, &line, error))
        return false;
    const char *properties = value_of(line, "Properties");
    return read_properties(text, properties ? properties : "species:S:1:pos:R:3", &frame->names,
                           error) &&
           read_box(text, line, frame, error) && read_time(text, line, options, frame, error);
}

bool read_xyz(byte_source *source, input_series *series, topotip_error *error) {
    return collect_atom_frames(source, read_heading, series, error);
}
