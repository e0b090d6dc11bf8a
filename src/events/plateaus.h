/* Cutting a family into plateaus. Each two neighbours have a change between them: a step if they
 * touch, and otherwise a drift through the frames that they leave out. */
#ifndef TT_PLATEAUS_H
#define TT_PLATEAUS_H

#include "events/family.h"

/* Writes the plateaus, at most one per frame, and returns their number. It errs towards too many.
 * `costs` is scratch, with room for a value per frame. */
size_t tt_find_plateaus(const tt_family *family, tt_span *plateaus, double *costs);

/* Removes those that are only a stretch of a longer drift, and returns how many are left. One
 * that is entered and left by steps of `whole_step` or more is not. */
size_t tt_join_drifts(const tt_family *family, double whole_step, tt_span *plateaus, size_t count);

/* Makes one plateau of number `first`, the next and all between, and returns the new count. */
size_t tt_merge_plateaus(tt_span *plateaus, size_t count, size_t first);

#endif
