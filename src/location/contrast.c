/* Two things are compared in each neighbourhood: the share of its points that is from after the
 * event, and their local order. Each gives a z value per point and width. Most of the cloud is
 * taken to be as it was, so the usual share and the usual size of z come from the points
 * themselves, as in Efron's empirical null (2004). */
#include "location/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/statistics.h"
#include "location/neighbourhoods.h"
#include "topotip/events.h"

typedef enum measure { DENSITY, ORDER, MEASURES } measure;

/* Where mass has gone to a new part, the rest has thinned. But by no more than this factor. */
static const double MOST_THINNING = 4;

/* The deviation of one point's local order, in a liquid or a warm crystal. */
static const double ORDER_DEVIATION = 0.15;

/* A z beyond this many deviations is no part of the noise. At least this share of them is. */
static const double OUTLYING = 3, LEAST_UNCHANGED = 0.4;
enum { NOISE_ITERATIONS = 30 };

/* In its narrowest neighbourhood, a significant point must show at least this log odds ratio of
 * density or this change of order. */
static const double LEAST_LOG_ODDS = 0.7, LEAST_ORDER = 0.15;

/* And this share of what a wider one shows, or for order of the most that any point does. */
static const double SHARE_OF_PEAK = 0.5;

/* Past so many dimensions, a point is outside a group if it reaches this many times as far. */
enum { FEW_DIMENSIONS = 3 };
static const double ONLOOKING = 3;

typedef struct difference {
    double effect, z;
} difference;

static double share_after(const tt_neighbourhood *near) {
    const double mass = near->masses[TT_BEFORE] + near->masses[TT_AFTER];
    return mass > 0 ? near->masses[TT_AFTER] / mass : 0;
}

static double log_odds(double share) {
    return log(share / (1 - share));
}

static double entropy_term(double share, double expected) {
    return share > 0 ? share * log(share / expected) : 0;
}

/* By the signed root of the binomial deviance, which is near normal even for a few points. */
static difference compare_density(const tt_neighbourhood *near, double usual) {
    const double share = share_after(near), n = near->points;
    const double deviance =
        2 * n * (entropy_term(share, usual) + entropy_term(1 - share, 1 - usual));
    const double shrunk = (n * share + usual) / (n + 1); /* by one point, to stay finite */
    return (difference){log_odds(shrunk) - log_odds(usual),
                        copysign(sqrt(fmax(deviance, 0) / near->dispersion), share - usual)};
}

/* Only where both sides have a fair part of the points. Elsewhere it is the density that changed.
 */
static difference compare_order(const tt_neighbourhood *near, double usual) {
    const double share = share_after(near);
    if (share == 0 || share == 1 || fabs(log_odds(share) - log_odds(usual)) > log(MOST_THINNING))
        return (difference){0};
    const double change = near->orders[TT_AFTER] / near->masses[TT_AFTER] -
                          near->orders[TT_BEFORE] / near->masses[TT_BEFORE];
    return (difference){change,
                        change * sqrt(near->points * share * (1 - share)) / ORDER_DEVIATION};
}

/* The median share where both sides have points, and then the mean of those that sampling could
 * make of that. */
static double usual_share(const tt_pool *pool, const tt_neighbourhoods *found, double *workspace) {
    const tt_neighbourhood *near = found->by_width[found->widths / 2];
    const double odds = (double)tt_count_pooled(pool->sides[TT_AFTER]) /
                        (double)tt_count_pooled(pool->sides[TT_BEFORE]);
    const double least = odds / (odds + MOST_THINNING), most = odds / (odds + 1 / MOST_THINNING);
    size_t shared = 0;
    for (size_t i = 0; i < found->count; i++)
        if (near[i].masses[TT_BEFORE] > 0 && near[i].masses[TT_AFTER] > 0)
            workspace[shared++] = share_after(&near[i]);
    const double median =
        shared > 0 ? tt_clamp(tt_median(workspace, shared), least, most) : odds / (odds + 1);
    double sum = median, count = 1;
    for (size_t i = 0; i < found->count; i++)
        if (fabs(compare_density(&near[i], median).z) < OUTLYING) {
            sum += share_after(&near[i]);
            count++;
        }
    return tt_clamp(sum / count, least, most);
}

/* The least deviation, from `least` up, that fits the z values within OUTLYING of it. */
static double noise_of(const difference *differences, size_t count, double least,
                       double *workspace) {
    for (size_t i = 0; i < count; i++)
        workspace[i] = fabs(differences[i].z);
    qsort(workspace, count, sizeof *workspace, tt_ascending);
    size_t within = (size_t)(LEAST_UNCHANGED * (double)count);
    double noise = fmax(least, workspace[within] / OUTLYING);
    for (int iteration = 0; iteration < NOISE_ITERATIONS; iteration++) {
        while (within < count && workspace[within] <= OUTLYING * noise)
            within++;
        noise = fmax(noise, workspace[within / 2] / TT_MEDIAN_DEVIATION);
    }
    return noise;
}

/* One measure at every width, with z in units of the noise that the points show. */
typedef struct comparison {
    size_t count, widths;
    difference *by_width[TT_WIDTHS];
    double least_effect;
} comparison;

static void compare_all(const tt_pool *pool, const tt_neighbourhoods *found, measure which,
                        double *workspace, const comparison *compared, tt_point_scores *scored) {
    const double usual = usual_share(pool, found, workspace), sampling = sqrt(pool->dependence);
    double squares = 0;
    for (size_t width = 0; width < found->widths; width++) {
        difference *differences = compared->by_width[width];
        const tt_neighbourhood *near = found->by_width[width];
        for (size_t i = 0; i < found->count; i++) {
            differences[i] = which == DENSITY ? compare_density(&near[i], usual)
                                              : compare_order(&near[i], usual);
            const double square = tt_square(differences[i].z / sampling);
            squares += square;
            if (width == 0)
                scored->discrepancies[i] += which == DENSITY ? square : fmax(square - 1, 0);
        }
        const double noise = noise_of(differences, found->count, sampling, workspace);
        scored->noise = fmax(scored->noise, noise / sampling);
        for (size_t i = 0; i < found->count; i++)
            differences[i].z /= noise;
    }
    scored->discrepancy =
        fmax(scored->discrepancy, squares / (double)(found->count * found->widths));
}

/* A point's order looks two spacings off, so it falls by a little around a molten patch too. */
static double least_effect(const comparison *compared, measure which, double *workspace) {
    if (which == DENSITY)
        return LEAST_LOG_ODDS;
    for (size_t i = 0; i < compared->count; i++)
        workspace[i] = fabs(compared->by_width[compared->widths / 2][i].effect);
    const double peak = tt_select(workspace, compared->count, compared->count - 1);
    return fmax(LEAST_ORDER, SHARE_OF_PEAK * peak);
}

/* The widths' z values are averaged, so that near neighbours count most. */
static double score_of(const comparison *compared, size_t point) {
    double sum = 0;
    for (size_t width = 0; width < compared->widths; width++)
        sum += compared->by_width[width][point].z;
    return fabs(sum) / (double)compared->widths;
}

/* A wide neighbourhood also feels a change that is only nearby, so the narrowest must bear it out.
 */
static bool is_significant(const comparison *compared, size_t point, double trials) {
    const difference nearest = compared->by_width[0][point];
    for (size_t width = 0; width < compared->widths; width++) {
        const difference wide = compared->by_width[width][point];
        const double effect = wide.effect > 0 ? nearest.effect : -nearest.effect;
        if (tt_log_normal_tail(wide.z) + log(trials) <= log(TOPOTIP_EVENT_LEVEL) &&
            fabs(wide.effect) >= compared->least_effect && effect >= compared->least_effect &&
            effect >= SHARE_OF_PEAK * fabs(wide.effect))
            return true;
    }
    return false;
}

/* A point before the event takes part where its place emptied, and one after it where its place
 * filled. The others were only there by chance. */
static bool takes_part(const tt_pool *pool, const comparison *compared, measure which,
                       size_t point) {
    const bool is_after = point >= pool->sides[TT_BEFORE].layers->points.rows;
    return which == ORDER || is_after == (compared->by_width[0][point].effect > 0);
}

static void judge_point(const tt_pool *pool, const comparison *compared, measure which,
                        size_t point, double trials, tt_point_scores *scored) {
    const difference middle = compared->by_width[compared->widths / 2][point];
    scored->scores[point] = fmax(scored->scores[point], score_of(compared, point));
    scored->differs[point] |= fabs(middle.effect) >= compared->least_effect;
    scored->significant[point] |=
        takes_part(pool, compared, which, point) && is_significant(compared, point, trials);
}

/* The squared reach of the narrowest neighbourhood of the nearest other significant point. */
static double reach_next_door(const tt_pool *pool, const tt_neighbourhood *near,
                              const tt_point_scores *scored, size_t point) {
    double least = INFINITY, reach = INFINITY;
    for (size_t i = 0; i < scored->count; i++) {
        if (!scored->significant[i] || i == point)
            continue;
        const double gap = tt_squared_in_box(pool->lattice, tt_scored_point(pool, point),
                                             tt_scored_point(pool, i), pool->dimension);
        if (gap < least) {
            least = gap;
            reach = near[i].squared_reach;
        }
    }
    return reach;
}

/* In many dimensions a tight group holds the nearest neighbours of points far outside it. Those
 * reach much farther for them than its members do, as in the local outlier factor. */
static void unmark_onlookers(const tt_pool *pool, const tt_neighbourhood *near, double *workspace,
                             tt_point_scores *scored) {
    for (size_t i = 0; i < scored->count; i++)
        workspace[i] = scored->significant[i] ? reach_next_door(pool, near, scored, i) : 0;
    for (size_t i = 0; i < scored->count; i++)
        scored->significant[i] &= near[i].squared_reach <= tt_square(ONLOOKING) * workspace[i];
}

static topotip_status score_points(const tt_pool *pool, const tt_neighbourhoods *found,
                                   tt_arena *scratch, tt_point_scores *scored) {
    comparison compared = {.count = found->count, .widths = found->widths};
    for (size_t width = 0; width < TT_WIDTHS; width++)
        compared.by_width[width] = TT_NEW(scratch, difference, found->count);
    double *workspace = TT_NEW(scratch, double, found->count);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    const size_t measures = pool->has_orders ? MEASURES : 1;
    const double trials = (double)(found->count * found->widths * measures);
    for (measure which = DENSITY; which < measures; which++) {
        compare_all(pool, found, which, workspace, &compared, scored);
        compared.least_effect = least_effect(&compared, which, workspace);
        for (size_t i = 0; i < found->count; i++)
            judge_point(pool, &compared, which, i, trials, scored);
    }
    if (pool->dimension > FEW_DIMENSIONS)
        unmark_onlookers(pool, found->by_width[0], workspace, scored);
    for (size_t i = 0; i < found->count; i++)
        scored->significant_count += scored->significant[i];
    return TOPOTIP_OK;
}

topotip_status tt_score_points(const tt_pool *pool, size_t threads, tt_arena *arena,
                               tt_point_scores *scored) {
    const size_t count =
        pool->sides[TT_BEFORE].layers->points.rows + pool->sides[TT_AFTER].layers->points.rows;
    *scored = (tt_point_scores){.count = count};
    scored->scores = TT_NEW(arena, double, count);
    scored->discrepancies = TT_NEW(arena, double, count);
    scored->significant = TT_NEW(arena, bool, count);
    scored->differs = TT_NEW(arena, bool, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    tt_arena scratch = {0};
    tt_neighbourhoods found;
    topotip_status status = tt_find_neighbourhoods(pool, threads, &scratch, &found);
    if (status == TOPOTIP_OK)
        status = score_points(pool, &found, &scratch, scored);
    tt_release(scratch);
    return status;
}
