/* The work on an input's groups. */
#ifndef APP_RUN_COMPUTE_H
#define APP_RUN_COMPUTE_H

#include "app/store/details.h"

/* Lists the groups, and refuses whatever cannot work. */
topotip_status check_groups(run_results *run, topotip_error *error);

/* Long groups are worked in turn with their frames in parallel, and short ones side by side. */
topotip_status compute_groups(run_results *run, const topotip_memo *memo, detail_tables *details,
                              topotip_error *error);

#endif
