/* The indicators' table, and a row's values of them. */
#ifndef TT_INDICATORS_H
#define TT_INDICATORS_H

#include "tables/indicator.h"
#include "topotip/series.h"

/* Copies the row's numbers out of its network and transport, so that those can be freed. */
void tt_summarise_row(topotip_row *row);

/* The rows of tables/indicators.def. */
extern const indicator_info TT_INDICATORS[TOPOTIP_INDICATORS];

#endif
