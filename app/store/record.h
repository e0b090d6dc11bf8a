/* run.json: the record of a run. */
#ifndef APP_STORE_RECORD_H
#define APP_STORE_RECORD_H

#include <jansson.h>

#include "app/run/results.h"

/* What is known before any work: the input, the settings and the files to come. These return a new
 * reference, or NULL if memory ran out. */
json_t *plan_json(const run_results *run, json_t *files);
json_t *incomplete_json(const json_t *plan);
json_t *record_json(const run_results *run, const json_t *plan);

#endif
