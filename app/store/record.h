/* run.json, and what it says of whether a folder can be carried on. */
#ifndef APP_STORE_RECORD_H
#define APP_STORE_RECORD_H

#include <jansson.h>

#include "app/run/results.h"

/* What is known before any work: the input, the settings and the files to come. These return a new
 * reference, or NULL if memory ran out. */
json_t *plan_json(const run_results *run, json_t *files);
json_t *incomplete_json(const json_t *plan);
json_t *record_json(const run_results *run, const json_t *plan);

/* From OTHER_VERSION on, the earlier results are of this input and these settings, and so may be
 * replaced without --force. */
typedef enum run_relation {
    OTHER_SETTINGS,
    OTHER_INPUT,
    OTHER_VERSION,
    FEWER_FRAMES,
    SAME_RUN
} run_relation;

/* How an earlier record or plan stands to this plan. For OTHER_SETTINGS, *setting names one. */
run_relation compare_with_plan(const json_t *earlier, const json_t *plan, const run_results *run,
                               const char **setting);

#endif
