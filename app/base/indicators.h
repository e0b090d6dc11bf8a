#ifndef APP_BASE_INDICATORS_H
#define APP_BASE_INDICATORS_H

#include "tables/indicator.h"
#include "topotip/indicators.h"

/* The rows of tables/indicators.def. */
extern const indicator_info INDICATORS[TOPOTIP_INDICATORS];

/* NULL if there is none with that name, or in that place among the headline curves. */
const indicator_info *indicator_named(const char *name);
const indicator_info *headline_indicator(int place);

#endif
