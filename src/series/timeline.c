#include "series/timeline.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"

/* Evenly spaced by index, with halves rounded up. */
static size_t observed_frame(size_t number, size_t observed_count, size_t frame_count) {
    const size_t gaps = tt_max(observed_count - 1, 1);
    return (2 * number * (frame_count - 1) + gaps) / (2 * gaps);
}

static void add_row(tt_timeline *timeline, topotip_row row, tt_gap_position place) {
    row.tau = ((double)place.gap + place.share) / (double)tt_max(timeline->observed_count - 1, 1);
    timeline->rows[timeline->row_count] = row;
    timeline->places[timeline->row_count] = place;
    timeline->row_count++;
}

static double share_of(size_t step, size_t steps) {
    return (double)step / (double)(steps + 1);
}

static bool times_rise(double start, double end, size_t steps) {
    double last = start;
    for (size_t step = 1; step <= steps; step++) {
        const double time = start + share_of(step, steps) * (end - start);
        if (time <= last || time >= end)
            return false;
        last = time;
    }
    return true;
}

/* A row is known by its time, so a gap has no more steps than it has doubles. Microseconds since
 * 1970 have three between each two. */
static size_t steps_between(double start, double end, size_t steps) {
    if (times_rise(start, end, steps))
        return steps;
    const double larger = fmax(fabs(start), fabs(end)), spacing = larger - nextafter(larger, 0);
    steps = (size_t)fmin((double)steps, (end - start) / spacing);
    while (!times_rise(start, end, steps))
        steps--;
    return steps;
}

static topotip_status fill_gap(tt_timeline *timeline, const double *times, size_t gap,
                               size_t before, size_t after, size_t wanted, topotip_error *error) {
    const double start = times[before], duration = times[after] - start;
    const size_t steps = steps_between(start, times[after], wanted);
    if (wanted > 0 && steps == 0)
        return TT_FAIL(
            error, TOPOTIP_BAD_INPUT,
            "no time lies between %.17g and %.17g in double precision, so no frame can be "
            "reconstructed there; count the times from the first frame's",
            start, times[after]);
    for (size_t hidden = before + 1; hidden < after; hidden++)
        add_row(timeline, (topotip_row){.time = times[hidden], .frame = before},
                (tt_gap_position){gap, (times[hidden] - start) / duration});
    for (size_t step = 1; step <= steps; step++) {
        const double share = share_of(step, steps);
        add_row(timeline, (topotip_row){.time = start + share * duration, .frame = before},
                (tt_gap_position){gap, share});
    }
    return TOPOTIP_OK;
}

topotip_status tt_plan_timeline(const double *times, size_t frame_count,
                                const topotip_schedule *schedule, tt_arena *arena,
                                tt_timeline *timeline, topotip_error *error) {
    const size_t observed = schedule->keyframes > 0 ? schedule->keyframes : frame_count;
    const size_t row_count = frame_count + (frame_count - 1) * schedule->steps;
    *timeline = (tt_timeline){.observed_count = observed, .reference_row = row_count};
    timeline->rows = TT_NEW(arena, topotip_row, row_count);
    timeline->places = TT_NEW(arena, tt_gap_position, row_count);
    timeline->observed_rows = TT_NEW(arena, size_t, observed);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t k = 0; k < observed; k++) {
        const size_t frame = observed_frame(k, observed, frame_count);
        if (frame == schedule->reference)
            timeline->reference_row = timeline->row_count;
        timeline->observed_rows[k] = timeline->row_count;
        add_row(timeline, (topotip_row){.time = times[frame], .observed = true, .frame = frame},
                (tt_gap_position){k, 0});
        if (k + 1 < observed)
            TT_TRY(fill_gap(timeline, times, k, frame, observed_frame(k + 1, observed, frame_count),
                            schedule->steps, error));
    }
    if (timeline->reference_row == row_count)
        return TT_FAIL(
            error, TOPOTIP_BAD_SETTING,
            "the reference, at time %.16g, is not one of the %zu keyframes; the first and "
            "the last frame always are",
            times[schedule->reference], observed);
    return TOPOTIP_OK;
}
