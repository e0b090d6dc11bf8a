#include "app/read/formats/atom_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t";

/* Of a count of atoms, so that it cannot overflow. */
enum { MOST_DIGITS = 15 };

bool reject_line(const text_stream *text, const char *problem, topotip_error *error) {
    return BAD_INPUT(error, "%s, line %zu: %s", text->source->path, text->lines_used, problem);
}

bool require_line(text_stream *text, char **line, topotip_error *error) {
    return read_line(text, line, error) &&
           (*line ||
            reject_line(text, "the file ends inside a frame; remove that last frame", error));
}

size_t scan_numbers(const char *text, double *numbers, size_t most) {
    for (size_t count = 0; count < most; count++) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count]))
            return count;
        text = *end == ',' ? end + 1 : end;
    }
    return most;
}

bool is_blank(const char *line) {
    return line[strspn(line, SPACES)] == '\0';
}

bool read_filled_line(text_stream *text, char **line, topotip_error *error) {
    do {
        if (!read_line(text, line, error))
            return false;
    } while (*line && is_blank(*line));
    return true;
}

bool scan_count(const text_stream *text, const char *line, size_t *count, topotip_error *error) {
    line += strspn(line, SPACES);
    const size_t digits = strspn(line, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS || !is_blank(line + digits))
        return reject_line(text, "should be the number of atoms in a frame", error);
    *count = strtoull(line, NULL, 10);
    return true;
}

size_t split_words(char *line, char **words, size_t room) {
    size_t count = 0;
    char *rest;
    for (char *word = strtok_r(line, SPACES, &rest); word; word = strtok_r(NULL, SPACES, &rest)) {
        if (count < room)
            words[count] = word;
        count++;
    }
    return count;
}
