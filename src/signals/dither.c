#include "signals/dither.h"

#include <math.h>

#include "base/random.h"

/* A channel is dithered if one step in so many is 0, by this share of its other steps. */
enum { STEPS_PER_REST = 10 };
static const double DITHER = 0.05;

static double deviation_for(topotip_signal signal, size_t channel) {
    size_t rests = 0, moves = 0;
    double mean_step = 0;
    for (size_t i = 1; i < signal.length; i++) {
        const double *value = signal.values + i * signal.channels + channel;
        const double step = fabs(*value - *(value - signal.channels));
        rests += step == 0 ? 1 : 0;
        if (step > 0)
            mean_step += (step - mean_step) / (double)++moves;
    }
    return STEPS_PER_REST * rests >= rests + moves ? DITHER * mean_step : 0;
}

topotip_status tt_dither(topotip_signal signal, tt_arena *arena, topotip_signal *dithered) {
    double *values = TT_NEW(arena, double, signal.length *signal.channels);
    if (!values)
        return TOPOTIP_NO_MEMORY;
    for (size_t channel = 0; channel < signal.channels; channel++) {
        const double deviation = deviation_for(signal, channel);
        tt_random random = tt_random_stream(0, channel);
        for (size_t i = channel; i < signal.length * signal.channels; i += signal.channels)
            values[i] = signal.values[i] + deviation * tt_normal(&random);
    }
    *dithered = signal;
    dithered->values = values;
    return TOPOTIP_OK;
}
