#include "app/report/cell.h"

#include <math.h>
#include <string.h>

/* Simulators let atoms stray a little past the faces before they wrap them. */
static const double WIDEST_WRAPPED = 1.1;

static void read_edges(const stored_table *rows, periodic_cell *cell) {
    for (size_t row = 0; row < rows->rows; row++) {
        const double edge = number_at(rows, row, BOX_EDGE), axis = number_at(rows, row, BOX_AXIS);
        if (fmin(edge, axis) < 0 || fmax(edge, axis) >= (double)cell->size)
            continue;
        cell->edges[(size_t)edge][(size_t)axis] = number_at(rows, row, BOX_COMPONENT);
        cell->repeats[(size_t)edge] = true;
    }
}

/* A component of the cross product of the two other edges. */
static double normal_of(const periodic_cell *cell, size_t edge, size_t axis) {
    const double *a = cell->edges[(edge + 1) % SPACE_AXES],
                 *b = cell->edges[(edge + 2) % SPACE_AXES];
    const size_t i = (axis + 1) % SPACE_AXES, j = (axis + 2) % SPACE_AXES;
    return a[i] * b[j] - a[j] * b[i];
}

static double volume_of(const periodic_cell *cell) {
    double volume = 0;
    for (size_t axis = 0; axis < SPACE_AXES; axis++)
        volume += cell->edges[0][axis] * normal_of(cell, 0, axis);
    return volume;
}

/* Each digit of the choice, in base 3, says how many axes on from its own an open edge lies. */
static void set_open_edges(periodic_cell *cell, size_t choice) {
    for (size_t edge = 0; edge < SPACE_AXES; edge++, choice /= SPACE_AXES)
        for (size_t axis = 0; !cell->repeats[edge] && axis < SPACE_AXES; axis++)
            cell->edges[edge][axis] = axis == (edge + choice) % SPACE_AXES;
}

/* Lays the open edges along the axes that give the most volume. Returns whether there is any. */
static bool find_duals(periodic_cell *cell) {
    size_t best = 0;
    double most = 0;
    for (size_t choice = 0; choice < SPACE_AXES * SPACE_AXES * SPACE_AXES; choice++) {
        set_open_edges(cell, choice);
        if (fabs(volume_of(cell)) > most) {
            most = fabs(volume_of(cell));
            best = choice;
        }
    }
    set_open_edges(cell, best);
    if (!isnormal(most))
        return false;
    for (size_t edge = 0; edge < SPACE_AXES; edge++)
        for (size_t axis = 0; axis < SPACE_AXES; axis++)
            cell->duals[edge][axis] = normal_of(cell, edge, axis) / volume_of(cell);
    for (size_t edge = SPACE_AXES; edge < cell->size; edge++)
        cell->duals[edge][edge] =
            isnormal(cell->edges[edge][edge]) ? 1 / cell->edges[edge][edge] : 0;
    return true;
}

static double place_along(const periodic_cell *cell, size_t edge, const double *point) {
    double place = 0;
    for (size_t axis = 0; axis < cell->size; axis++)
        place += cell->duals[edge][axis] * point[axis];
    return place;
}

static void move_along(const periodic_cell *cell, size_t edge, double times, double *point) {
    for (size_t axis = 0; axis < cell->size; axis++)
        point[axis] += times * cell->edges[edge][axis];
}

/* A box has no origin of its own. It starts at 0 if that holds the points, and else lies around
 * them: around their middle if they are wrapped, and around their steadier mean if not. */
static void place_faces(periodic_cell *cell, size_t edge, const stored_frame *frame, size_t width) {
    double low = INFINITY, high = -INFINITY, mean = 0;
    for (size_t i = 0; i < frame->point_count; i++) {
        const double place = place_along(cell, edge, frame->points + i * width);
        low = fmin(low, place);
        high = fmax(high, place);
        mean += place / (double)frame->point_count;
    }
    if (cell->repeats[edge]) {
        const double centre = high - low <= WIDEST_WRAPPED ? (low + high) / 2 : mean;
        low = low >= 0 && high <= 1 ? 0 : centre - 0.5;
        high = low + 1;
    }
    cell->low[edge] = low;
    cell->high[edge] = high;
}

/* Past this many cells from the origin, a place within one has no digits left. */
static bool is_placed(const periodic_cell *cell, size_t edge, const double *point) {
    return !cell->repeats[edge] || fabs(place_along(cell, edge, point)) < 1e15;
}

void wrap_frame(const stored_results *results, size_t number, stored_frame *frame,
                periodic_cell *cell) {
    const size_t d = results->dimension, width = d + POINT_EXTRAS;
    const stored_table rows = rows_at(&results->boxes, time_at(results, number));
    *cell = (periodic_cell){.size = d < MOST_COLUMN_AXES ? d : MOST_COLUMN_AXES};
    read_edges(&rows, cell);
    bool wraps = rows.rows > 0 && find_duals(cell);
    for (size_t edge = 0; wraps && edge < cell->size; edge++)
        for (size_t i = 0; wraps && i < frame->point_count; i++)
            wraps = is_placed(cell, edge, frame->points + i * width);
    if (!wraps)
        cell->size = 0;
    for (size_t edge = 0; edge < cell->size; edge++) {
        place_faces(cell, edge, frame, width);
        for (size_t i = 0; cell->repeats[edge] && i < frame->point_count; i++) {
            double *point = frame->points + i * width;
            const double place = place_along(cell, edge, point) - cell->low[edge];
            if (place < 0 || place > 1)
                move_along(cell, edge, -floor(place), point);
        }
    }
}

double corner_position(const periodic_cell *cell, size_t corner, size_t axis) {
    double sum = 0;
    for (size_t edge = 0; edge < SPACE_AXES; edge++)
        sum += (corner >> edge & 1 ? cell->high[edge] : cell->low[edge]) * cell->edges[edge][axis];
    return sum;
}

/* Writes where the short way to the other point leaves the cell, or else that point. */
static bool find_exit(const periodic_cell *cell, const double *from, const double *to,
                      double *cut) {
    double way = 1; /* the share of it that lies in the cell */
    bool crosses = false;
    memcpy(cut, to, cell->size * sizeof *cut);
    for (size_t edge = 0; edge < cell->size; edge++) {
        const double start = place_along(cell, edge, from);
        const double step = place_along(cell, edge, to) - start;
        if (!cell->repeats[edge] || fabs(step) <= 0.5)
            continue;
        const double face = step > 0 ? cell->low[edge] : cell->high[edge];
        way = fmin(way, fabs(face - start) / fabs(1 - fabs(step)));
        move_along(cell, edge, step > 0 ? -1 : 1, cut);
        crosses = true;
    }
    for (size_t axis = 0; axis < cell->size; axis++)
        cut[axis] = from[axis] + way * (cut[axis] - from[axis]);
    return crosses;
}

bool cut_at_faces(const periodic_cell *cell, const double *const ends[2],
                  double cuts[2][MOST_COLUMN_AXES]) {
    return cell->size > 0 && find_exit(cell, ends[0], ends[1], cuts[0]) &&
           find_exit(cell, ends[1], ends[0], cuts[1]);
}
