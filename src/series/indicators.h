#ifndef TT_INDICATORS_H
#define TT_INDICATORS_H

#include "topotip/series.h"

/* Copies out of a row's details the numbers that outlast them. */
void tt_summarise_row(topotip_row *row);

/* Whether it is in the input's units. */
bool tt_is_length(topotip_indicator indicator);

#endif
