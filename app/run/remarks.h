/* What a verdict covers and what it leaves out, in sentences. */
#ifndef APP_RUN_REMARKS_H
#define APP_RUN_REMARKS_H

#include <jansson.h>

#include "app/run/results.h"

/* A new array of texts, or NULL if memory ran out. */
json_t *remarks_json(const run_results *run, const group_results *result);

#endif
