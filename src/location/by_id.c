/* Procrustes's problem by iteratively reweighted least squares, so that the points which changed
 * have no say. In a box the motion is a shift. */
#include "location/by_id.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/statistics.h"
#include "cloud/ids.h"
#include "geodesic/rigid.h"

enum { ITERATIONS = 10 };

/* A turn of d coordinates is fitted only to at least this many times d points. */
enum { POINTS_PER_AXIS = 2 };

/* In sizes. The motion counts if half of the points end this near their partners. Points that are
 * paired at random end three times as far. */
static const double NEAR = 0.25;

/* The motion takes x to (x - from) turn + to. */
typedef struct fit {
    const tt_pool *pool;
    tt_matrix moving, fixed; /* a row per shared id */
    tt_matrix weighted, centred;
    double *weights, *squares;
    double *from, *to;
    tt_matrix turn;
} fit;

static void find_weighted_mean(const fit *f, tt_matrix points, double *mean) {
    double total = 0;
    memset(mean, 0, points.columns * sizeof *mean);
    for (size_t i = 0; i < points.rows; i++) {
        total += f->weights[i];
        for (size_t k = 0; k < points.columns; k++)
            mean[k] += f->weights[i] * tt_row(points, i)[k];
    }
    for (size_t k = 0; k < points.columns; k++)
        mean[k] /= total;
}

static topotip_status fit_turn(const fit *f) {
    find_weighted_mean(f, f->moving, f->from);
    find_weighted_mean(f, f->fixed, f->to);
    for (size_t i = 0; i < f->moving.rows; i++)
        for (size_t k = 0; k < f->moving.columns; k++) {
            tt_row(f->centred, i)[k] = tt_row(f->moving, i)[k] - f->from[k];
            tt_row(f->weighted, i)[k] = f->weights[i] * (tt_row(f->fixed, i)[k] - f->to[k]);
        }
    TT_TRY(tt_procrustes(f->centred, f->weighted, f->turn));
    const tt_matrix turned = f->weighted;
    tt_product(1, f->centred, f->turn, turned);
    for (size_t i = 0; i < f->moving.rows; i++) {
        f->squares[i] = 0;
        for (size_t k = 0; k < f->moving.columns; k++)
            f->squares[i] += tt_square(tt_row(turned, i)[k] + f->to[k] - tt_row(f->fixed, i)[k]);
    }
    return TOPOTIP_OK;
}

/* Each point's step is taken as the image of it that is nearest to the last estimate. */
static void fit_shift(const fit *f) {
    const size_t d = f->moving.columns;
    const tt_matrix steps = f->centred;
    for (size_t i = 0; i < steps.rows; i++) {
        double *step = tt_row(steps, i), *straight = tt_row(f->weighted, i);
        for (size_t k = 0; k < d; k++)
            straight[k] = tt_row(f->fixed, i)[k] - tt_row(f->moving, i)[k];
        tt_step_in_box(f->pool->lattice, f->to, straight, d, step);
        for (size_t k = 0; k < d; k++)
            step[k] += f->to[k];
    }
    find_weighted_mean(f, steps, f->to);
    for (size_t i = 0; i < steps.rows; i++)
        f->squares[i] = tt_squared_distance(tt_row(steps, i), f->to, d);
}

/* By Geman and McClure's weights, on the scale of the median square, which it returns. */
static double reweigh(const fit *f) {
    const size_t count = f->moving.rows;
    memcpy(f->weights, f->squares, count * sizeof *f->weights);
    const double median = tt_median(f->weights, count);
    for (size_t i = 0; i < count; i++)
        f->weights[i] = f->squares[i] > 0 ? tt_square(median / (median + f->squares[i])) : 1;
    return median;
}

static topotip_status fit_motion(const fit *f, double *median_square) {
    for (size_t i = 0; i < f->moving.rows; i++)
        f->weights[i] = 1;
    for (size_t k = 0; k < f->moving.columns; k++) /* a box's shift starts as one point's */
        f->to[k] = tt_row(f->fixed, 0)[k] - tt_row(f->moving, 0)[k];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        if (f->pool->lattice)
            fit_shift(f);
        else
            TT_TRY(fit_turn(f));
        *median_square = reweigh(f);
    }
    return TOPOTIP_OK;
}

static topotip_frame frame_of(const tt_layer *layer) {
    return (topotip_frame){.cloud.count = layer->pooled, .ids = layer->ids};
}

static topotip_status move_by_ids(const tt_pool *pool, tt_stack moving, const tt_layer *fixed,
                                  tt_arena *scratch, bool *moved) {
    const topotip_frame a = frame_of(moving.layers), b = frame_of(fixed);
    const size_t d = pool->dimension;
    size_t count;
    const size_t *pairs = tt_pair_by_id(&a, &b, scratch, &count);
    if (!pairs)
        return TOPOTIP_NO_MEMORY;
    if (count < POINTS_PER_AXIS * d || 2 * count < tt_min(a.cloud.count, b.cloud.count))
        return TOPOTIP_OK;
    fit f = {.pool = pool};
    f.moving = tt_new_matrix(scratch, count, d);
    f.fixed = tt_new_matrix(scratch, count, d);
    f.weighted = tt_new_matrix(scratch, count, d);
    f.centred = tt_new_matrix(scratch, count, d);
    f.weights = TT_NEW(scratch, double, count);
    f.squares = TT_NEW(scratch, double, count);
    f.from = TT_NEW(scratch, double, d);
    f.to = TT_NEW(scratch, double, d);
    f.turn = tt_new_matrix(scratch, d, d);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        memcpy(tt_row(f.moving, i), tt_row(moving.layers->points, pairs[2 * i]),
               d * sizeof(double));
        memcpy(tt_row(f.fixed, i), tt_row(fixed->points, pairs[2 * i + 1]), d * sizeof(double));
    }
    double median_square;
    TT_TRY(fit_motion(&f, &median_square));
    *moved = median_square <= tt_square(NEAR * fmin(pool->sizes[TT_BEFORE], pool->sizes[TT_AFTER]));
    if (*moved && !pool->lattice)
        return tt_map_stack(moving, f.from, f.turn, f.to);
    if (*moved)
        tt_shift_stack(moving, f.from, f.to);
    return TOPOTIP_OK;
}

topotip_status tt_move_by_ids(const tt_pool *pool, tt_stack moving, const tt_layer *fixed,
                              bool *moved) {
    *moved = false;
    if (!fixed->ids || !moving.layers->ids)
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    const topotip_status status = move_by_ids(pool, moving, fixed, &scratch, moved);
    tt_release(scratch);
    return status;
}
