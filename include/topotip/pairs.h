/* Every frame of a series against every other. */
#ifndef TOPOTIP_PAIRS_H
#define TOPOTIP_PAIRS_H

#include "topotip/series.h"

#define TOPOTIP_MOST_PAIRED_ROWS 2000

/* TOPOTIP_TOO_LARGE for more rows than that. */
TOPOTIP_API topotip_status topotip_check_all_pairs(size_t row_count, topotip_error *error);

/* Writes the symmetric matrix (rows x rows) of the TpOT values sqrt(total), all at the series'
 * scale, and how many of its solves did not converge. Under regularisation the diagonal is not 0.
 * The series must have kept its details. Of the schedule, the progress and the memo are used. */
TOPOTIP_API topotip_status topotip_all_pairs(const topotip_series *series,
                                             const topotip_schedule *schedule,
                                             const topotip_settings *settings, double *values,
                                             size_t *unconverged, topotip_error *error);

#endif
