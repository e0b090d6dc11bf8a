/* How far apart points are: in open space, in a periodic box, or by a matrix. */
#ifndef TT_SPACE_H
#define TT_SPACE_H

#include <stdint.h>

#include "base/linalg.h"
#include "base/numbers.h"

enum { TT_SKEW_DIMENSIONS = 3, TT_SKEW_SHIFTS = 13 };

/* The translations of a periodic box. */
typedef struct tt_lattice {
    const double *periods; /* per axis, 0 where it is open; NULL if the box is skew */
    /* The rest is for a skew box. */
    double edges[TT_SKEW_DIMENSIONS][TT_SKEW_DIMENSIONS]; /* the shortest that span it */
    size_t shift_count; /* those that can bring a point nearer to the origin */
    double shifts[TT_SKEW_SHIFTS][TT_SKEW_DIMENSIONS];
    uint64_t shift_edges[TT_SKEW_SHIFTS]; /* a bit for each edge that is part of the shift */
} tt_lattice;

typedef struct tt_space {
    tt_matrix points; /* a row of coordinates per point, or of distances */
    bool is_distances;
    const tt_lattice *lattice; /* NULL in open space */
    tt_matrix columns; /* the points transposed, which makes tt_squared_distances_from faster; or no
                          values */
} tt_space;

/* Of a box that tt_check_cloud accepts, in multiples of `unit`. NULL if memory ran out. */
const tt_lattice *tt_make_lattice(const double *box, size_t dimension, double unit,
                                  tt_arena *arena);

bool tt_is_diagonal(const double *box, size_t dimension);

/* From `a` to the nearest image of `b`. `lattice` may be NULL. */
double tt_squared_in_box(const tt_lattice *lattice, const double *a, const double *b,
                         size_t dimension);

/* Writes that step itself. */
void tt_step_in_box(const tt_lattice *lattice, const double *a, const double *b, size_t dimension,
                    double *step);

/* A bit for each of the box's edges that the step takes an odd number of times. */
uint64_t tt_walls_crossed(const tt_lattice *lattice, const double *a, const double *b,
                          size_t dimension);

static inline bool tt_is_euclidean(const tt_space *space) {
    return !space->is_distances && !space->lattice;
}

double tt_squared_between(const tt_space *space, size_t a, size_t b);

/* Fills space->columns from its points. Check arena->failed. */
void tt_transpose_points(tt_space *space, tt_arena *arena);

/* From point `from` to each from `first` to before `end`, with the bits of tt_squared_between. The
 * squares are indexed by point. */
void tt_squared_distances_from(const tt_space *space, size_t from, size_t first, size_t end,
                               double *squares);

/* Copies these rows of `from` to `to`, and of a distance matrix also just these columns. */
void tt_gather_rows(tt_matrix from, bool is_distances, const size_t *rows, tt_matrix to);

#endif
