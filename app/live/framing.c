#include "app/live/framing.h"

#include <stdlib.h>
#include <string.h>

#include "app/read/formats/atom_lines.h"

/* LAMMPS writes fewer before a frame's atoms. */
enum { MOST_HEADING_LINES = 32 };

size_t whole_lines(const char *text, size_t size) {
    /* A final carriage return may be half of a line's end. */
    for (size_t end = size; end > 0; end--)
        if (text[end - 1] == '\n' || (text[end - 1] == '\r' && end < size))
            return end;
    return 0;
}

size_t count_lines(text_span text) {
    size_t count = 0;
    for (; text.start < text.end; count++)
        skip_line(&text.start);
    return count;
}

const char *after_lines(text_span text, size_t count) {
    for (; count > 0 && text.start < text.end; count--)
        skip_line(&text.start);
    return text.start;
}

bool has_counted_frames(format_reader format) {
    return format == read_xyz || format == read_lammps || format == read_gro;
}

/* NULL unless all of them are there. */
static const char *after_all_lines(text_span text, size_t count) {
    if (count == 0)
        return text.start;
    text.start = after_lines(text, count - 1);
    return text.start < text.end ? after_lines(text, 1) : NULL;
}

/* A count, so many atoms, and one more line: the comment before them, or the box after. */
static const char *after_counted(text_span text) {
    if (text.start == text.end)
        return NULL;
    const sampled_line count = sample_line(&text.start);
    if (!is_count(count.text))
        return text.start;
    const size_t atoms = strtoull(count.text, NULL, 10);
    return after_all_lines(text, atoms < SIZE_MAX ? atoms + 1 : 0);
}

static bool begins_with(const sampled_line *line, const char *words) {
    return strncmp(line->text, words, strlen(words)) == 0;
}

static const char *end_of_dump(text_span text) {
    size_t atoms = 0;
    bool count_is_next = false;
    for (size_t lines = 0; text.start < text.end; lines++) {
        const sampled_line line = sample_line(&text.start);
        if (count_is_next)
            atoms = strtoull(line.text, NULL, 10);
        count_is_next = begins_with(&line, "ITEM: NUMBER OF ATOMS");
        if (begins_with(&line, "ITEM: ATOMS"))
            return after_all_lines(text, atoms);
        if (lines > MOST_HEADING_LINES)
            return text.start;
    }
    return NULL;
}

const char *end_of_frame(format_reader format, text_span text) {
    if (format == read_gro) /* whose title may be blank */
        return after_counted((text_span){after_lines(text, 1), text.end});
    for (const char *next = text.start; next < text.end && is_blank(sample_line(&next).text);)
        text.start = next;
    return format == read_xyz ? after_counted(text) : end_of_dump(text);
}
