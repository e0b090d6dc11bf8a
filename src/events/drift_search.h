/* The search for drifts between the steps, and for any change in a short series. */
#ifndef TT_DRIFT_SEARCH_H
#define TT_DRIFT_SEARCH_H

#include "events/change.h"

/* Fills the empty list `drifts` (tt_change), in order of time, as `steps` are. */
topotip_status tt_find_drifts(const tt_evidence *evidence, const tt_list *steps, tt_list *drifts);

/* The log p-value of a change in a short series, by its normal deviate against sampling. */
double tt_short_log_p(const tt_evidence *evidence, const tt_curve *curve, double z);

#endif
