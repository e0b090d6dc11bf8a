#include "signals/intermittency.h"

#include <math.h>

#include "base/numbers.h"
#include "signals/period.h"

/* Noise has a kurtosis of 3, and one spike in n samples about n. Rare spikes show in that of all
 * the stretches together, and common ones in that of most. A stretch must be long enough to tell.
 */
static const double RARE_KURTOSIS = 10, COMMON_KURTOSIS = 4.5;
enum { SHORTEST_STRETCH = 48 };

/* A cycle rings if its variance changes by this factor over so many periods, more than a third of
 * the time. The amplitude of ringing has Rayleigh's law, which does so in two of three independent
 * draws. */
static const double RINGING_FACTOR = 2;
enum { PERIODS_APART = 4 };

/* About the mean. NaN where a sample is missing. */
typedef struct central_moments {
    double second, fourth;
} central_moments;

/* In units of `unit`, so that nothing overflows. */
static central_moments moments_of(topotip_signal signal, size_t channel, size_t start,
                                  size_t length, double unit) {
    const double *values = signal.values + start * signal.channels + channel;
    double mean = 0;
    for (size_t i = 0; i < length; i++)
        mean += values[i * signal.channels] / unit / (double)length;
    central_moments moments = {0};
    for (size_t i = 0; i < length; i++) {
        const double square = tt_square(values[i * signal.channels] / unit - mean);
        moments.second += square / (double)length;
        moments.fourth += square * square / (double)length;
    }
    return moments;
}

static bool is_spiky_channel(topotip_signal signal, size_t channel, size_t length) {
    const double unit = tt_largest_magnitude(signal, channel);
    double fourths = 0, squared_variances = 0;
    size_t stretches = 0, peaked = 0;
    for (size_t start = 0; start + length <= signal.length; start += length) {
        const central_moments own = moments_of(signal, channel, start, length, unit);
        if (isnan(own.fourth))
            continue;
        fourths += own.fourth;
        squared_variances += tt_square(own.second);
        stretches++;
        peaked += own.fourth > COMMON_KURTOSIS * tt_square(own.second) ? 1 : 0;
    }
    return fourths > RARE_KURTOSIS * squared_variances || 2 * peaked > stretches;
}

bool tt_is_spiky(topotip_signal signal, size_t window) {
    for (size_t channel = 0; channel < signal.channels; channel++)
        if (is_spiky_channel(signal, channel, tt_max(window, SHORTEST_STRETCH)))
            return true;
    return false;
}

static bool is_ringing_channel(topotip_signal signal, size_t channel, size_t period) {
    const double unit = tt_largest_magnitude(signal, channel);
    size_t pairs = 0, changed = 0;
    for (size_t start = 0; start + (PERIODS_APART + 1) * period <= signal.length; start += period) {
        const double ratio =
            moments_of(signal, channel, start, period, unit).second /
            moments_of(signal, channel, start + PERIODS_APART * period, period, unit).second;
        pairs += isnan(ratio) ? 0 : 1;
        changed += ratio > RINGING_FACTOR || ratio < 1 / RINGING_FACTOR ? 1 : 0;
    }
    return 3 * changed > pairs;
}

bool tt_is_ringing(topotip_signal signal, size_t period) {
    for (size_t channel = 0; period > 0 && channel < signal.channels; channel++)
        if (is_ringing_channel(signal, channel, period))
            return true;
    return false;
}
