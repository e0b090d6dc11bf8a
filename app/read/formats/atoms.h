/* What XYZ files and LAMMPS dumps share: a frame's atoms, a line each, with its box. */
#ifndef APP_READ_FORMATS_ATOMS_H
#define APP_READ_FORMATS_ATOMS_H

#include "app/read/formats/atom_lines.h"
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

/* Whether the user asked for frames to be numbered, whatever times the file gives. */
bool numbers_frames(const command_options *options);

#endif
