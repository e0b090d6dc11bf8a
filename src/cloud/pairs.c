#include "cloud/pairs.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/simd.h"
#include "base/work.h"

/* Squares are summed in tiles of so many high points by so many low ones, which stay in
 * registers. */
enum { TILE_HIGHS = 6, TILE_LOWS = 8 };

/* Tiles of low points that meet the same high ones while those are in cache. */
enum { PANEL_TILES = 4 };

/* `lows` has TILE_LOWS points from `low` on, a coordinate to a row, so that each coordinate that is
 * fetched serves many pairs. */
TT_CLONED_WIDELY static void square_tile(tt_matrix points, const double *lows, size_t low,
                                         size_t high, double *squares) {
    const double *highs[TILE_HIGHS];
    double sums[TILE_HIGHS][TILE_LOWS] = {0};
    for (size_t i = 0; i < TILE_HIGHS; i++)
        highs[i] = tt_row(points, tt_min(high + i, points.rows - 1));
    for (size_t k = 0; k < points.columns; k++, lows += TILE_LOWS)
#pragma GCC unroll 6
        for (size_t i = 0; i < TILE_HIGHS; i++)
#pragma omp simd
            for (size_t j = 0; j < TILE_LOWS; j++)
                sums[i][j] += tt_square(highs[i][k] - lows[j]);
    for (size_t i = 0; i < TILE_HIGHS && high + i < points.rows; i++)
        for (size_t j = 0; j < TILE_LOWS && low + j < high + i; j++)
            squares[tt_pairs_among(high + i) + low + j] = sums[i][j];
}

static void square_panel(tt_matrix points, size_t first, double *lows, double *squares) {
    const size_t count = tt_min((size_t)PANEL_TILES * TILE_LOWS, points.rows - first),
                 tile_size = TILE_LOWS * points.columns;
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < points.columns; k++)
            lows[j / TILE_LOWS * tile_size + k * TILE_LOWS + j % TILE_LOWS] =
                tt_row(points, first + j)[k];
    for (size_t high = first; high < points.rows; high += TILE_HIGHS)
        for (size_t j = 0; j < count; j += TILE_LOWS)
            square_tile(points, lows + j / TILE_LOWS * tile_size, first + j, high, squares);
}

topotip_status tt_square_all_pairs(const tt_space *space, const volatile int *cancel,
                                   double *squares) {
    const tt_matrix points = space->points;
    if (!tt_is_euclidean(space)) {
        for (size_t high = 1; high < points.rows; high++) {
            TT_TRY(tt_check_cancel(cancel));
            tt_squared_distances_from(space, high, 0, high, squares + tt_pairs_among(high));
        }
        return TOPOTIP_OK;
    }
    const size_t panel = (size_t)PANEL_TILES * TILE_LOWS;
    double *lows = calloc(points.columns, panel * sizeof *lows);
    if (!lows)
        return TOPOTIP_NO_MEMORY;
    for (size_t first = 0; first < points.rows && !topotip_is_cancelled(cancel); first += panel)
        square_panel(points, first, lows, squares);
    free(lows);
    return tt_check_cancel(cancel);
}
