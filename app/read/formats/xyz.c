/* A frame is its number of atoms, a comment, and a line per atom. In extended XYZ the comment has
 * key=value pairs, among them the box (Lattice, pbc) and the columns (Properties). */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/read/formats/atoms.h"
#include "app/read/formats/formats.h"

enum { MOST_COMPONENTS = 1000, LONGEST_PROPERTIES = 4096 };

/* The text of the key's value and all after it, without any opening quote; or NULL. */
static const char *value_of(const char *comment, const char *key) {
    const size_t length = strlen(key);
    bool quoted = false;
    for (const char *c = comment; *c; quoted ^= *c++ == '"') {
        if (quoted || (c > comment && !strchr(" \t,;", c[-1])) || strncasecmp(c, key, length) != 0)
            continue;
        const char *after = c + length + strspn(c + length, " \t");
        if (*after == '=')
            return after + 1 + strspn(after + 1, " \t\"'[{");
    }
    return NULL;
}

static bool add_property(const char *name, int length, unsigned long count, buffer *names,
                         topotip_error *error) {
    if (length == 3 && count == 3 && strncasecmp(name, "pos", 3) == 0)
        return extend(names, "x y z ", 6, error);
    for (unsigned long k = 1; k <= count; k++) {
        char word[128];
        snprintf(word, sizeof word, count > 1 ? "%.*s_%lu " : "%.*s ", length < 100 ? length : 100,
                 name, k);
        if (!extend(names, word, strlen(word), error))
            return false;
    }
    return true;
}

/* They come in threes, as in species:S:1:pos:R:3. */
static bool read_properties(const text_stream *text, const char *list, buffer *names,
                            topotip_error *error) {
    for (const char *start = list;; list++) {
        const size_t length = strcspn(list, ": \t\"");
        char *end = NULL;
        const unsigned long count =
            length > 0 && list[length] == ':' && list[length + 1] && list[length + 2] == ':'
                ? strtoul(list + length + 3, &end, 10)
                : 0;
        if (count == 0 || count > MOST_COMPONENTS || list - start > LONGEST_PROPERTIES)
            return reject_line(text, "its Properties are not like species:S:1:pos:R:3", error);
        if (!add_property(list, (int)length, count, names, error))
            return false;
        if (*(list = end) != ':')
            return extend(names, "", 1, error);
    }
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
    for (size_t axis = 0; axis < 3; axis++) {
        frame->periodic[axis] = !flags || toupper((unsigned char)*flags) == 'T' || *flags == '1';
        const char *next = flags ? flags + strcspn(flags, " ,\"]") : NULL;
        flags = next && *next && strchr(" ,", *next) ? next + strspn(next, " ,") : flags;
    }
    return true;
}

static bool read_time(const text_stream *text, const char *comment, const command_options *options,
                      atom_frame *frame, topotip_error *error) {
    const char *name = options->columns.time ? options->columns.time : "time";
    const char *value = numbers_frames(options) ? NULL : value_of(comment, name);
    frame->time_name = value && scan_numbers(value, &frame->time, 1) ? name : NULL;
    return frame->time_name || !options->columns.time || numbers_frames(options) ||
           BAD_INPUT(
               error,
               "%s, line %zu: has no number after %s=; " OPT("time='frame'") " numbers the frames",
               text->source->path, text->lines_used, name);
}

static bool read_heading(text_stream *text, const command_options *options, atom_frame *frame,
                         bool *ended, topotip_error *error) {
    char *line;
    do {
        if (!read_line(text, &line, error))
            return false;
    } while (line && line[strspn(line, " \t")] == '\0');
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
