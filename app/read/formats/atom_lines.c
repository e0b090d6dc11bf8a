#include "app/read/formats/atom_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t";

/* Of a count of atoms, so that it cannot overflow. */
enum { MOST_DIGITS = 15 };

enum { LONGEST_NUMBER = 200 };

bool reject_line(const text_stream *text, const char *problem, topotip_error *error) {
    return BAD_INPUT(error, "%s, line %zu: %s", text->source->path, text->lines_used, problem);
}

bool reject_cut_frame(const text_stream *text, topotip_error *error) {
    return reject_line(text, "the file ends inside a frame; remove that last frame", error);
}

bool require_line(text_stream *text, char **line, topotip_error *error) {
    return read_line(text, line, error) && (*line || reject_cut_frame(text, error));
}

bool pass_number(const char **text, double *number) {
    const char *start = *text + strspn(*text, SPACES);
    const size_t length = strspn(start, "+-.0123456789eEdD");
    if (length > LONGEST_NUMBER)
        return false;
    char plain[LONGEST_NUMBER + 1] = "";
    memcpy(plain, start, length);
    char *exponent = strpbrk(plain, "dD");
    if (exponent)
        *exponent = 'e';
    char *end;
    *number = strtod(plain, &end);
    if (end == plain || !isfinite(*number))
        return false;
    *text = start + (end - plain);
    return true;
}

size_t scan_numbers(const char *text, double *numbers, size_t most) {
    size_t count = 0;
    for (; count < most && pass_number(&text, &numbers[count]); count++)
        text += *text == ',';
    return count;
}

size_t pass_numbers(const char **text, double *numbers, size_t most) {
    for (size_t count = 0; count < most; count++) {
        const char *after = *text;
        if (!pass_number(&after, &numbers[count]) || !strchr(" \t-", *after))
            return count;
        *text = after;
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
    if (!is_count(line))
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

sampled_line sample_line(const char **text) {
    sampled_line line;
    const char *start = *text;
    const size_t length = skip_line(text);
    snprintf(line.text, sizeof line.text, "%.*s", (int)length, start);
    return line;
}

bool is_count(const char *line) {
    line += strspn(line, SPACES);
    const size_t digits = strspn(line, "0123456789");
    return digits > 0 && digits <= MOST_DIGITS && is_blank(line + digits);
}
