#include "series/timeline.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "cloud/cloud.h"
#include "cloud/ids.h"
#include "geodesic/geodesic.h"

enum { MAX_ROWS = 1000000 };

static topotip_status check_ids(const topotip_frame *frame, topotip_error *error) {
    if (!frame->ids)
        return TOPOTIP_OK;
    tt_arena arena = {0};
    const tt_keyed_row *rows = tt_rows_by_id(frame->ids, frame->cloud.count, &arena);
    topotip_status status = rows ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
    for (size_t i = 1; i < frame->cloud.count && status == TOPOTIP_OK; i++)
        if (rows[i].key == rows[i - 1].key)
            status =
                TT_FAIL(error, TOPOTIP_BAD_INPUT, "at time %g, points %zu and %zu have the same id",
                        frame->time, rows[i - 1].row, rows[i].row);
    tt_release(arena);
    return status;
}

static topotip_status check_frames(const topotip_frame *frames, size_t count,
                                   topotip_error *error) {
    if (count == 0)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT, "a series needs at least one frame");
    for (size_t i = 0; i < count; i++) {
        topotip_error cause;
        const topotip_status status = tt_check_cloud(frames[i].cloud, &cause);
        if (status != TOPOTIP_OK)
            return TT_FAIL(error, status, "at time %g: %s", frames[i].time, cause.message);
        TT_TRY(check_ids(&frames[i], error));
        if (!isfinite(frames[i].time) || (i > 0 && frames[i].time <= frames[i - 1].time))
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "frame %zu has time %g, but times must be finite and ascend", i,
                           frames[i].time);
        if (frames[i].cloud.is_distances != frames[0].cloud.is_distances ||
            !frames[i].cloud.box != !frames[0].cloud.box)
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "the frames at %g and %g differ in kind: all must be distances, or "
                           "points in a box, or points in open space",
                           frames[0].time, frames[i].time);
        if (!frames[i].cloud.is_distances && frames[i].cloud.dimension != frames[0].cloud.dimension)
            return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                           "frame %zu has %zu coordinates, but the first has %zu", i,
                           frames[i].cloud.dimension, frames[0].cloud.dimension);
    }
    return TOPOTIP_OK;
}

static topotip_status check_schedule(const topotip_schedule *schedule, size_t frame_count,
                                     topotip_error *error) {
    if (schedule->reference >= frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the reference is frame %zu of only %zu",
                       schedule->reference, frame_count);
    if (schedule->steps > 0 && schedule->keyframes > 0)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "steps and keyframes both say where to reconstruct; give one of them");
    if (schedule->keyframes == 1 || schedule->keyframes > frame_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "keyframes is %zu, but must be between 2 and the number of frames, %zu",
                       schedule->keyframes, frame_count);
    const double rows = (double)(frame_count - 1) * ((double)schedule->steps + 1) + 1;
    if (rows > MAX_ROWS)
        return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                       "the series would have %.0f frames, past the limit of %d; use fewer frames "
                       "or steps",
                       rows, MAX_ROWS);
    return TOPOTIP_OK;
}

/* Evenly spaced by index, with halves rounded up. */
static size_t observed_frame(size_t number, size_t observed_count, size_t frame_count) {
    const size_t gaps = tt_max(observed_count - 1, 1);
    return (2 * number * (frame_count - 1) + gaps) / (2 * gaps);
}

static void add_row(tt_timeline *timeline, topotip_row row, tt_place place) {
    row.tau = ((double)place.gap + place.share) / (double)tt_max(timeline->observed_count - 1, 1);
    timeline->rows[timeline->row_count] = row;
    timeline->places[timeline->row_count++] = place;
}

static void fill_gap(tt_timeline *timeline, const topotip_frame *frames, size_t gap, size_t before,
                     size_t after, size_t steps) {
    const double start = frames[before].time, duration = frames[after].time - start;
    for (size_t hidden = before + 1; hidden < after; hidden++)
        add_row(timeline, (topotip_row){.time = frames[hidden].time, .frame = before},
                (tt_place){gap, (frames[hidden].time - start) / duration});
    for (size_t step = 1; step <= steps; step++) {
        const double share = (double)step / (double)(steps + 1);
        add_row(timeline, (topotip_row){.time = start + share * duration, .frame = before},
                (tt_place){gap, share});
    }
}

topotip_status tt_plan_timeline(const topotip_frame *frames, size_t frame_count,
                                const topotip_schedule *schedule, tt_arena *arena,
                                tt_timeline *timeline, topotip_error *error) {
    TT_TRY(check_frames(frames, frame_count, error));
    TT_TRY(check_schedule(schedule, frame_count, error));
    for (size_t i = 1; i < frame_count && (schedule->steps > 0 || schedule->keyframes > 0); i++)
        TT_TRY(tt_check_ends(frames[i - 1].cloud, frames[i].cloud, error));
    const size_t observed = schedule->keyframes > 0 ? schedule->keyframes : frame_count;
    const size_t row_count = frame_count + (frame_count - 1) * schedule->steps;
    *timeline = (tt_timeline){.observed_count = observed, .reference_row = row_count};
    timeline->rows = TT_NEW(arena, topotip_row, row_count);
    timeline->places = TT_NEW(arena, tt_place, row_count);
    timeline->observed_rows = TT_NEW(arena, size_t, observed);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t k = 0; k < observed; k++) {
        const size_t frame = observed_frame(k, observed, frame_count);
        if (frame == schedule->reference)
            timeline->reference_row = timeline->row_count;
        timeline->observed_rows[k] = timeline->row_count;
        add_row(timeline,
                (topotip_row){.time = frames[frame].time, .observed = true, .frame = frame},
                (tt_place){k, 0});
        if (k + 1 < observed)
            fill_gap(timeline, frames, k, frame, observed_frame(k + 1, observed, frame_count),
                     schedule->steps);
    }
    if (timeline->reference_row == row_count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "the reference, at time %g, is not one of the %zu keyframes; the first and "
                       "the last frame always are",
                       frames[schedule->reference].time, observed);
    return TOPOTIP_OK;
}
