/* A frame's lines of atoms as rows: the columns that were chosen, and the box that they lie in. */
#ifndef APP_READ_FORMATS_ATOM_ROWS_H
#define APP_READ_FORMATS_ATOM_ROWS_H

#include "app/read/formats/positions.h"
#include "app/read/table/values.h"

typedef struct atom_rows {
    column_list columns;
    char **cells;
    column_roles roles; /* its coordinates go on past `dimension`, with what the positions need */
    size_t dimension;
    row_reader reader;
    position_reader positions;
    /* Per axis, its place among the roles' coordinates and that of its flag; or NO_COLUMN. */
    size_t places[3], flag_places[3];
    double *box; /* dimension x dimension; NULL if no coordinate wraps in the file's box */
} atom_rows;

/* Tells the series of the columns. Close the rows on failure too, and do not move them. */
bool open_atom_rows(trajectory *file, atom_frame *frame, atom_rows *rows, topotip_error *error);
void close_atom_rows(atom_rows *rows);

/* The row lasts until the next call. `number` is the line's. */
bool read_atom_row(atom_rows *rows, char *line, size_t number, input_row *row,
                   topotip_error *error);

#endif
