/* Early warning: how unlike the frames before them the latest frames are. */
#ifndef TT_WARNING_H
#define TT_WARNING_H

#include "events/record.h"

/* -log10 of a p-value, from observed frame number `now` and earlier ones alone. */
double tt_warning(const tt_record *record, size_t now);

#endif
