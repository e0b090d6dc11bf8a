#include "location/region.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"

/* The region is a ball this many times as wide as most significant points lie, since their fringe
 * is faint and a few are so by chance. */
static const double MARGIN = 1.5, MOST_POINTS = 0.9;

/* It may have this share of a side's mass, and on one side this many times as much as on the other.
 */
static const double MOST_MASS = 0.5, MOST_IMBALANCE = 1.5;

typedef struct ball {
    double *centre;
    double squared_radius;
} ball;

/* `squares` has room for the significant points. */
static void surround_change(const tt_pool *pool, const tt_point_scores *scored, double *squares,
                            ball *around) {
    const size_t d = pool->dimension;
    for (size_t i = 0; i < scored->count; i++)
        for (size_t k = 0; k < d && scored->significant[i]; k++)
            around->centre[k] += tt_scored_point(pool, i)[k] / (double)scored->significant_count;
    size_t count = 0;
    for (size_t i = 0; i < scored->count; i++)
        if (scored->significant[i])
            squares[count++] = tt_squared_distance(tt_scored_point(pool, i), around->centre, d);
    const size_t rank = (size_t)(MOST_POINTS * (double)count);
    around->squared_radius = tt_square(MARGIN) * tt_select(squares, count, rank);
}

/* Returns the mass that it kept. `kept` has room for all of the layer. */
static double keep_within(const tt_layer *layer, ball around, tt_layer *kept) {
    const size_t d = layer->points.columns;
    double mass = 0;
    kept->pooled = 0;
    for (size_t i = 0; i < layer->pooled; i++) {
        if (tt_squared_distance(tt_row(layer->points, i), around.centre, d) > around.squared_radius)
            continue;
        memcpy(tt_row(kept->points, kept->pooled), tt_row(layer->points, i), d * sizeof(double));
        kept->masses[kept->pooled++] = layer->masses[i];
        mass += layer->masses[i];
    }
    kept->points.rows = kept->pooled;
    return mass;
}

/* Writes the share of the side's mass that is in the ball. Check arena->failed. */
static tt_stack narrow_side(tt_stack side, ball around, tt_arena *arena, double *share) {
    const tt_stack kept = {TT_NEW(arena, tt_layer, side.count), side.count};
    double mass = 0;
    for (size_t i = 0; i < side.count && !arena->failed; i++) {
        const tt_layer *layer = &side.layers[i];
        kept.layers[i].points = tt_new_matrix(arena, layer->pooled, layer->points.columns);
        kept.layers[i].masses = TT_NEW(arena, double, layer->pooled);
        if (!arena->failed)
            mass += keep_within(layer, around, &kept.layers[i]);
    }
    *share = mass / (double)tt_count_pooled(side);
    return kept;
}

topotip_status tt_narrow_to_change(const tt_pool *pool, const tt_point_scores *scored,
                                   tt_arena *arena, tt_pool *region) {
    *region = *pool;
    if (scored->significant_count == 0 || pool->lattice)
        return TOPOTIP_OK;
    ball around = {.centre = TT_NEW(arena, double, pool->dimension)};
    double *squares = TT_NEW(arena, double, scored->significant_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    surround_change(pool, scored, squares, &around);
    tt_pool narrowed = *pool;
    double shares[TT_SIDES];
    for (size_t side = 0; side < TT_SIDES; side++)
        narrowed.sides[side] = narrow_side(pool->sides[side], around, arena, &shares[side]);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    const double most = fmax(shares[TT_BEFORE], shares[TT_AFTER]);
    narrowed.is_a_part = true;
    if (most <= MOST_MASS && most < MOST_IMBALANCE * fmin(shares[TT_BEFORE], shares[TT_AFTER]))
        *region = narrowed;
    return TOPOTIP_OK;
}
