/* A short series understates its own autocorrelation, so this takes the larger of two estimates:
 * that of a first-order autoregression, corrected for its bias, and Bartlett's over the
 * first lags. */
#include "profile/autocorrelation.h"

#include <math.h>

#include "base/numbers.h"

double tt_variance_inflation(const double *values, size_t count) {
    const double n = (double)count, squares = tt_dot(values, values, count);
    if (count < 3 || squares == 0)
        return 1;
    const size_t lags = tt_max(count / 4, 2);
    double bartlett = 1;
    for (size_t lag = 1; lag < lags; lag++)
        bartlett += 2 * (1 - (double)lag / (double)lags) *
                    tt_dot(values, values + lag, count - lag) / squares;
    const double first = tt_dot(values, values + 1, count - 1) / squares;
    const double memory = fmin(first + (1 + 4 * fmax(first, 0)) / n, (n - 1) / (n + 1));
    /* Centring takes about lags / count of Bartlett's sum away. */
    return fmax(fmax((1 + memory) / (1 - memory), bartlett / (1 - (double)lags / n)), 1);
}
