#include "app/report/segments.h"

size_t edge_segments(const group_view *view, const shown_frame *frame, const stored_edge *edge,
                     const size_t axes[2], segment segments[2]) {
    double cuts[2][MOST_COLUMN_AXES] = {0};
    const bool is_cut = cut_edge(view, frame, edge, cuts);
    for (size_t end = 0; end < 2; end++)
        for (size_t k = 0; k < 2; k++) {
            segments[end].ends[0][k] = position(view, frame, edge->ends[end], axes[k]);
            segments[end].ends[1][k] =
                is_cut ? cuts[end][axes[k]] : position(view, frame, edge->ends[1 - end], axes[k]);
        }
    return is_cut ? 2 : 1;
}

/* Lines along an edge lie on a face only if space repeats along another that is in sight. */
static bool bounds_a_face(const periodic_cell *cell, size_t edge, const size_t axes[2]) {
    for (size_t other = 0; other < SPACE_AXES; other++)
        if (other != edge && cell->repeats[other] &&
            (cell->edges[other][axes[0]] != 0 || cell->edges[other][axes[1]] != 0))
            return true;
    return false;
}

size_t cell_segments(const periodic_cell *cell, const size_t axes[2],
                     segment segments[MOST_CELL_SEGMENTS]) {
    if (cell->size == 0 || axes[0] >= SPACE_AXES || axes[1] >= SPACE_AXES)
        return 0;
    size_t count = 0;
    for (size_t edge = 0; edge < SPACE_AXES; edge++)
        for (size_t corner = 0; corner < CELL_CORNERS; corner++) {
            const size_t next = corner | (size_t)1 << edge;
            if (next == corner || !bounds_a_face(cell, edge, axes))
                continue;
            for (size_t k = 0; k < 2; k++) {
                segments[count].ends[0][k] = corner_position(cell, corner, axes[k]);
                segments[count].ends[1][k] = corner_position(cell, next, axes[k]);
            }
            count++;
        }
    return count;
}
