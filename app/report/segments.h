/* Edges and cells as lines in the plane of two axes. */
#ifndef APP_REPORT_SEGMENTS_H
#define APP_REPORT_SEGMENTS_H

#include "app/report/view.h"

enum { MOST_CELL_SEGMENTS = 12 };

typedef struct segment {
    double ends[2][2]; /* across and up */
} segment;

/* Each returns how many it wrote. An edge that crosses a face of the cell is in two pieces. */
size_t edge_segments(const group_view *view, const shown_frame *frame, const stored_edge *edge,
                     const size_t axes[2], segment segments[2]);
size_t cell_segments(const periodic_cell *cell, const size_t axes[2],
                     segment segments[MOST_CELL_SEGMENTS]);

#endif
