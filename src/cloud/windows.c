/* Delay embedding, a window at a time. */
#include <math.h>

#include "base/error.h"
#include "cloud/prepared.h"
#include "cloud/samples.h"

topotip_status topotip_count_windows(topotip_signal signal, topotip_windows windows, size_t *count,
                                     topotip_error *error) {
    if (!windows.delays || !windows.lag || !windows.window || !windows.stride || !signal.channels)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING,
                       "the channels, delays, lag, window and stride must each be at least 1");
    const double span = (double)(windows.delays - 1) * (double)windows.lag + (double)windows.window;
    if (span > (double)signal.length)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "the signal has %zu samples, but one window with its delays spans %.0f",
                       signal.length, span);
    *count = (signal.length - (size_t)span) / windows.stride + 1;
    return TOPOTIP_OK;
}

/* Returns whether no sample was missing. */
static bool fill_point(topotip_signal signal, topotip_windows windows, size_t first,
                       double *point) {
    bool complete = true;
    for (size_t delay = 0; delay < windows.delays; delay++)
        for (size_t k = 0; k < signal.channels; k++) {
            const double value = signal.values[(first + delay * windows.lag) * signal.channels + k];
            point[delay * signal.channels + k] = value;
            if (isnan(value))
                complete = false;
        }
    return complete;
}

topotip_status topotip_window_frame(topotip_signal signal, topotip_windows windows, size_t number,
                                    topotip_prepared **prepared, topotip_error *error) {
    *prepared = NULL;
    size_t count;
    TT_TRY(topotip_count_windows(signal, windows, &count, error));
    if (number >= count)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "there is no window %zu among %zu", number,
                       count);
    const size_t dimension = windows.delays * signal.channels, first = number * windows.stride;
    const size_t last = first + windows.window - 1 + (windows.delays - 1) * windows.lag;
    tt_arena arena = {0};
    double *points = TT_NEW(&arena, double, windows.window *dimension);
    size_t *rows = TT_NEW(&arena, size_t, windows.window), kept = 0;
    for (size_t row = 0; row < windows.window && !arena.failed; row++) {
        const bool complete = fill_point(signal, windows, first + row, points + kept * dimension);
        if (complete)
            rows[kept++] = row;
    }
    const topotip_frame frame = {
        .time = tt_sample_time(signal, last),
        .cloud = {
            .coordinates = points, .count = kept, .dimension = dimension, .is_trajectory = true}};
    return tt_finish_prepared(TOPOTIP_OK, (topotip_prepared){.frame = frame, .rows = rows}, arena,
                              prepared, error);
}
