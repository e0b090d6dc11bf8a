/* A wide table seen as a long one, with a row for each point of each of its rows. */
#ifndef APP_READ_TABLE_LONG_VIEW_H
#define APP_READ_TABLE_LONG_VIEW_H

#include "app/base/numbers.h"
#include "app/read/table/table.h"
#include "app/read/table/wide_layout.h"

/* It must not move once it is open. */
typedef struct long_view {
    input_table table;
    input_table *wide;
    const wide_layout *layout;

    /* Its columns are first those that a row's points share, and then these, or NO_COLUMN. */
    size_t shared_count;
    size_t row_number, id, individual, bodypart, fields[FIELDS];
    char individual_join; /* between the two in a point's name; or 0 */
    size_t *origins;      /* per shared column, its place in the wide table */
    size_t track;         /* the shared column that an id begins with; or NO_COLUMN */

    /* The present row. */
    const table_row *wide_row;
    const wide_point *point;
    size_t wide_number;
    table_cell *cells;
    cell_type *types;
    made_cells made;
    table_row row;
    number_text number;
    buffer id_text, individual_text;
} long_view;

/* Free the view on failure too. */
bool open_long_view(input_table *wide, const wide_layout *layout, long_view *view,
                    topotip_error *error);
void free_long_view(long_view *view);

#endif
