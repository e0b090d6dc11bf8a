/* A signal's samples, one at a time. */
#ifndef TT_SAMPLES_H
#define TT_SAMPLES_H

#include <math.h>

#include "topotip/preparation.h"

static inline double tt_sample_time(topotip_signal signal, size_t sample) {
    return signal.times ? signal.times[sample] : (double)sample;
}

static inline bool tt_is_missing_sample(topotip_signal signal, size_t sample) {
    for (size_t k = 0; k < signal.channels; k++)
        if (isnan(signal.values[sample * signal.channels + k]))
            return true;
    return false;
}

#endif
