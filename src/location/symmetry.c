#include "location/symmetry.h"

#include "base/error.h"
#include "location/canvas.h"

/* A pose is sought in each of so many parts of all motions, in an order that spreads the first few.
 */
enum { PARTS = 16, PART_STRIDE = 7, POSES_SCORED = 5 };

/* In sizes. A pose is another one if the points lie this far from where they did. */
static const double OTHER_POSE = 0.2;

/* A picture is too coarse to show that the same points recur. So a pose has a vote only if its
 * discrepancy is at most this many times the first one's. */
static const double AS_GOOD = 1.4;

/* All of up to three, and all but one of four or five. */
static const double MOST_POSES = 0.7;

/* Sums over the poses, per point. */
typedef struct votes {
    size_t poses;
    double discrepancy; /* in the first of them */
    double *scores, *significant;
} votes;

static void add_votes(const tt_point_scores *scored, votes *sums) {
    sums->poses++;
    for (size_t i = 0; i < scored->count; i++) {
        sums->scores[i] += scored->scores[i];
        sums->significant[i] += scored->significant[i];
    }
}

static topotip_status score_pose(const tt_pool *posed, size_t threads, votes *sums) {
    tt_arena arena = {0};
    tt_point_scores scored;
    const topotip_status status = tt_score_points(posed, threads, &arena, &scored);
    if (status == TOPOTIP_OK && scored.discrepancy <= AS_GOOD * sums->discrepancy)
        add_votes(&scored, sums);
    tt_release(arena);
    return status;
}

/* Whether `posed` is far from each of `count` earlier poses of the same frame. */
static bool is_new_pose(const tt_pool *pool, const tt_stack *earlier, size_t count,
                        tt_matrix posed) {
    for (size_t pose = 0; pose < count; pose++) {
        double sum = 0;
        for (size_t i = 0; i < posed.rows; i++)
            sum += tt_squared_in_box(pool->lattice, tt_row(earlier[pose].layers->points, i),
                                     tt_row(posed, i), posed.columns);
        if (sum <= (double)posed.rows * tt_square(OTHER_POSE * pool->sizes[TT_BEFORE]))
            return false;
    }
    return true;
}

static topotip_status score_other_poses(const tt_pool *pool, size_t threads, tt_arena *scratch,
                                        votes *sums) {
    const tt_stack before = pool->sides[TT_BEFORE], after = pool->sides[TT_AFTER];
    const tt_stack moved = tt_copy_stack(before, scratch);
    tt_stack poses[POSES_SCORED] = {before};
    tt_pool posed = *pool;
    posed.sides[TT_BEFORE] = moved;
    tt_canvas canvas;
    TT_TRY(tt_make_canvas(pool, (const tt_stack[]){after, before}, 2, 1, scratch, &canvas));
    const double misfit = tt_misfit(&canvas, before, after);
    for (size_t i = 0; i < PARTS && sums->poses < POSES_SCORED; i++) {
        const tt_search search = {.turns = !pool->lattice,
                                  .centres_differ = true,
                                  .part = i * PART_STRIDE % PARTS,
                                  .parts = PARTS};
        tt_copy_points(before, moved);
        TT_TRY(tt_search_onto(&canvas, search, moved, after));
        if (!is_new_pose(pool, poses, sums->poses, moved.layers->points) ||
            tt_is_plainly_better(misfit, tt_misfit(&canvas, moved, after), before.layers->pooled))
            continue;
        poses[sums->poses] = tt_copy_stack((tt_stack){moved.layers, 1}, scratch);
        if (scratch->failed)
            return TOPOTIP_NO_MEMORY;
        TT_TRY(score_pose(&posed, threads, sums));
    }
    return TOPOTIP_OK;
}

static topotip_status vote(const tt_pool *pool, size_t threads, tt_arena *scratch,
                           tt_point_scores *scored) {
    votes sums = {.discrepancy = scored->discrepancy};
    sums.scores = TT_NEW(scratch, double, scored->count);
    sums.significant = TT_NEW(scratch, double, scored->count);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    add_votes(scored, &sums);
    TT_TRY(score_other_poses(pool, threads, scratch, &sums));
    scored->significant_count = 0;
    for (size_t i = 0; i < scored->count; i++) {
        scored->scores[i] = sums.scores[i] / (double)sums.poses;
        scored->significant[i] = sums.significant[i] >= MOST_POSES * (double)sums.poses;
        scored->significant_count += scored->significant[i];
    }
    return TOPOTIP_OK;
}

topotip_status tt_allow_for_symmetry(const tt_pool *pool, size_t threads, tt_point_scores *scored) {
    if (pool->placement != (pool->lattice ? TT_BY_SHIFTS : TT_BY_TURNS))
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    const topotip_status status = vote(pool, threads, &scratch, scored);
    tt_release(scratch);
    return status;
}
