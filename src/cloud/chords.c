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

/* How gathered the mass is on a circle: the length of its mean resultant, which is 0 where it is
 * spread evenly, and 0.64 where it is spread over half. The circle is whole up to the first of
 * these, and straight from the second. Between them it opens steadily, so that no indicator jumps.
 */
static const double SPREAD_OUT = 0.3, GATHERED = 0.6;

/* The first of the two columns holds each point's place, in turns of a circle of this length. The
 * arc passes through the origin, so a cloud that is small in its box loses no digits. */
static void put_on_circle(tt_matrix places, double period, const double *masses) {
    double x = 0, y = 0;
    for (size_t i = 0; i < places.rows; i++) {
        const double angle = 2 * TT_PI * remainder(*tt_row(places, i), 1);
        x += masses[i] * cos(angle);
        y += masses[i] * sin(angle);
    }
    const double centre = atan2(y, x) / (2 * TT_PI),
                 bend = TT_PI * tt_clamp((GATHERED - hypot(x, y)) / (GATHERED - SPREAD_OUT), 0, 1);
    for (size_t i = 0; i < places.rows; i++) {
        double *place = tt_row(places, i);
        const double turns = remainder(place[0] - centre, 1), angle = bend * turns,
                     chord = period * (bend > 0 ? sin(angle) / bend : turns);
        place[0] = chord * cos(angle);
        place[1] = chord * sin(angle);
    }
}

static tt_matrix roll_up_axes(const tt_sorted_cloud *cloud, tt_arena *arena) {
    const tt_matrix points = cloud->space.points;
    const tt_matrix rolled = tt_new_matrix(arena, points.rows, 2 * points.columns);
    for (size_t k = 0; k < points.columns && !arena->failed; k++) {
        const double period = cloud->space.lattice->periods[k];
        for (size_t i = 0; i < points.rows; i++)
            tt_row(rolled, i)[2 * k] =
                (tt_row(points, i)[k] - points.values[k]) / (period > 0 ? period : 1);
        if (period > 0)
            put_on_circle(tt_columns(rolled, 2 * k, 2), period, cloud->masses);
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
    for (size_t i = 0; i < d; i++)
        for (size_t k = 0; k < d; k++) {
            multiples[i] += vectors[i][k] * (point[k] - origin[k]);
            products[i * d + k] = tt_dot(vectors[i], vectors[k], AXES);
        }
    tt_solve_positive(tt_view(products, d, d), multiples); /* the box is not flat */
}

static tt_matrix roll_up_skew(const tt_sorted_cloud *cloud, tt_arena *arena) {
    const tt_matrix points = cloud->space.points;
    const size_t d = points.columns;
    const tt_matrix rolled = tt_new_matrix(arena, points.rows, d * (d + 1)),
                    multiples = tt_new_matrix(arena, points.rows, d + 1);
    if (arena->failed)
        return rolled;
    double vectors[AXES + 1][AXES] = {{0}};
    find_obtuse_vectors(cloud->space.lattice, d, vectors);
    for (size_t row = 0; row < points.rows; row++)
        find_multiples(vectors, d, points.values, tt_row(points, row), tt_row(multiples, row));
    size_t column = 0;
    for (size_t i = 0; i <= d; i++)
        for (size_t j = 0; j < i; j++, column += 2) {
            for (size_t row = 0; row < points.rows; row++)
                tt_row(rolled, row)[column] = tt_row(multiples, row)[i] - tt_row(multiples, row)[j];
            put_on_circle(tt_columns(rolled, column, 2),
                          sqrt(fmax(-tt_dot(vectors[i], vectors[j], AXES), 0)), cloud->masses);
        }
    return rolled;
}

tt_space tt_rolled_up(const tt_sorted_cloud *cloud, tt_arena *arena) {
    const tt_lattice *lattice = cloud->space.lattice;
    if (!lattice)
        return cloud->space;
    return (tt_space){.points = lattice->periods ? roll_up_axes(cloud, arena)
                                                 : roll_up_skew(cloud, arena)};
}
