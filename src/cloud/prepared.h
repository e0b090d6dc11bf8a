/* What the library keeps behind a topotip_prepared. */
#ifndef TT_PREPARED_H
#define TT_PREPARED_H

#include "base/arena.h"
#include "topotip/preparation.h"

/* Moves `frame` to the caller if `status` is good, and otherwise releases `arena`, which holds its
 * arrays. */
topotip_status tt_finish_prepared(topotip_status status, topotip_prepared frame, tt_arena arena,
                                  topotip_prepared **prepared, topotip_error *error);

#endif
