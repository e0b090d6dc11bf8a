/* What a verdict covers and what it leaves out, in sentences. */
#ifndef IO_REMARKS_H
#define IO_REMARKS_H

#include <jansson.h>

#include "io/results/results.h"

/* A new array of texts, or NULL if memory ran out. */
json_t *remarks_json(const all_results *all, const run_results *run);

#endif
