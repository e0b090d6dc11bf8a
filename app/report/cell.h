/* A frame's periodic cell, for drawing: where it lies, and where points and edges fall in it. */
#ifndef APP_REPORT_CELL_H
#define APP_REPORT_CELL_H

#include "app/store/stored.h"

/* Only the first three axes can be tilted, and only they are outlined. */
enum { MOST_COLUMN_AXES = 16, SPACE_AXES = 3, CELL_CORNERS = 8 };

/* A point's place along an edge is its product with that edge's dual. An edge along which space
 * does not repeat is a unit vector. */
typedef struct periodic_cell {
    size_t size; /* how many coordinates it wraps; 0 in open space */
    double edges[MOST_COLUMN_AXES][MOST_COLUMN_AXES], duals[MOST_COLUMN_AXES][MOST_COLUMN_AXES];
    bool repeats[MOST_COLUMN_AXES];
    double low[MOST_COLUMN_AXES], high[MOST_COLUMN_AXES]; /* the places of its faces */
} periodic_cell;

/* Finds the cell of a loaded frame, and moves the points into it. */
void wrap_frame(const stored_results *results, size_t number, stored_frame *frame,
                periodic_cell *cell);

/* Bit k of a corner's number says at which end of edge k it is. */
double corner_position(const periodic_cell *cell, size_t corner, size_t axis);

/* Whether the short way between two wrapped points leaves the cell. Writes where it does so, as
 * seen from each of them. */
bool cut_at_faces(const periodic_cell *cell, const double *const ends[2],
                  double cuts[2][MOST_COLUMN_AXES]);

#endif
