#include "location/extent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/statistics.h"
#include "location/grid.h"
#include "location/matching.h"
#include "location/symmetry.h"

/* An even stretch explains a change if it leaves at most this share of the discrepancy that is
 * beyond sampling, and hardly adds to the usual point's. One group that moves is no stretch. */
static const double DISCREPANCY_LEFT = 0.5, NOISE_ADDED = 1.1;

/* Noise that is this many times what sampling explains is change all over. */
static const double WIDESPREAD = 1.5;

/* A change is all over the cloud if this share of one frame differs. */
static const double MOST_POINTS = 0.7;

/* Or if no part is as it was. The quarter of the points farthest from any significant one is such a
 * part if it lies FAR sizes off, or NEAR and shows under this share of the discrepancy. */
static const double FAR_POINTS = 0.25, NEAR = 0.3, FAR = 1, DISCREPANCY_FAR_OFF = 0.4;

/* A side shows where the change is if it has one in so many of the significant points. */
enum { PARTS_OF_THE_LESSER_SIDE = 3 };

/* One or two points are significant by chance now and then. In a small cloud, one in so many is
 * enough. */
enum { FEWEST_POINTS = 3, POINTS_OF_A_SMALL_CLOUD = 40 };

/* Of each scored layer: enough to estimate those shares. */
enum { POINTS_TRIED = 200 };

/* The scored points of one side, by their numbers. */
typedef struct point_range {
    size_t first, end;
} point_range;

static point_range points_of_side(const tt_pool *pool, size_t side) {
    const size_t first = side == TT_BEFORE ? 0 : pool->sides[TT_BEFORE].layers->points.rows;
    return (point_range){first, first + pool->sides[side].layers->points.rows};
}

static size_t count_marked(const bool *marks, point_range range) {
    size_t count = 0;
    for (size_t i = range.first; i < range.end; i++)
        count += marks[i];
    return count;
}

static double squared_gap_to_a_change(const tt_pool *pool, const tt_point_scores *scored,
                                      point_range changes, size_t point) {
    double least = INFINITY;
    for (size_t i = changes.first; i < changes.end; i++)
        if (scored->significant[i])
            least = fmin(least, tt_squared_in_box(pool->lattice, tt_scored_point(pool, point),
                                                  tt_scored_point(pool, i), pool->dimension));
    return least;
}

typedef struct tried_point {
    double squared_gap, discrepancy;
} tried_point;

static int farthest_first(const void *left, const void *right) {
    return tt_ascending(&((const tried_point *)right)->squared_gap,
                        &((const tried_point *)left)->squared_gap);
}

static double mean_excess(const tried_point *points, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += points[i].discrepancy;
    return sum / (double)count - 1;
}

/* From the median, which a few scattered points do not move. */
static double usual_excess(const tried_point *points, size_t count) {
    double discrepancies[TT_SIDES * POINTS_TRIED];
    for (size_t i = 0; i < count; i++)
        discrepancies[i] = points[i].discrepancy;
    return tt_median(discrepancies, count) / tt_square(TT_MEDIAN_DEVIATION) - 1;
}

/* A picture is too coarse to put site on site, so such sides differ a little all over. */
static bool is_roughly_placed(const tt_pool *pool) {
    const bool is_crystal = pool->is_ordered[TT_BEFORE] && pool->is_ordered[TT_AFTER];
    return pool->placement == TT_BY_TURNS || (pool->placement == TT_BY_SHIFTS && is_crystal);
}

/* Whether some part of the cloud, away from the significant points in a range, is as it was. */
static bool leaves_a_part(const tt_pool *pool, const tt_point_scores *scored, point_range changes) {
    tried_point tried[TT_SIDES * POINTS_TRIED];
    size_t count = 0;
    for (size_t side = 0; side < TT_SIDES; side++) {
        const point_range range = points_of_side(pool, side);
        for (size_t i = range.first; i < tt_min(range.end, range.first + POINTS_TRIED); i++)
            tried[count++] = (tried_point){squared_gap_to_a_change(pool, scored, changes, i),
                                           scored->discrepancies[i]};
    }
    qsort(tried, count, sizeof *tried, farthest_first);
    const size_t far = (size_t)ceil(FAR_POINTS * (double)count);
    const double gap = sqrt(tried[far / 2].squared_gap);
    const double size = fmin(pool->sizes[TT_BEFORE], pool->sizes[TT_AFTER]);
    const bool is_calm =
        usual_excess(tried, far) <= DISCREPANCY_FAR_OFF * mean_excess(tried, count);
    return gap >= (is_calm || is_roughly_placed(pool) ? NEAR : FAR) * size;
}

/* As where a ring thickens: only some of its fringe is significant, but no part is as it was. The
 * sides are taken apart, since points from all over may have gathered in one place. */
static bool is_all_over(const tt_pool *pool, const tt_point_scores *scored) {
    for (size_t side = 0; side < TT_SIDES; side++) {
        const point_range range = points_of_side(pool, side);
        const size_t count = count_marked(scored->significant, range);
        if (count * PARTS_OF_THE_LESSER_SIDE >= scored->significant_count &&
            leaves_a_part(pool, scored, range))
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

static bool stretch_explains(const tt_point_scores *scored, const tt_point_scores *beyond) {
    return beyond->discrepancy - 1 < DISCREPANCY_LEFT * (scored->discrepancy - 1) &&
           beyond->noise <= NOISE_ADDED * scored->noise;
}

/* A shift or an even stretch moves these. */
static bool measures_the_whole(const topotip_event *event) {
    if (event->moment)
        return event->moment->kind != TOPOTIP_SKEW;
    return event->evidence == TOPOTIP_SIZE || event->evidence == TOPOTIP_LENGTH ||
           event->evidence == TOPOTIP_ELONGATION;
}

static bool most_points_differ(const tt_pool *pool, const tt_point_scores *scored) {
    for (size_t side = 0; side < TT_SIDES; side++) {
        const point_range range = points_of_side(pool, side);
        const double count = (double)(range.end - range.first);
        if ((double)count_marked(scored->differs, range) > MOST_POINTS * count)
            return true;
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

/* Frames that were placed by a picture of only some axes may differ all over for that alone. */
static bool differs_all_over(const tt_pool *pool, const tt_point_scores *scored) {
    if (pool->placement >= TT_BY_SHIFTS && pool->dimension > TT_GRID_AXES)
        return most_points_differ(pool, scored);
    return has_enough_points(scored) || scored->noise > WIDESPREAD;
}

static void single_out_nothing(tt_point_scores *scored) {
    scored->significant_count = 0;
    memset(scored->significant, 0, scored->count * sizeof *scored->significant);
}

topotip_status tt_find_extent(const tt_pool *pool, const topotip_event *event, size_t threads,
                              tt_arena *arena, tt_point_scores *scored, topotip_extent *extent) {
    TT_TRY(tt_score_points(pool, threads, arena, scored));
    bool is_local = stands_out(pool, scored);
    bool is_whole = !is_local && differs_all_over(pool, scored);
    /* A stretch makes no feature come or go, and a box has had its own taken out. */
    tt_pool stretched;
    if (is_local && event->kind == TOPOTIP_GEOMETRIC && !pool->lattice) {
        tt_point_scores beyond;
        TT_TRY(score_stretched(pool, threads, arena, &stretched, &beyond));
        is_whole = stretch_explains(scored, &beyond);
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
