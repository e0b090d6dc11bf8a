/* The choice of delays and windows. */
#include "topotip/signals.h"

#include "base/error.h"
#include "base/numbers.h"
#include "cloud/samples.h"
#include "series/timeline.h"
#include "signals/intermittency.h"
#include "signals/period.h"
#include "signals/trial.h"
#include "signals/waveform.h"

/* The radius of a cycle's loop grows as the root of a point's coordinates, while the noise across
 * it does not. Past these there is little to gain. */
enum { COORDINATES = 6, FEWEST_DELAYS = 2 };

/* The shortest window has at least FEWEST_POINTS, PERIODS_PER_WINDOW and one part in
 * PARTS_OF_A_SIGNAL, which bounds the number of frames. Each next one is twice as long. */
enum { FEWEST_POINTS = 16, PERIODS_PER_WINDOW = 2, PARTS_OF_A_SIGNAL = 48 };

/* To tell a loop that comes from one that flickers takes a few dozen frames. So a signal of few
 * periods has windows of one part in so many, though never of less than a period. */
enum { PARTS_FOR_A_LOOP = 24 };

/* As where noise makes a loop in a frame or two. Longer windows would only date it less well. */
static const double SLIGHT_FLICKER = 0.08;

/* A shorter signal would not make a few windows of FEWEST_POINTS. */
enum { SHORTEST_SIGNAL = 3 * FEWEST_POINTS };

typedef struct signal_plan {
    topotip_signal_plan public;
    tt_arena arena;
} signal_plan;

/* Delays that are spread evenly over a period make a sine into a circle. So do two that are a
 * quarter apart. Without a cycle they span the signal's memory. */
static size_t choose_lag(tt_time_scales scales, size_t delays) {
    const size_t parts = delays > FEWEST_DELAYS ? delays : 4;
    const size_t lag = scales.period > 0 ? (scales.period + parts / 2) / parts
                                         : scales.memory / tt_max(delays - 1, 1);
    return tt_max(lag, 1);
}

/* How many windows of that length follow one another by halves. */
static size_t count_frames(size_t points, size_t length) {
    return points >= length ? 2 * (points - length) / length + 1 : 0;
}

/* Only those that leave enough frames to show their own noise, if any does. */
static void list_lengths(size_t points, size_t shortest, topotip_signal_plan *plan) {
    const size_t for_enough_frames = 2 * points / (TT_SHORTEST_SERIES + 1);
    const size_t for_the_cycle =
        tt_min(PERIODS_PER_WINDOW * plan->period, tt_max(plan->period, points / PARTS_FOR_A_LOOP));
    size_t length = tt_max(shortest, for_the_cycle);
    length = tt_max(tt_min(length, for_enough_frames), FEWEST_POINTS);
    do {
        plan->lengths[plan->length_count++] = length;
        length *= 2;
    } while (plan->length_count < TOPOTIP_WINDOW_LENGTHS &&
             count_frames(points, length) >= TT_SHORTEST_SERIES);
}

static size_t count_present(topotip_signal signal) {
    size_t count = 0;
    for (size_t i = 0; i < signal.length; i++)
        count += tt_is_missing_sample(signal, i) ? 0 : 1;
    return count;
}

static topotip_status choose_delays(topotip_signal signal, topotip_windows given,
                                    const topotip_settings *settings, topotip_signal_plan *plan,
                                    topotip_error *error) {
    const size_t present = count_present(signal);
    if (signal.channels == 0 || present < SHORTEST_SIGNAL)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "the signal has %zu samples, but choosing its windows takes at least %d",
                       present, SHORTEST_SIGNAL);
    const size_t shortest = tt_max(present / PARTS_OF_A_SIGNAL, FEWEST_POINTS);
    tt_time_scales scales;
    TT_TRY(tt_find_time_scales(signal, present, given.window > 0 ? given.window : shortest,
                               settings->cancel, &scales));
    plan->period = scales.period;
    plan->is_spiky = tt_is_spiky(signal, shortest);
    plan->windows = given;
    if (given.delays == 0)
        plan->windows.delays =
            tt_max((COORDINATES + signal.channels - 1) / signal.channels, FEWEST_DELAYS);
    if (given.lag == 0)
        plan->windows.lag = choose_lag(scales, plan->windows.delays);
    const double reach = (double)(plan->windows.delays - 1) * (double)plan->windows.lag;
    if (given.window > 0)
        plan->lengths[plan->length_count++] = given.window;
    else
        list_lengths(reach < (double)present ? present - (size_t)reach : 0, shortest, plan);
    return TOPOTIP_OK;
}

static topotip_status set_window(topotip_signal signal, size_t length, size_t stride,
                                 signal_plan *owned, topotip_error *error) {
    topotip_signal_plan *plan = &owned->public;
    topotip_windows *windows = &plan->windows;
    windows->window = length;
    windows->stride = stride > 0 ? stride : (length + 1) / 2;
    plan->windowing =
        (topotip_windowing){signal.channels, (double)length / (double)windows->stride};
    TT_TRY(topotip_count_windows(signal, *windows, &plan->window_count, error));
    if (plan->window_count < 2)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "the signal's %zu samples make only one window of %zu points with its "
                       "delays; shorten the window or the delay",
                       signal.length, length);
    topotip_window_times *times = TT_NEW(&owned->arena, topotip_window_times, plan->window_count);
    if (!times)
        return TOPOTIP_NO_MEMORY;
    const size_t span = length - 1 + (windows->delays - 1) * windows->lag;
    for (size_t k = 0; k < plan->window_count; k++) {
        const size_t first = k * windows->stride;
        times[k] = (topotip_window_times){tt_sample_time(signal, first),
                                          tt_sample_time(signal, first + span / 2),
                                          tt_sample_time(signal, first + span)};
    }
    plan->times = times;
    return TOPOTIP_OK;
}

/* Of equally clear ones, the shortest, which dates a change best. */
static topotip_status choose_window(topotip_signal signal, const topotip_signal_request *request,
                                    const topotip_settings *settings, signal_plan *owned,
                                    topotip_error *error) {
    const topotip_signal_plan *plan = &owned->public;
    size_t best = 0;
    tt_trial clearest = {0};
    for (size_t k = 0; plan->length_count > 1 && k < plan->length_count; k++) {
        tt_trial trial;
        TT_TRY(set_window(signal, plan->lengths[k], request->windows.stride, owned, error));
        TT_TRY(tt_try_plan(signal, plan, request, settings, &trial, error));
        if (tt_is_clearer(trial, clearest)) {
            clearest = trial;
            best = k;
        }
        if (clearest.verdict == TT_LOOP_NAMED && clearest.flicker <= SLIGHT_FLICKER)
            break;
    }
    return set_window(signal, plan->lengths[best], request->windows.stride, owned, error);
}

/* The lengths are compared before the changes of waveform are known, which are the same for all. */
static topotip_status make_plan(topotip_signal signal, const topotip_signal_request *request,
                                const topotip_settings *settings, signal_plan *owned,
                                topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    TT_TRY(choose_delays(signal, request->windows, settings, &owned->public, error));
    TT_TRY(choose_window(signal, request, settings, owned, error));
    return tt_find_waveform_changes(signal, settings, &owned->arena, &owned->public);
}

topotip_status topotip_plan_signal(topotip_signal signal, const topotip_signal_request *request,
                                   const topotip_settings *settings, topotip_signal_plan **plan,
                                   topotip_error *error) {
    *plan = NULL;
    tt_arena arena = {0};
    signal_plan *owned = TT_NEW(&arena, signal_plan, 1);
    if (!owned)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    owned->arena = arena;
    const topotip_status status = make_plan(signal, request, settings, owned, error);
    if (status == TOPOTIP_OK)
        *plan = &owned->public;
    else
        topotip_signal_plan_free(&owned->public);
    return tt_explain(status, error);
}

void topotip_signal_plan_free(topotip_signal_plan *plan) {
    if (plan)
        tt_release(((signal_plan *)plan)->arena);
}
