/* Fetching frames from a caller's source. */
#ifndef TT_SOURCE_H
#define TT_SOURCE_H

#include "topotip/series.h"

/* Calls source.load, and completes the error that it fills. */
topotip_status tt_load_frame(topotip_source source, size_t number, topotip_prepared **frame,
                             topotip_error *error);

/* As topotip_series_scale. `cancel` may be NULL. */
topotip_status tt_series_scale(topotip_source source, size_t reference, const volatile int *cancel,
                               double *scale, topotip_error *error);

#endif
