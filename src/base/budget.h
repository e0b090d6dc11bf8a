/* Refusing work that would not fit in memory, before it starts. */
#ifndef TT_BUDGET_H
#define TT_BUDGET_H

#include "topotip/settings.h"

/* Peak bytes of homology on a cloud: its edges, their sorting space and their ranks. */
double tt_homology_bytes(size_t points);

/* TOPOTIP_TOO_LARGE, with the size needed and a remedy, if `bytes` is past the memory limit.
 * `bytes` is what a frame of `points` needs, and grows as their square. */
topotip_status tt_check_budget(double bytes, size_t points, const topotip_settings *settings,
                               topotip_error *error);

#endif
