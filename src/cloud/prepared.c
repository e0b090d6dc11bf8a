#include "cloud/prepared.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sort.h"
#include "base/work.h"
#include "cloud/cloud.h"
#include "cloud/ids.h"
#include "cloud/landmarks.h"

typedef struct owner {
    topotip_prepared public;
    tt_arena arena;
} owner;

topotip_status tt_finish_prepared(topotip_status status, topotip_prepared frame, tt_arena arena,
                                  topotip_prepared **prepared, topotip_error *error) {
    owner *owned = TT_NEW(&arena, owner, 1);
    if (status == TOPOTIP_OK && arena.failed)
        status = TOPOTIP_NO_MEMORY;
    if (status != TOPOTIP_OK) {
        tt_release(arena);
        return tt_explain(status, error);
    }
    *owned = (owner){frame, arena};
    *prepared = &owned->public;
    return TOPOTIP_OK;
}

void topotip_prepared_free(topotip_prepared *prepared) {
    if (prepared)
        tt_release(((owner *)prepared)->arena);
}

static topotip_status find_moments(topotip_cloud cloud, tt_arena *arena, double *means,
                                   double *deviations) {
    tt_sorted_cloud sorted;
    TT_TRY(tt_sort_cloud(cloud, NULL, arena, &sorted));
    const tt_matrix points = sorted.space.points;
    /* The original values, since columns of very different sizes lose digits in a shared unit. */
    tt_gather_rows(tt_points_of(cloud), false, sorted.rows, points);
    tt_centre_by_mass(points, sorted.masses, means);
    for (size_t k = 0; k < points.columns; k++) {
        deviations[k] = 0;
        for (size_t i = 0; i < points.rows; i++)
            deviations[k] = hypot(deviations[k], sqrt(sorted.masses[i]) * tt_row(points, i)[k]);
        if (deviations[k] < 16 * DBL_EPSILON * fabs(means[k])) /* a constant column */
            deviations[k] = 0;
    }
    return TOPOTIP_OK;
}

topotip_status topotip_cloud_moments(topotip_cloud cloud, double *means, double *deviations,
                                     topotip_error *error) {
    TT_TRY(tt_check_open_space(cloud, "standardising", error));
    tt_arena arena = {0};
    const topotip_status status = find_moments(cloud, &arena, means, deviations);
    tt_release(arena);
    return tt_explain(status, error);
}

static size_t count_weighty(topotip_cloud cloud) {
    size_t count = 0;
    for (size_t i = 0; i < cloud.count; i++)
        if (!cloud.weights || cloud.weights[i] > 0)
            count++;
    return count;
}

/* The frame's given rows, which it borrows. */
static topotip_prepared take_rows(const topotip_frame *frame, const size_t *rows, size_t count,
                                  tt_arena *arena) {
    uint64_t *ids = frame->ids ? TT_NEW(arena, uint64_t, count) : NULL;
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = frame->ids[rows[i]];
    return (topotip_prepared){
        .frame = {frame->time, tt_copy_rows(frame->cloud, rows, count, arena), ids}, .rows = rows};
}

/* Writes the ascending rows of a uniform sample. */
static topotip_status sample_rows(const topotip_frame *frame,
                                  const topotip_preparation *preparation, size_t count,
                                  tt_arena *scratch, size_t *rows) {
    const volatile int *cancel = preparation->cancel;
    tt_sorted_cloud sorted;
    tt_keyed_row *shuffled;
    TT_TRY(tt_order_cloud(frame->cloud, cancel, scratch, &sorted));
    TT_TRY(tt_shuffle_rows(&sorted, frame->ids, preparation->seed, cancel, scratch, &shuffled));
    for (size_t i = 0; i < count; i++)
        rows[i] = shuffled[i].row;
    return tt_sort(rows, count, sizeof *rows, tt_ascending_sizes, cancel);
}

static void standardise(tt_matrix points, const double *means, const double *deviations) {
    for (size_t i = 0; i < points.rows; i++)
        for (size_t k = 0; k < points.columns; k++)
            tt_row(points, i)[k] =
                (tt_row(points, i)[k] - means[k]) / (deviations[k] > 0 ? deviations[k] : 1);
}

static topotip_status prepare(const topotip_frame *frame, const topotip_preparation *preparation,
                              tt_arena *scratch, tt_arena *arena, topotip_prepared *result) {
    TT_TRY(tt_check_cancel(preparation->cancel));
    const size_t all = frame->cloud.count;
    const size_t count = preparation->max_points > 0 && preparation->landmarks == 0
                             ? tt_min(preparation->max_points, all)
                             : all;
    size_t *rows = TT_NEW(arena, size_t, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        rows[i] = i;
    if (count < all)
        TT_TRY(sample_rows(frame, preparation, count, scratch, rows));
    *result = take_rows(frame, rows, count, arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_check_cancel(preparation->cancel));
    if (preparation->means)
        standardise(tt_points_of(result->frame.cloud), preparation->means, preparation->deviations);
    if (preparation->landmarks > 0 && all > preparation->landmarks)
        return tt_keep_landmarks(preparation->landmarks, preparation->cancel, scratch, arena,
                                 result);
    return TOPOTIP_OK;
}

/* A point without mass would still fill a hole, so the frame is prepared as if it had none such. */
static topotip_status prepare_weighty(const topotip_frame *frame, size_t count,
                                      const topotip_preparation *preparation, tt_arena *scratch,
                                      tt_arena *arena, topotip_prepared *result) {
    size_t *weighty = TT_NEW(scratch, size_t, count);
    if (!weighty)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0, kept = 0; i < frame->cloud.count; i++)
        if (frame->cloud.weights[i] > 0)
            weighty[kept++] = i;
    const topotip_prepared part = take_rows(frame, weighty, count, scratch);
    if (scratch->failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(prepare(&part.frame, preparation, scratch, arena, result));
    size_t *rows = TT_NEW(arena, size_t, result->frame.cloud.count);
    if (!rows)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < result->frame.cloud.count; i++)
        rows[i] = weighty[result->rows[i]];
    result->rows = rows;
    return TOPOTIP_OK;
}

topotip_status topotip_prepare_frame(const topotip_frame *frame,
                                     const topotip_preparation *preparation,
                                     topotip_prepared **prepared, topotip_error *error) {
    *prepared = NULL;
    if (preparation->means)
        TT_TRY(tt_check_open_space(frame->cloud, "standardising", error));
    else
        TT_TRY(tt_check_values(frame->cloud, error));
    const size_t weighty = count_weighty(frame->cloud);
    const bool has_weightless = weighty < frame->cloud.count;
    if (has_weightless && preparation->landmarks > 0 && weighty > preparation->landmarks)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a point with a weight of 0 belongs to no landmark; remove such points");
    tt_arena arena = {0}, scratch = {0};
    topotip_prepared result = {0};
    const topotip_status status =
        has_weightless ? prepare_weighty(frame, weighty, preparation, &scratch, &arena, &result)
                       : prepare(frame, preparation, &scratch, &arena, &result);
    tt_release(scratch);
    return tt_finish_prepared(status, result, arena, prepared, error);
}
