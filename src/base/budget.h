/* Refusing work that is past a limit or would not fit in memory, with a size that would. */
#ifndef TT_BUDGET_H
#define TT_BUDGET_H

#include "base/footprint.h"

/* The bytes that this thread may take, of a limit that its team shares. INFINITY without one. */
double tt_memory_share(const topotip_settings *settings);

bool tt_fits(const tt_workload *work);

/* The most points that such work takes, whatever the memory. */
size_t tt_most_points(const tt_workload *work);

/* The highest rank of a Gaussian kernel at which the work fits. */
size_t tt_most_rank(tt_workload work);

/* As many threads as the settings ask for and memory allows, and at least one. */
size_t tt_threads_within_memory(const tt_workload *work);

/* TOPOTIP_TOO_LARGE, with a remedy, for more than tt_most_points. */
topotip_status tt_check_size(const tt_workload *work, topotip_error *error);

/* The same, and for work that does not fit in memory. */
topotip_status tt_check_budget(const tt_workload *work, topotip_error *error);

/* Returns TOPOTIP_TOO_LARGE, for work that proved larger than its estimate. `parts` are those of
 * the frame that do not fit. */
topotip_status tt_refuse_midway(const tt_workload *work, const char *parts, topotip_error *error);

#endif
