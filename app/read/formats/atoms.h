/* What XYZ files and LAMMPS dumps share: a frame's atoms, a line each, with its box. */
#ifndef APP_READ_FORMATS_ATOMS_H
#define APP_READ_FORMATS_ATOMS_H

#include "app/base/text.h"
#include "app/read/table/values.h"

typedef struct atom_frame {
    size_t count;
    buffer names;          /* of the columns, with spaces between; the positions are x, y and z */
    const char *id;        /* the column that tracks the atoms unless the user names one; or NULL */
    const char *time_name; /* NULL where frames are numbered */
    const char *time_unit; /* NULL unless this frame says it */
    double time;
    double edges[3][3], origin[3];
    bool periodic[3];
    bool scaled; /* whether positions are shares of the edges */
} atom_frame;

/* Fills the frame from the lines before its atoms, or sets *ended if the file has no more. */
typedef bool (*heading_reader)(text_stream *text, const command_options *options, atom_frame *frame,
                               bool *ended, topotip_error *error);

bool collect_atom_frames(byte_source *source, heading_reader read_heading, input_series *series,
                         topotip_error *error);

/* The next line, which must be there. */
bool require_line(text_stream *text, char **line, topotip_error *error);

/* The next line that is not blank; or NULL at the end. */
bool read_filled_line(text_stream *text, char **line, topotip_error *error);

/* Fails with the place of the last line read. */
bool reject_line(const text_stream *text, const char *problem, topotip_error *error);

/* Reads up to `most` finite numbers with spaces between, and returns how many. */
size_t scan_numbers(const char *text, double *numbers, size_t most);

bool is_blank(const char *line);

/* Of a line that must hold a count of atoms and nothing else. */
bool scan_count(const text_stream *text, const char *line, size_t *count, topotip_error *error);

/* Whether the user asked for frames to be numbered, whatever times the file gives. */
bool numbers_frames(const command_options *options);

#endif
