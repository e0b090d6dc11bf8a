#include "app/prepare/outline.h"

#include <math.h>
#include <string.h>

/* Of a group's signal, and of each file where a file is a frame. */
enum { MOST_STRETCHES = 2000, LEAST_STRETCHES = 50 };

static bool is_missing_sample(topotip_signal signal, size_t sample) {
    for (size_t k = 0; k < signal.channels; k++)
        if (isnan(signal.values[sample * signal.channels + k]))
            return true;
    return false;
}

/* A short signal has a stretch per sample, and a long one stretches of equal duration. */
static double stretch_of(topotip_signal signal, size_t sample, double most) {
    if ((double)signal.length <= most)
        return (double)sample;
    const double start = signal.times[0], end = signal.times[signal.length - 1];
    return fmin(floor((signal.times[sample] - start) / (end - start) * most), most - 1);
}

/* It has no values yet, and stays so if it is a gap. */
static bool add_stretch(signal_outline *outline, double time, double until, topotip_error *error) {
    signal_stretch stretch = {.time = time, .until = until};
    for (size_t k = 0; k < MOST_OUTLINED_CHANNELS; k++)
        stretch.low[k] = stretch.high[k] = NAN;
    return extend(&outline->stretches, &stretch, sizeof stretch, error);
}

static signal_stretch *last_stretch(const signal_outline *outline) {
    return (signal_stretch *)(outline->stretches.data + outline->stretches.size) - 1;
}

static void add_to_stretch(signal_stretch *stretch, double time, const double *values,
                           size_t channels) {
    stretch->until = time;
    for (size_t k = 0; k < channels && k < MOST_OUTLINED_CHANNELS; k++) {
        stretch->low[k] = fmin(stretch->low[k], values[k]);
        stretch->high[k] = fmax(stretch->high[k], values[k]);
    }
}

bool outline_signal(const input_series *series, const input_frame *stored, topotip_signal signal,
                    signal_outline *outline, topotip_error *error) {
    if (stored->group && !(outline->group = strdup(stored->group)))
        return OUT_OF_MEMORY(error);
    /* Files that are frames have clocks of their own, so they are laid end to end. */
    const bool is_frame = !cuts_windows(series->options);
    const double files = is_frame ? (double)series->sources.count : 1;
    const double most = fmax(floor(MOST_STRETCHES / files), LEAST_STRETCHES);
    double previous = NAN;
    for (size_t i = 0; i < signal.length; i++) {
        if (is_missing_sample(signal, i))
            continue;
        const double stretch = stretch_of(signal, i, most);
        const double time =
            is_frame ? stored->time - 1 + (double)(i + 1) / (double)signal.length : signal.times[i];
        const bool ends_gap = stretch > previous + 1 && is_missing_sample(signal, i - 1);
        if (ends_gap && !add_stretch(outline, last_stretch(outline)->until, time, error))
            return false;
        if (stretch != previous && !add_stretch(outline, time, time, error))
            return false;
        add_to_stretch(last_stretch(outline), time, signal.values + i * signal.channels,
                       signal.channels);
        previous = stretch;
    }
    return true;
}

bool outline_window(topotip_signal signal, size_t first, double time, signal_outline *outline,
                    topotip_error *error) {
    const window_span span = {.time = time, .start = signal.times[first]};
    return extend(&outline->windows, &span, sizeof span, error);
}
