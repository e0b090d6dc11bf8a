#include "location/extent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "location/matching.h"

/* An even stretch explains a change if it leaves at most this share of the discrepancy that is
 * beyond sampling. */
static const double DISCREPANCY_LEFT = 0.5;

/* Changed points are all over the cloud if this share of it is within so many sizes of one. */
static const double MOST_OF_THE_CLOUD = 0.6, NEAR = 0.2;

/* Of each scored layer: enough to estimate that share. */
enum { POINTS_TRIED = 200 };

static const double *scored_point(const tt_pool *pool, size_t number) {
    const tt_matrix before = pool->sides[TT_BEFORE].layers->points;
    return number < before.rows
               ? tt_row(before, number)
               : tt_row(pool->sides[TT_AFTER].layers->points, number - before.rows);
}

static bool is_near_a_change(const tt_pool *pool, const tt_point_scores *scored,
                             const double *point, double reach) {
    for (size_t i = 0; i < scored->count; i++)
        if (scored->significant[i] && tt_squared_in_box(pool->lattice, point, scored_point(pool, i),
                                                        pool->dimension) <= tt_square(reach))
            return true;
    return false;
}

/* As where a ring thickens: only its fringe is new, but that runs all the way round. */
static bool is_all_over(const tt_pool *pool, const tt_point_scores *scored) {
    const double reach = NEAR * fmin(pool->sizes[TT_BEFORE], pool->sizes[TT_AFTER]);
    for (size_t side = 0; side < TT_SIDES; side++) {
        const tt_matrix points = pool->sides[side].layers->points;
        const size_t tried = tt_min(points.rows, POINTS_TRIED);
        size_t near = 0;
        for (size_t i = 0; i < tried; i++)
            near += is_near_a_change(pool, scored, tt_row(points, i), reach);
        if ((double)near < MOST_OF_THE_CLOUD * (double)tried)
            return false;
    }
    return true;
}

/* Scores the points again, with the side before stretched evenly to fit the side after. */
static topotip_status score_stretched(const tt_pool *pool, size_t threads, tt_arena *arena,
                                      tt_pool *stretched, tt_point_scores *scored) {
    *stretched = *pool;
    stretched->sides[TT_BEFORE] = tt_copy_stack(pool->sides[TT_BEFORE], arena);
    stretched->sizes[TT_BEFORE] = pool->sizes[TT_AFTER];
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_match_covariance(pool, stretched->sides[TT_BEFORE], pool->sides[TT_AFTER]));
    return tt_score_points(stretched, threads, arena, scored);
}

/* A shift or an even stretch moves these. */
static bool measures_the_whole(const topotip_event *event) {
    if (event->moment)
        return event->moment->kind != TOPOTIP_SKEW;
    return event->evidence == TOPOTIP_SIZE || event->evidence == TOPOTIP_LENGTH ||
           event->evidence == TOPOTIP_ELONGATION;
}

static bool stands_out(const tt_pool *pool, const tt_point_scores *scored) {
    return scored->significant_count > 0 && !is_all_over(pool, scored);
}

topotip_status tt_find_extent(const tt_pool *pool, const topotip_event *event, size_t threads,
                              tt_arena *arena, tt_point_scores *scored, topotip_extent *extent) {
    TT_TRY(tt_score_points(pool, threads, arena, scored));
    bool is_whole =
        scored->significant_count > 0 || scored->is_widespread || measures_the_whole(event);
    bool is_local = stands_out(pool, scored);
    /* A stretch makes no feature come or go, and a box has had its own taken out. */
    if (event->kind == TOPOTIP_GEOMETRIC && !pool->lattice && (is_local || scored->is_widespread)) {
        tt_pool stretched;
        tt_point_scores beyond;
        TT_TRY(score_stretched(pool, threads, arena, &stretched, &beyond));
        if (beyond.discrepancy - 1 < DISCREPANCY_LEFT * (scored->discrepancy - 1)) {
            is_local = stands_out(&stretched, &beyond);
            if (is_local)
                *scored = beyond;
        }
    }
    if (is_local) {
        *extent = TOPOTIP_LOCAL;
        return TOPOTIP_OK;
    }
    *extent = is_whole ? TOPOTIP_WHOLE : TOPOTIP_UNCLEAR;
    scored->significant_count = 0;
    memset(scored->significant, 0, scored->count * sizeof *scored->significant);
    return TOPOTIP_OK;
}
