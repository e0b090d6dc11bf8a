/* Reading delimited text a block at a time, with the separator found from the text itself. */
#ifndef APP_READ_TABLE_GRID_H
#define APP_READ_TABLE_GRID_H

#include "app/read/table/cells.h"

/* In order of preference. A space stands for any run of spaces and tabs. */
extern const char SEPARATORS[];

/* Replaces the grid by the next block of rows, which has none only at the end. Start from all
 * zeros, or from a separator that is known. Free the grid on failure too. */
bool read_grid(text_stream *text, text_grid *grid, topotip_error *error);

/* The same for all the rest of the text. */
bool read_whole_grid(text_stream *text, text_grid *grid, topotip_error *error);

#endif
