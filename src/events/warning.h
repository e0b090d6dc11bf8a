/* Early warning: whether the latest frames differ from those before, by the tests that
 * find events. */
#ifndef TT_WARNING_H
#define TT_WARNING_H

#include "events/noise.h"

/* How many frames back a warning looks. From the first frame on, it allows for sways with the
 * memory that a series of that length does. */
enum { TT_WATCHED_FRAMES = 40 };
#define TT_WATCHED_MEMORY ((tt_memory){10, 10})

/* -log10 of the p-value at a frame, from that frame and earlier ones alone. */
double tt_warning(const tt_evidence *evidence, size_t now);

#endif
