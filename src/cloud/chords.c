/* A skew box has no axes of its own, and Selling's reduction gives it some. Every lattice of d <= 3
 * dimensions has d + 1 vectors v that sum to 0, any d of which are a basis, with each p_ij =
 * -v_i.v_j >= 0. A step of sum t_i v_i then has the squared length sum p_ij (t_i - t_j)^2, and each
 * term is put on a circle. The terms do not depend on which edges were given for the box. */
#include "cloud/chords.h"

#include <math.h>
#include <string.h>

enum { AXES = TT_SKEW_DIMENSIONS };

/* Two vectors whose cosine is under this are at a right angle. */
static const double RIGHT_ANGLE = 1e-13;

/* The circle passes through the origin, so a cloud that is small in its box loses no digits. */
static void put_on_circle(double turns, double period, double *place) {
    const double angle = TT_PI * remainder(turns, 1);
    place[0] = period / TT_PI * sin(angle) * cos(angle);
    place[1] = period / TT_PI * sin(angle) * sin(angle);
}

static tt_matrix roll_up_axes(tt_matrix points, const double *periods, tt_arena *arena) {
    const tt_matrix rolled = tt_new_matrix(arena, points.rows, 2 * points.columns);
    for (size_t i = 0; i < points.rows && !arena->failed; i++)
        for (size_t k = 0; k < points.columns; k++) {
            const double step = tt_row(points, i)[k] - points.values[k];
            if (periods[k] > 0)
                put_on_circle(step / periods[k], periods[k], tt_row(rolled, i) + 2 * k);
            else
                tt_row(rolled, i)[2 * k] = step;
        }
    return rolled;
}

static bool is_acute(const double *a, const double *b) {
    return tt_dot(a, b, AXES) > RIGHT_ANGLE * sqrt(tt_dot(a, a, AXES) * tt_dot(b, b, AXES));
}

/* One step of the reduction, which shortens the vectors. False if no two make an acute angle. */
static bool widen_an_angle(double vectors[][AXES], size_t d) {
    for (size_t i = 0; i <= d; i++)
        for (size_t j = 0; j < i; j++) {
            if (!is_acute(vectors[i], vectors[j]))
                continue;
            for (size_t k = 0; k < AXES; k++) {
                for (size_t other = 0; other <= d; other++)
                    if (other != i && other != j)
                        vectors[other][k] += 2 / (double)(d - 1) * vectors[i][k];
                vectors[i][k] = -vectors[i][k];
            }
            return true;
        }
    return false;
}

static void find_obtuse_vectors(const tt_lattice *lattice, size_t d, double vectors[][AXES]) {
    memcpy(vectors, lattice->edges, d * sizeof *vectors);
    for (size_t i = 0; i < d; i++)
        for (size_t k = 0; k < AXES; k++)
            vectors[d][k] -= vectors[i][k];
    while (widen_an_angle(vectors, d))
        continue;
}

/* Writes the multiples of the first d vectors that make up the step from `origin` to `point`. */
static void find_multiples(double vectors[][AXES], size_t d, const double *origin,
                           const double *point, double *multiples) {
    double products[AXES * AXES];
    for (size_t i = 0; i < d; i++) {
        for (size_t k = 0; k < d; k++) {
            multiples[i] += vectors[i][k] * (point[k] - origin[k]);
            products[i * d + k] = tt_dot(vectors[i], vectors[k], AXES);
        }
    }
    tt_solve_positive(tt_view(products, d, d), multiples); /* the box is not flat */
}

static tt_matrix roll_up_skew(tt_matrix points, const tt_lattice *lattice, tt_arena *arena) {
    const size_t d = points.columns;
    const tt_matrix rolled = tt_new_matrix(arena, points.rows, d * (d + 1));
    double vectors[AXES + 1][AXES] = {{0}};
    find_obtuse_vectors(lattice, d, vectors);
    for (size_t row = 0; row < points.rows && !arena->failed; row++) {
        double multiples[AXES + 1] = {0}, *place = tt_row(rolled, row);
        find_multiples(vectors, d, points.values, tt_row(points, row), multiples);
        for (size_t i = 0; i <= d; i++)
            for (size_t j = 0; j < i; j++, place += 2)
                put_on_circle(multiples[i] - multiples[j],
                              sqrt(fmax(-tt_dot(vectors[i], vectors[j], AXES), 0)), place);
    }
    return rolled;
}

tt_space tt_rolled_up(tt_space space, tt_arena *arena) {
    if (!space.lattice)
        return space;
    return (tt_space){.points = space.lattice->periods
                                    ? roll_up_axes(space.points, space.lattice->periods, arena)
                                    : roll_up_skew(space.points, space.lattice, arena)};
}
