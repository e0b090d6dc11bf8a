/* Atoms in columns of fixed width, as GRO and PDB have them. A frame's box may come after its
 * atoms, so they are held in the frame, as lines of words. */
#ifndef APP_READ_FORMATS_FIXED_COLUMNS_H
#define APP_READ_FORMATS_FIXED_COLUMNS_H

#include "app/read/formats/atoms.h"

enum { WIDEST_FIELD = 40, MOST_SERIAL = 99999 };

typedef struct field_place {
    size_t start, width; /* from 0 */
} field_place;

typedef struct field_text {
    char text[WIDEST_FIELD + 1];
} field_text;

/* Without the spaces round it. It is empty past the line's end. */
field_text cut_field(const char *line, field_place place);

/* Of `count` fields like `first`, side by side. False unless each is a number. */
bool scan_fields(const char *line, field_place first, size_t count, double *numbers);

/* Whether the line has all three fields from `x` on, each with at most one word. */
bool has_three_fields(const char *line, field_place x);

/* Those that a frame's atoms have been given. All zeros is none. */
typedef struct atom_ids {
    bool is_taken[MOST_SERIAL + 1];
    size_t highest;
} atom_ids;

/* Adds the last line read to the frame: an id, and then the fields, of which the first is the
 * serial number. The id is that number, unless it has overflowed or come before. */
bool hold_atom(trajectory *file, const char *line, const field_place *fields, size_t count,
               atom_ids *ids, atom_frame *frame, topotip_error *error);

#endif
