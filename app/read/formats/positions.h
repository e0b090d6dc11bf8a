/* An atom's position from its columns. Along each axis LAMMPS may give it plain (x), unwrapped
 * (xu), as a share of the box's edge (xs) or both (xsu), and may count its crossings of the box
 * (ix). */
#ifndef APP_READ_FORMATS_POSITIONS_H
#define APP_READ_FORMATS_POSITIONS_H

#include "app/read/formats/atoms.h"

typedef struct position_axis {
    size_t column, flag_column; /* or NO_COLUMN */
    bool is_scaled;
    bool is_unwrapped; /* in the file, or by the flags */
    bool adds_flags;
} position_axis;

typedef struct position_reader {
    lattice box;
    position_axis axes[3];
    bool is_needed[3], needs_flag[3]; /* for the axes that are wanted */
    double to_shares[3][3];           /* from the columns' values, less the origin if not scaled */
} position_reader;

typedef struct position_request {
    bool is_wanted[3];
    bool is_open[3];   /* so that its atoms must not jump across the box */
    size_t columns[3]; /* that the user named, or NO_COLUMN for the best there is */
} position_request;

/* 0, 1 or 2 for a column of positions, and otherwise 3. */
size_t axis_of_column(const atom_frame *frame, const char *name);

/* Each wanted axis must have a column. */
bool plan_positions(const atom_frame *frame, const column_list *columns,
                    const position_request *request, position_reader *reader, topotip_error *error);

/* From an atom's values and flags, which are 0 where they are not needed. */
void find_position(const position_reader *reader, const double values[3], const double flags[3],
                   double position[3]);

#endif
