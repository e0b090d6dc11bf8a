/* Every frame of a series against every other. */
#ifndef TOPOTIP_PAIRS_H
#define TOPOTIP_PAIRS_H

#include "topotip/series.h"

#define TOPOTIP_MOST_PAIRED_ROWS 2000

/* TOPOTIP_TOO_LARGE for more rows than that. */
TOPOTIP_API topotip_status topotip_check_all_pairs(size_t row_count, topotip_error *error);

/* Writes the symmetric matrix (count x count) of the TpOT values sqrt(total), all at one `scale`,
 * and how many of its solves did not converge. Under regularisation the diagonal is not 0.
 * `progress` may be NULL. */
TOPOTIP_API topotip_status topotip_all_pairs(const topotip_network *const *networks, size_t count,
                                             double scale, const topotip_settings *settings,
                                             topotip_progress progress, void *context,
                                             double *values, size_t *unconverged,
                                             topotip_error *error);

#endif
