/* The box in the comment of an XYZ frame: extended XYZ's Lattice and pbc, or i-PI's CELL. */
#ifndef APP_READ_FORMATS_XYZ_BOX_H
#define APP_READ_FORMATS_XYZ_BOX_H

#include "app/base/text.h"
#include "app/read/formats/lattice.h"

/* Leaves the box as it is if the comment, which is the last line read, has none. */
bool read_xyz_box(const text_stream *text, const char *comment, lattice *box, topotip_error *error);

#endif
