/* What the formats of trajectories share: a frame's atoms, a line each, with its box and time. */
#ifndef APP_READ_FORMATS_ATOMS_H
#define APP_READ_FORMATS_ATOMS_H

#include "app/frames/input.h"
#include "app/read/formats/atom_lines.h"
#include "app/read/formats/lattice.h"

/* For a box that cannot be read. A reader then passes over it if the options have one. */
#define OTHER_BOX_ADVICE                                                                           \
    "; give the sides with " OPT("box=") ", or leave the box out with " OPT("box='none'")

typedef struct atom_frame {
    size_t count;
    size_t line;           /* of its time, or else where it begins */
    buffer names;          /* of the columns, with spaces between; the positions are x, y and z */
    bool is_dump;          /* they may be LAMMPS's xu, xs and xsu too, with ix */
    const char *id;        /* the column that tracks the atoms unless the user names one; or NULL */
    const char *time_name; /* NULL where it has no time */
    const char *time_unit; /* NULL unless this frame says it */
    double time;
    lattice box;
    /* Empty if the atoms are the lines to come. Else each is its line's number and a string. */
    buffer held_atoms;
} atom_frame;

typedef struct trajectory {
    text_stream text;
    input_series *series;
    void *state; /* the format's own, from frame to frame */
    bool ended;
} trajectory;

/* Fills the frame from the lines before its atoms, or sets file->ended if there are no more. */
typedef bool (*heading_reader)(trajectory *file, atom_frame *frame, topotip_error *error);

bool collect_atom_frames(byte_source *source, heading_reader read_heading, void *state,
                         input_series *series, topotip_error *error);

/* Whether the user asked for frames to be numbered, whatever times the file gives. */
bool numbers_frames(const command_options *options);

#endif
