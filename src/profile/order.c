#include "profile/order.h"

#include <math.h>

/* In more dimensions no two points' neighbours are alike, ordered or not. */
enum { AXES = 3 };

/* Every common crystal has at least four nearest neighbours. Their steps are sought at the farthest
 * listed neighbours, since a liquid is orderly between those that touch. */
enum { STEPS = 4, PARTNERS = 4 };

/* A step counts 1 / (1 + m / TOLERANCE), where m is its squared mismatch over its squared length.
 * So it counts a half at the mismatch of a crystal that is about to melt. */
static const double TOLERANCE = 0.05;

/* The variance of log(order) is this over the number of points. It is about twice what random
 * points show, since neighbours' steps are not independent. */
static const double VARIANCE_OF_ONE = 1;

/* A point's steps to its neighbours, an axis to a row. */
typedef struct star {
    double steps[AXES][TT_NEIGHBOURS];
} star;

static void list_steps(const tt_sample *sample, size_t point, star *out) {
    const tt_matrix points = sample->space.points;
    for (size_t k = 0; k < TT_NEIGHBOURS; k++) {
        double step[AXES] = {0};
        tt_step_in_box(sample->space.lattice, tt_row(points, point),
                       tt_row(points, tt_neighbours_of(sample, point)[k].row), points.columns,
                       step);
        for (size_t axis = 0; axis < AXES; axis++)
            out->steps[axis][k] = step[axis];
    }
}

static double least_mismatch(const star *own, size_t step, const star *partner) {
    double squares[TT_NEIGHBOURS] = {0}, least = INFINITY;
    for (size_t axis = 0; axis < AXES; axis++)
        for (size_t k = 0; k < TT_NEIGHBOURS; k++)
            squares[k] += tt_square(partner->steps[axis][k] - own->steps[axis][step]);
    for (size_t k = 0; k < TT_NEIGHBOURS; k++)
        least = squares[k] < least ? squares[k] : least;
    return least;
}

static double recurrence(const tt_sample *sample, const star *stars, size_t point, size_t step,
                         size_t partner) {
    const tt_keyed_point *nearest = tt_neighbours_of(sample, point);
    const double allowed = TOLERANCE * nearest[step].key;
    const double mismatch = least_mismatch(&stars[point], step, &stars[nearest[partner].row]);
    return allowed > 0 ? allowed / (allowed + mismatch) : 0;
}

static double order_at(const tt_sample *sample, const star *stars, size_t point) {
    double sum = 0;
    for (size_t partner = TT_NEIGHBOURS - PARTNERS; partner < TT_NEIGHBOURS; partner++)
        for (size_t step = 0; step < STEPS; step++)
            sum += recurrence(sample, stars, point, step, partner);
    return sum / (STEPS * PARTNERS);
}

/* Each step counts by its best partner, so that disorder at some of them does not. */
static double own_order_at(const tt_sample *sample, const star *stars, size_t point) {
    double bests[STEPS] = {0}, sum = 0;
    for (size_t step = 0; step < STEPS; step++) {
        for (size_t partner = TT_NEIGHBOURS - PARTNERS; partner < TT_NEIGHBOURS; partner++)
            bests[step] = fmax(bests[step], recurrence(sample, stars, point, step, partner));
        sum += bests[step];
    }
    return sum / STEPS;
}

/* NULL if memory ran out. */
static star *list_stars(const tt_sample *sample, tt_arena *arena) {
    star *stars = TT_NEW(arena, star, sample->count);
    for (size_t i = 0; stars && i < sample->count; i++)
        list_steps(sample, i, &stars[i]);
    return stars;
}

topotip_status tt_measure_local_order(const tt_sample *sample, tt_arena *arena, double **orders) {
    const star *stars = list_stars(sample, arena);
    *orders = TT_NEW(arena, double, sample->count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < sample->count; i++)
        (*orders)[i] = own_order_at(sample, stars, i);
    return TOPOTIP_OK;
}

topotip_status tt_measure_order(const tt_sample *sample, tt_arena *arena,
                                topotip_profile *profile) {
    if (sample->space.is_distances || sample->space.points.columns > AXES ||
        sample->neighbour_count < TT_NEIGHBOURS)
        return TOPOTIP_OK;
    const star *stars = list_stars(sample, arena);
    if (!stars)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < sample->count; i++)
        profile->values[TOPOTIP_ORDER] += sample->masses[i] * order_at(sample, stars, i);
    if (profile->values[TOPOTIP_ORDER] > 0)
        profile->variances[TOPOTIP_ORDER] = VARIANCE_OF_ONE / profile->effective_points;
    return TOPOTIP_OK;
}
