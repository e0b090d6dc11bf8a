#include "cloud/space.h"

#include <math.h>
#include <string.h>

#include "base/simd.h"

bool tt_is_diagonal(const double *box, size_t dimension) {
    for (size_t i = 0; i < dimension * dimension; i++)
        if (box[i] != 0 && i % (dimension + 1) != 0)
            return false;
    return true;
}

/* Every sum and difference of the edges, up to sign. The signs are the base-3 digits of `code`,
 * less one; the 13 codes above that of (0, 0, 0) give one of each opposite pair. */
static void list_shifts(double edges[][TT_SKEW_DIMENSIONS], tt_lattice *lattice) {
    lattice->shift_count = 0;
    for (int code = TT_SKEW_SHIFTS + 1; code <= 2 * TT_SKEW_SHIFTS; code++) {
        const int signs[] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        double *shift = lattice->shifts[lattice->shift_count];
        for (size_t k = 0; k < TT_SKEW_DIMENSIONS; k++)
            shift[k] = signs[0] * edges[0][k] + signs[1] * edges[1][k] + signs[2] * edges[2][k];
        uint64_t used = 0;
        for (size_t edge = 0; edge < TT_SKEW_DIMENSIONS; edge++)
            if (signs[edge] != 0 && tt_dot(edges[edge], edges[edge], TT_SKEW_DIMENSIONS) > 0)
                used |= UINT64_C(1) << edge;
        lattice->shift_edges[lattice->shift_count] = used;
        if (tt_dot(shift, shift, TT_SKEW_DIMENSIONS) > 0)
            lattice->shift_count++;
    }
}

/* Subtracts shifts while any shortens the vector, and returns whether one did. Unless it is NULL,
 * flips the bits of `odd_edges` for the edges subtracted. */
static bool shorten(const tt_lattice *lattice, double *vector, uint64_t *odd_edges) {
    bool shortened = false;
    size_t idle = 0; /* shifts tried since the last that helped */
    for (size_t i = 0; idle < lattice->shift_count; i = (i + 1) % lattice->shift_count) {
        const double *shift = lattice->shifts[i];
        const double along =
            tt_dot(vector, shift, TT_SKEW_DIMENSIONS) / tt_dot(shift, shift, TT_SKEW_DIMENSIONS);
        idle++;
        if (fabs(along) <= 0.5 + 1e-13) /* the margin stops an endless loop at exactly a half */
            continue;
        for (size_t k = 0; k < TT_SKEW_DIMENSIONS; k++)
            vector[k] -= rint(along) * shift[k];
        if (odd_edges && fmod(rint(along), 2) != 0)
            *odd_edges ^= lattice->shift_edges[i];
        idle = 0;
        shortened = true;
    }
    return shortened;
}

/* Once no edge can be shortened by the other two (Minkowski's reduction), the nearest image of any
 * point is reached by the edges' sums and differences. */
static void reduce_box(double edges[][TT_SKEW_DIMENSIONS], tt_lattice *lattice) {
    size_t idle = 0; /* edges tried since the last that was shortened */
    for (size_t i = 0; idle < TT_SKEW_DIMENSIONS; i = (i + 1) % TT_SKEW_DIMENSIONS) {
        double edge[TT_SKEW_DIMENSIONS];
        memcpy(edge, edges[i], sizeof edge);
        memset(edges[i], 0, sizeof edge);
        list_shifts(edges, lattice);
        const bool shortened = shorten(lattice, edge, NULL);
        idle = shortened ? 0 : idle + 1;
        memcpy(edges[i], edge, sizeof edge);
    }
    list_shifts(edges, lattice);
}

const tt_lattice *tt_make_lattice(const double *box, size_t dimension, double unit,
                                  tt_arena *arena) {
    tt_lattice *lattice = TT_NEW(arena, tt_lattice, 1);
    double *periods = TT_NEW(arena, double, dimension);
    if (arena->failed)
        return NULL;
    if (tt_is_diagonal(box, dimension)) {
        for (size_t k = 0; k < dimension; k++)
            periods[k] = fabs(box[k * dimension + k]) / unit;
        lattice->periods = periods;
        return lattice;
    }
    for (size_t i = 0; i < dimension * dimension; i++)
        lattice->edges[i / dimension][i % dimension] = box[i] / unit;
    reduce_box(lattice->edges, lattice);
    return lattice;
}

double tt_squared_in_box(const tt_lattice *lattice, const double *a, const double *b,
                         size_t dimension) {
    if (!lattice)
        return tt_squared_distance(a, b, dimension);
    if (!lattice->periods) {
        double vector[TT_SKEW_DIMENSIONS] = {0};
        for (size_t k = 0; k < dimension; k++)
            vector[k] = a[k] - b[k];
        shorten(lattice, vector, NULL);
        return tt_dot(vector, vector, TT_SKEW_DIMENSIONS);
    }
    double sum = 0;
    for (size_t k = 0; k < dimension; k++) {
        const double step = a[k] - b[k], period = lattice->periods[k];
        sum += tt_square(period > 0 ? step - period * rint(step / period) : step);
    }
    return sum;
}

void tt_step_in_box(const tt_lattice *lattice, const double *a, const double *b, size_t dimension,
                    double *step) {
    for (size_t k = 0; k < dimension; k++) {
        const double period = lattice && lattice->periods ? lattice->periods[k] : 0;
        step[k] = b[k] - a[k];
        if (period > 0)
            step[k] -= period * rint(step[k] / period);
    }
    if (!lattice || lattice->periods)
        return;
    double vector[TT_SKEW_DIMENSIONS] = {0};
    memcpy(vector, step, dimension * sizeof *step);
    shorten(lattice, vector, NULL);
    memcpy(step, vector, dimension * sizeof *step);
}

uint64_t tt_walls_crossed(const tt_lattice *lattice, const double *a, const double *b,
                          size_t dimension) {
    uint64_t crossed = 0;
    if (!lattice->periods) {
        double vector[TT_SKEW_DIMENSIONS] = {0};
        for (size_t k = 0; k < dimension; k++)
            vector[k] = b[k] - a[k];
        shorten(lattice, vector, &crossed);
        return crossed;
    }
    for (size_t k = 0; k < dimension; k++)
        if (lattice->periods[k] > 0 && fmod(rint((b[k] - a[k]) / lattice->periods[k]), 2) != 0)
            crossed ^= UINT64_C(1) << (k % 64);
    return crossed;
}

double tt_squared_between(const tt_space *space, size_t a, size_t b) {
    const tt_matrix points = space->points;
    if (space->is_distances)
        return tt_square(tt_row(points, a)[b]);
    return tt_squared_in_box(space->lattice, tt_row(points, a), tt_row(points, b), points.columns);
}

void tt_transpose_points(tt_space *space, tt_arena *arena) {
    const tt_matrix points = space->points;
    if (space->is_distances || (space->lattice && !space->lattice->periods))
        return;
    space->columns = tt_new_matrix(arena, points.columns, points.rows);
    for (size_t i = 0; i < points.rows && !arena->failed; i++)
        for (size_t k = 0; k < points.columns; k++)
            tt_row(space->columns, k)[i] = tt_row(points, i)[k];
}

/* The squared distances to as many whole tiles of points as fit. Returns the first point
 * left over. */
TT_CLONED static size_t square_tiles(tt_matrix columns, const double *point, size_t first,
                                     size_t end, double *squares) {
    enum { TILE = 4, WIDTH = TILE * TT_LANES };
    for (; first + WIDTH <= end; first += WIDTH) {
        tt_lanes sums[TILE] = {0};
        for (size_t k = 0; k < columns.rows; k++)
            for (size_t t = 0; t < TILE; t++) {
                const tt_lanes step =
                    point[k] - TT_LANES_AT(tt_row(columns, k) + first + t * TT_LANES);
                sums[t] += step * step;
            }
        for (size_t t = 0; t < TILE; t++)
            TT_LANES_AT(squares + first + t * TT_LANES) = sums[t];
    }
    return first;
}

TT_CLONED static void square_in_box(const tt_space *space, const double *point, size_t first,
                                    size_t end, double *restrict squares) {
    for (size_t j = first; j < end; j++)
        squares[j] = 0;
    for (size_t k = 0; k < space->columns.rows; k++) {
        const double *others = tt_row(space->columns, k), own = point[k],
                     period = space->lattice->periods[k], divisor = period > 0 ? period : INFINITY;
        for (size_t j = first; j < end; j++) {
            const double step = own - others[j];
            squares[j] += tt_square(step - period * rint(step / divisor));
        }
    }
}

void tt_squared_distances_from(const tt_space *space, size_t from, size_t first, size_t end,
                               double *squares) {
    const tt_matrix points = space->points;
    const double *point = tt_row(points, from);
    if (space->is_distances) {
        for (size_t j = first; j < end; j++)
            squares[j] = tt_square(point[j]);
    } else if (space->lattice && space->columns.values) {
        square_in_box(space, point, first, end, squares);
    } else if (space->lattice) {
        for (size_t j = first; j < end; j++)
            squares[j] =
                tt_squared_in_box(space->lattice, point, tt_row(points, j), points.columns);
    } else {
        if (space->columns.values)
            first = square_tiles(space->columns, point, first, end, squares);
        for (size_t j = first; j < end; j++)
            squares[j] = tt_squared_distance(point, tt_row(points, j), points.columns);
    }
}

void tt_gather_rows(tt_matrix from, bool is_distances, const size_t *rows, tt_matrix to) {
    for (size_t i = 0; i < to.rows; i++) {
        const double *row = tt_row(from, rows[i]);
        if (is_distances)
            for (size_t k = 0; k < to.columns; k++)
                tt_row(to, i)[k] = row[rows[k]];
        else
            memcpy(tt_row(to, i), row, to.columns * sizeof *row);
    }
}
