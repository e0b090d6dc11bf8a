/* The points that a tracker's table names in its columns: "x1, y1, x2, y2" or "nose.x, nose.y". */
#ifndef APP_READ_TABLE_WIDE_LAYOUT_H
#define APP_READ_TABLE_WIDE_LAYOUT_H

#include "app/frames/columns.h"

enum { X_FIELD, Y_FIELD, Z_FIELD, SCORE_FIELD, FIELDS };

typedef struct wide_point {
    char *name;
    size_t columns[FIELDS]; /* z and the score may be NO_COLUMN */
} wide_point;

typedef struct wide_layout {
    wide_point *points; /* in the order of the columns */
    size_t count;
    size_t dimension;
    bool is_numbered;       /* as "x1" is, where "nose.x" is named */
    const char *score_name; /* NULL unless every point has a score */
} wide_layout;

/* Free the layout on failure too. */
bool find_wide_layout(const column_list *columns, wide_layout *layout, topotip_error *error);
void free_wide_layout(wide_layout *layout);

#endif
