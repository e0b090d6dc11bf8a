#include "location/extent.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "location/matching.h"
#include "location/symmetry.h"

/* An even stretch explains a change if it leaves at most this share of the discrepancy that is
 * beyond sampling. */
static const double DISCREPANCY_LEFT = 0.5;

/* A change is all over the cloud if this share of one frame differs, or this share of each frame is
 * within so many sizes of a point that does. */
static const double MOST_POINTS = 0.7, NEAR = 0.1;

/* One or two points are significant by chance now and then. In a small cloud, one in so many is
 * enough. */
enum { FEWEST_POINTS = 3, POINTS_OF_A_SMALL_CLOUD = 40 };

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
        if (scored->differs[i] && tt_squared_in_box(pool->lattice, point, scored_point(pool, i),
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
        if ((double)near < MOST_POINTS * (double)tried)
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

static bool most_points_differ(const tt_pool *pool, const tt_point_scores *scored) {
    size_t first = 0;
    for (size_t side = 0; side < TT_SIDES; side++) {
        const size_t count = pool->sides[side].layers->points.rows;
        size_t differing = 0;
        for (size_t i = first; i < first + count; i++)
            differing += scored->differs[i];
        if ((double)differing > MOST_POINTS * (double)count)
            return true;
        first += count;
    }
    return false;
}

static bool has_enough_points(const tt_point_scores *scored) {
    return scored->significant_count >=
           tt_min(FEWEST_POINTS, 1 + scored->count / POINTS_OF_A_SMALL_CLOUD);
}

static bool stands_out(const tt_pool *pool, const tt_point_scores *scored) {
    return has_enough_points(scored) && !most_points_differ(pool, scored) &&
           !is_all_over(pool, scored);
}

static void single_out_nothing(tt_point_scores *scored) {
    scored->significant_count = 0;
    memset(scored->significant, 0, scored->count * sizeof *scored->significant);
}

topotip_status tt_find_extent(const tt_pool *pool, const topotip_event *event, size_t threads,
                              tt_arena *arena, tt_point_scores *scored, topotip_extent *extent) {
    TT_TRY(tt_score_points(pool, threads, arena, scored));
    bool is_local = stands_out(pool, scored);
    bool is_whole = !is_local && (has_enough_points(scored) || scored->is_widespread);
    /* A stretch makes no feature come or go, and a box has had its own taken out. */
    tt_pool stretched;
    if (is_local && event->kind == TOPOTIP_GEOMETRIC && !pool->lattice) {
        tt_point_scores beyond;
        TT_TRY(score_stretched(pool, threads, arena, &stretched, &beyond));
        is_whole = beyond.discrepancy - 1 < DISCREPANCY_LEFT * (scored->discrepancy - 1);
        is_local = !is_whole || stands_out(&stretched, &beyond);
        if (is_whole && is_local) {
            pool = &stretched;
            *scored = beyond;
        }
    }
    if (is_local)
        TT_TRY(tt_allow_for_symmetry(pool, threads, scored));
    if (is_local && has_enough_points(scored)) {
        *extent = TOPOTIP_LOCAL;
        return TOPOTIP_OK;
    }
    single_out_nothing(scored);
    *extent =
        is_whole || (!is_local && measures_the_whole(event)) ? TOPOTIP_WHOLE : TOPOTIP_UNCLEAR;
    return TOPOTIP_OK;
}
