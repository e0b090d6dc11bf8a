/* A signal's own time scales, from its variogram. */
#ifndef TT_PERIOD_H
#define TT_PERIOD_H

#include "topotip/preparation.h"

typedef struct tt_time_scales {
    size_t period; /* 0 where there is no cycle */
    bool is_plain; /* whether the cycle is most of the signal */
    size_t memory; /* the lag at which samples differ half as much as they come to */
} tt_time_scales;

double tt_largest_magnitude(topotip_signal signal, size_t channel);

/* `present` is the number of samples that are not missing. The memory is sought up to `reach`. */
topotip_status tt_find_time_scales(topotip_signal signal, size_t present, size_t reach,
                                   const volatile int *cancel, tt_time_scales *scales);

#endif
