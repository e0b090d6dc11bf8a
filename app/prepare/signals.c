#include "app/prepare/signals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "app/base/limits.h"
#include "app/frames/collect.h"
#include "app/frames/times.h"
#include "app/prepare/clock.h"
#include "app/prepare/groups.h"
#include "app/prepare/outline.h"
#include "topotip/preparation.h"

/* A window that is chosen has less than this part of its signal. */
enum { SAMPLES_PER_GAP = 6 };

static topotip_windows windows_for(const command_options *options, size_t length) {
    topotip_windows windows = {.delays = options->delay[0] ? options->delay[0] : 1,
                               .lag = options->delay[1] ? options->delay[1] : 1,
                               .window = options->window,
                               .stride = options->window ? window_stride(options) : 1};
    /* Without a size, one window takes every sample that has all its delays. */
    const double reach = (double)(windows.delays - 1) * (double)windows.lag;
    if (windows.window == 0)
        windows.window = reach < (double)length ? length - (size_t)reach : 1;
    return windows;
}

double span_of_window(const command_options *options) {
    const topotip_windows windows = windows_for(options, 1);
    return (double)(windows.delays - 1) * (double)windows.lag + (double)windows.window;
}

/* The store keeps each sample's time as its weight. */
static bool sort_samples(const input_series *series, const input_frame *signal,
                         const loaded_frame *samples, topotip_error *error) {
    const size_t width = signal->width, bytes = width * sizeof(double);
    double *rows = calloc(signal->count, bytes + sizeof(double));
    if (!rows)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < signal->count; i++) {
        rows[i * (width + 1)] = samples->weights[i];
        memcpy(rows + i * (width + 1) + 1, samples->values + i * width, bytes);
    }
    qsort(rows, signal->count, bytes + sizeof(double), ascending);
    for (size_t i = 0; i < signal->count; i++) {
        samples->weights[i] = rows[i * (width + 1)];
        memcpy(samples->values + i * width, rows + i * (width + 1) + 1, bytes);
    }
    free(rows);
    for (size_t i = 1; i < signal->count; i++)
        if (samples->weights[i] == samples->weights[i - 1])
            return BAD_INPUT(
                error,
                "two rows have %s = %s, but a signal has one sample per time. If there are several "
                "signals, %s",
                series->time_name, describe_time(series, samples->weights[i]).text,
                series->options->command == RUN
                    ? "name the columns that tell them apart with " OPT("group=")
                    : "keep the rows of one");
    return true;
}

/* A signal with NaN for the samples that had no rows. */
typedef struct filled_signal {
    buffer values, times;
} filled_signal;

static bool add_sample(filled_signal *signal, double time, const double *values, size_t channels,
                       topotip_error *error) {
    const double missing = NAN;
    for (size_t k = 0; k < channels; k++)
        if (!extend(&signal->values, values ? &values[k] : &missing, sizeof(double), error))
            return false;
    return extend(&signal->times, &time, sizeof time, error);
}

/* A long gap is shortened by whole strides, which changes no window that has any points. Where
 * the windows are still to be chosen, it is left longer than any of them. */
static double shorten_gap(const command_options *options, size_t samples, double absent) {
    const double span = span_of_window(options), stride = (double)windows_for(options, 1).stride;
    if (options->signal)
        return fmin(absent, fmax(span, (double)samples / SAMPLES_PER_GAP));
    return absent > span ? span + fmod(absent - span, stride) : absent;
}

static bool fill_gaps(input_series *series, const input_frame *stored, const loaded_frame *samples,
                      filled_signal *filled, topotip_error *error) {
    const double *times = samples->weights;
    signal_clock clock = {0};
    if (!series->options->in_order && !find_clock(times, stored->count, &clock, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < stored->count; i++) {
        const double absent = i > 0 ? count_absent(clock, times[i - 1], times[i]) : 0;
        const size_t added =
            (size_t)fmin(shorten_gap(series->options, stored->count, absent), 1e15);
        series->absent += absent;
        ok = check_frame_size(series, filled->times.size / sizeof(double) + added, stored->width,
                              false, error);
        for (size_t k = 1; ok && k <= added; k++) {
            const double step = (times[i] - times[i - 1]) / (absent + 1);
            ok = add_sample(filled, times[i - 1] + (double)k * step, NULL, stored->width, error);
        }
        ok = ok && add_sample(filled, times[i], samples->values + i * stored->width, stored->width,
                              error);
    }
    return ok;
}

static bool store_window(frame_store *store, const char *group, double time,
                         const topotip_prepared *window, topotip_error *error) {
    const topotip_cloud cloud = window->frame.cloud;
    input_frame *frame;
    if (!find_frame(store, group, time, &frame, error))
        return false;
    frame->width = cloud.dimension;
    for (size_t i = 0; i < cloud.count; i++) {
        const point_row point = {.number = window->rows[i],
                                 .values = cloud.coordinates + i * cloud.dimension,
                                 .weight = 1};
        if (!store_row(store, frame, point, error))
            return false;
    }
    return true;
}

static bool always_rises(topotip_signal signal, size_t channel) {
    for (size_t i = 1; i < signal.length; i++)
        if (signal.values[i * signal.channels + channel] <=
            signal.values[(i - 1) * signal.channels + channel])
            return false;
    return true;
}

static bool check_has_no_clock(const input_series *series, topotip_signal signal,
                               topotip_error *error) {
    if (signal.channels == 1 || series->options->columns.coordinates)
        return true;
    for (size_t k = 0; k < signal.channels; k++)
        if (always_rises(signal, k))
            return BAD_INPUT(
                error,
                "column \"%s\" rises from each row to the next, so it seems to be a clock and not "
                "a channel. "
                "Name it with " OPT("time=") ", or name the channels with " OPT("columns="),
                series->channels.names[k]);
    return true;
}

static bool plan_windows(const input_series *series, topotip_signal signal, signal_outline *outline,
                         topotip_error *error) {
    const command_options *options = series->options;
    const topotip_signal_request request = {
        .windows = {options->delay[0], options->delay[1], options->window, options->every},
        .preparation = preparation_for(options),
        .standardize = options->standardize};
    topotip_settings settings = options->settings;
    settings.groups = series->outline_count;
    return check_has_no_clock(series, signal, error) &&
           topotip_plan_signal(signal, &request, &settings, &outline->plan, error) == TOPOTIP_OK;
}

static bool choose_windows(const input_series *series, topotip_signal signal,
                           signal_outline *outline, topotip_windows *windows,
                           topotip_error *error) {
    if (series->options->signal && !plan_windows(series, signal, outline, error))
        return false;
    *windows = outline->plan ? outline->plan->windows : windows_for(series->options, signal.length);
    outline->windowing =
        (topotip_windowing){signal.channels, (double)windows->window / (double)windows->stride};
    return true;
}

static bool store_windows(const input_series *series, const input_frame *stored,
                          const filled_signal *filled, frame_store *store, signal_outline *outline,
                          topotip_error *error) {
    const topotip_signal signal = {.values = (const double *)filled->values.data,
                                   .times = (const double *)filled->times.data,
                                   .length = filled->times.size / sizeof(double),
                                   .channels = stored->width};
    topotip_windows windows;
    size_t count = 0;
    if (!choose_windows(series, signal, outline, &windows, error) ||
        topotip_count_windows(signal, windows, &count, error) != TOPOTIP_OK) {
        if (stored->group)
            locate_failure(error, "group %s", stored->group);
        else
            locate_failure(error, "%s", series->sources.paths[stored->source]);
        return false;
    }
    bool ok =
        check_frame_size(series, windows.window, windows.delays * signal.channels, true, error) &&
        outline_signal(series, stored, signal, outline, error);
    for (size_t number = 0; ok && number < count; number++) {
        topotip_prepared *window = NULL;
        ok = check_not_cancelled(series->options->settings.cancel, error) &&
             topotip_window_frame(signal, windows, number, &window, error) == TOPOTIP_OK &&
             store_window(store, stored->group,
                          cuts_windows(series->options) ? window->frame.time : stored->time, window,
                          error);
        if (ok && window->frame.cloud.count > 0)
            ok =
                outline_window(signal, number * windows.stride, window->frame.time, outline, error);
        topotip_prepared_free(window);
    }
    return ok;
}

static bool check_width(const command_options *options, size_t channels, topotip_error *error) {
    /* Where they are chosen, so many channels get two. */
    const size_t delays =
        options->delay[0] == 0 && options->signal ? 2 : windows_for(options, 1).delays;
    return delays <= MOST_COLUMNS / channels ||
           TOO_LARGE(error, "%zu delays of %zu signals are past the limit of %d coordinates",
                     delays, channels, MOST_COLUMNS);
}

static bool have_one_lag(const input_series *series) {
    const signal_outline *outlines = series->outlines;
    for (size_t i = 1; outlines->plan && i < series->outline_count; i++)
        if (outlines[i].plan->windows.lag != outlines->plan->windows.lag)
            return false;
    return true;
}

/* As x_lag10, for 10 samples ago. Where groups have lags of their own, as x_delay2, for two lags.
 */
static bool name_axes(input_series *series, topotip_error *error) {
    const topotip_signal_plan *plan = series->outlines->plan;
    const topotip_windows windows = plan ? plan->windows : windows_for(series->options, 1);
    const bool in_samples = have_one_lag(series);
    const column_list *names = &series->channels;
    const size_t channels = names->width;
    column_list *axes = &series->axes;
    axes->names = calloc(windows.delays * channels, sizeof *axes->names);
    if (!axes->names)
        return OUT_OF_MEMORY(error);
    for (size_t k = 0; k < windows.delays * channels; k++) {
        const char *channel = names->names[k % channels];
        const size_t lag = (windows.delays - 1 - k / channels) * (in_samples ? windows.lag : 1);
        const int length = lag > 0 ? asprintf(&axes->names[k], "%s_%s%zu", channel,
                                              in_samples ? "lag" : "delay", lag)
                                   : asprintf(&axes->names[k], "%s", channel);
        if (length < 0)
            return OUT_OF_MEMORY(error);
        axes->width++;
    }
    return true;
}

bool embed_signals(input_series *series, topotip_error *error) {
    frame_store windows = {.scratch.in_memory = series->in_memory};
    series->outlines = calloc(series->store.frame_count, sizeof *series->outlines);
    if (!series->outlines)
        return OUT_OF_MEMORY(error);
    series->outline_count = series->store.frame_count;
    series->channels = series->axes;
    series->axes = (column_list){0};
    bool ok = check_width(series->options, series->channels.width, error);
    for (size_t i = 0; ok && i < series->store.frame_count; i++) {
        const input_frame *signal = series->store.frames[i];
        loaded_frame samples;
        filled_signal filled = {0};
        ok = load_frame(&series->store, signal, &samples, error) &&
             sort_samples(series, signal, &samples, error) &&
             fill_gaps(series, signal, &samples, &filled, error);
        free_loaded(&samples);
        ok = ok && store_windows(series, signal, &filled, &windows, &series->outlines[i], error);
        free(filled.values.data);
        free(filled.times.data);
    }
    free_store(&series->store);
    series->store = windows;
    if (!cuts_windows(series->options)) { /* each file is a frame */
        free(series->time_name);
        series->time_name = NULL;
        series->kind = TIME_NUMBER;
    }
    return ok && name_axes(series, error) &&
           finish_store(&series->store, &series->dropped_frames, error);
}
