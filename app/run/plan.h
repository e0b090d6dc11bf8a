/* What is settled before any work on a series. */
#ifndef APP_RUN_PLAN_H
#define APP_RUN_PLAN_H

#include "app/run/results.h"

/* Lists the groups with their references, and refuses whatever cannot work. The input must outlive
 * the results. Free them on failure too. */
bool plan_run(const input_series *input, run_results *run, topotip_error *error);
void free_results(run_results *run);

/* Which rows the library is to make of a group. */
topotip_schedule schedule_of(const run_results *run, const group_results *result);
/* Adds the group's name to a failure that arose in its frames. */
void locate_in_group(const group_results *result, topotip_error *error);

/* Leaves the group as it was planned. */
void discard_results(group_results *result);

#endif
