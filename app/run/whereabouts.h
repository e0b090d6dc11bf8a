/* Where an event lies, and which states a series had, in words. */
#ifndef APP_RUN_WHEREABOUTS_H
#define APP_RUN_WHEREABOUTS_H

#include "app/run/results.h"
#include "app/run/sentences.h"

/* Of the group's event of that number. */
sentence describe_location(const group_results *result, size_t event);

/* Of a series with an event. */
sentence describe_states(const group_results *result);

#endif
