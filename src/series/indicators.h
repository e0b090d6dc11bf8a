#ifndef TT_INDICATORS_H
#define TT_INDICATORS_H

#include "tables/indicator.h"
#include "topotip/series.h"

/* Copies out of a row's details the numbers that outlast them. */
void tt_summarise_row(topotip_row *row);

/* The rows of tables/indicators.def. */
extern const indicator_info TT_INDICATORS[TOPOTIP_INDICATORS];

#endif
