/* The variogram is the mean squared difference of samples a lag apart. It rises with the lag, and
 * falls again at the period of a cycle. Unlike the autocorrelation, it needs no steady mean. */
#include "signals/period.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

/* Every lag up to LAG_STEPS, and then lags that grow by one part in as many. A cycle must come
 * round LEAST_CYCLES times. */
enum { LAG_STEPS = 32, MOST_LAGS = 600, LEAST_CYCLES = 8 };

/* By chance, noise with a memory dips by about sqrt((lag + CHANCE_LAG) / samples). */
static const double CHANCE_DIPS = 1.5, CHANCE_LAG = 16;

/* The multiples of a period dip as deep as it does, and a common multiple of two periods deeper
 * than either. So the first dip of this share is taken. */
static const double PERIOD_SHARE = 0.5;

/* The dip of a plain cycle. */
static const double PLAIN_DIP = 0.8;

typedef struct variogram {
    size_t count, lags[MOST_LAGS];
    double values[MOST_LAGS];
} variogram;

double tt_largest_magnitude(topotip_signal signal, size_t channel) {
    double largest = 0;
    for (size_t i = 0; i < signal.length; i++)
        largest = fmax(largest, fabs(signal.values[i * signal.channels + channel]));
    return largest;
}

/* In units of `unit`, so that nothing overflows. */
static double mean_squared_step(topotip_signal signal, size_t channel, size_t lag, double unit) {
    const double *values = signal.values + channel, per_unit = 1 / unit;
    double sum = 0, count = 0;
    for (size_t i = 0; i + lag < signal.length; i++) {
        const double step =
            values[(i + lag) * signal.channels] * per_unit - values[i * signal.channels] * per_unit;
        if (!isnan(step)) {
            sum += step * step;
            count++;
        }
    }
    return count > 0 ? sum / count : 0;
}

/* Each channel's has a highest value of 1, whatever its unit. */
static topotip_status add_channel(topotip_signal signal, size_t channel, const volatile int *cancel,
                                  variogram *sum) {
    const double unit = tt_largest_magnitude(signal, channel);
    double own[MOST_LAGS], highest = 0;
    for (size_t k = 0; k < sum->count; k++) {
        TT_TRY(tt_check_cancel(cancel));
        own[k] = isnormal(unit) ? mean_squared_step(signal, channel, sum->lags[k], unit) : 0;
        highest = fmax(highest, own[k]);
    }
    for (size_t k = 0; highest > 0 && k < sum->count; k++)
        sum->values[k] += own[k] / highest;
    return TOPOTIP_OK;
}

static tt_time_scales find_period(const variogram *steps, size_t present) {
    double dips[MOST_LAGS], top = 0, deepest = 0;
    for (size_t k = 0; k < steps->count; k++) {
        top = fmax(top, steps->values[k]);
        dips[k] = top > 0 ? 1 - steps->values[k] / top : 0;
        if (dips[k] > CHANCE_DIPS * sqrt(((double)steps->lags[k] + CHANCE_LAG) / (double)present))
            deepest = fmax(deepest, dips[k]);
    }
    for (size_t k = 0; deepest > 0 && k < steps->count; k++) {
        const bool is_lowest = k + 1 == steps->count || steps->values[k + 1] >= steps->values[k];
        if (dips[k] >= PERIOD_SHARE * deepest && is_lowest)
            return (tt_time_scales){.period = steps->lags[k], .is_plain = dips[k] >= PLAIN_DIP};
    }
    return (tt_time_scales){0};
}

static size_t find_memory(const variogram *steps, size_t reach) {
    double top = 0;
    for (size_t k = 0; k < steps->count && steps->lags[k] <= reach; k++)
        top = fmax(top, steps->values[k]);
    for (size_t k = 0; k < steps->count; k++)
        if (steps->values[k] >= top / 2)
            return steps->lags[k];
    return 1;
}

topotip_status tt_find_time_scales(topotip_signal signal, size_t present, size_t reach,
                                   const volatile int *cancel, tt_time_scales *scales) {
    variogram steps = {0};
    for (size_t lag = 1; lag <= present / LEAST_CYCLES && steps.count < MOST_LAGS;
         lag += tt_max(lag / LAG_STEPS, 1))
        steps.lags[steps.count++] = lag;
    for (size_t channel = 0; channel < signal.channels; channel++)
        TT_TRY(add_channel(signal, channel, cancel, &steps));
    *scales = find_period(&steps, present);
    scales->memory = find_memory(&steps, reach);
    return TOPOTIP_OK;
}
