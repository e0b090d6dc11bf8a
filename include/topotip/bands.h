/* Uncertainty bands for a series' curves, by resampling points. */
#ifndef TOPOTIP_BANDS_H
#define TOPOTIP_BANDS_H

#include "topotip/series.h"

#define TOPOTIP_MOST_REPLICATES 100000

/* About 95% for each row and indicator on its own. */
typedef struct topotip_band {
    double low[TOPOTIP_INDICATORS], high[TOPOTIP_INDICATORS];
} topotip_band;

/* Runs the series `replicates` times more, at least 2, on points drawn with replacement from
 * settings->seed. Points with the same id are drawn together in every frame. `source`, `schedule`
 * and `settings` are those that made `series`. Writes a band per row, and reports progress per
 * replicate. */
TOPOTIP_API topotip_status topotip_bootstrap(const topotip_series *series, topotip_source source,
                                             const topotip_schedule *schedule,
                                             const topotip_settings *settings, size_t replicates,
                                             topotip_band *bands, topotip_error *error);

#endif
