/* The lines of a trajectory, and the words and numbers in them. */
#ifndef APP_READ_FORMATS_ATOM_LINES_H
#define APP_READ_FORMATS_ATOM_LINES_H

#include "app/base/text.h"

/* The next line, which must be there. */
bool require_line(text_stream *text, char **line, topotip_error *error);

/* The next line that is not blank; or NULL at the end. */
bool read_filled_line(text_stream *text, char **line, topotip_error *error);

/* Fails with the place of the last line read. */
bool reject_line(const text_stream *text, const char *problem, topotip_error *error);
bool reject_cut_frame(const text_stream *text, topotip_error *error);

/* Moves past any spaces and a finite number, whose exponent may be Fortran's D. */
bool pass_number(const char **text, double *number);

/* Moves past up to `most` numbers that spaces or minus signs part, and returns how many. */
size_t pass_numbers(const char **text, double *numbers, size_t most);

/* Reads up to `most` numbers with spaces or commas between, and returns how many. */
size_t scan_numbers(const char *text, double *numbers, size_t most);

bool is_blank(const char *line);
/* Whether it is a whole number alone. */
bool is_count(const char *line);

/* Of a line that must hold a count of atoms and nothing else. */
bool scan_count(const text_stream *text, const char *line, size_t *count, topotip_error *error);

/* Cuts the line into at most `room` words, and returns how many it has. */
size_t split_words(char *line, char **words, size_t room);

/* For telling a format from a file's first bytes. */
typedef struct sampled_line {
    char text[1024];
} sampled_line;

/* The beginning of the line at *text, which it moves past. */
sampled_line sample_line(const char **text);

#endif
