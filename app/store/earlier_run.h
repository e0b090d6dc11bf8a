/* Whether a run can carry on from the one that its folder already holds. */
#ifndef APP_STORE_EARLIER_RUN_H
#define APP_STORE_EARLIER_RUN_H

#include <jansson.h>

#include "app/run/results.h"

/* From OTHER_VERSION on, the earlier results are of this input and these settings, and so may be
 * replaced without --force. */
typedef enum run_relation {
    OTHER_SETTINGS,
    OTHER_INPUT,
    OTHER_VERSION,
    FEWER_FRAMES,
    SAME_RUN
} run_relation;

/* The name of a setting in which an earlier record or plan differs from this plan; or NULL. */
const char *other_setting(const json_t *earlier, const json_t *plan);

/* Fails because the folder holds `what` with that other setting, or else of another input. */
bool reject_other_run(const char *folder, const char *what, const char *setting,
                      topotip_error *error);

/* How an earlier record or plan stands to this plan. For OTHER_SETTINGS, *setting names one. */
run_relation compare_with_plan(const json_t *earlier, const json_t *plan, const run_results *run,
                               const char **setting);

#endif
