/* Rounding a point coupling to pairs. */
#ifndef TT_MATCHING_H
#define TT_MATCHING_H

#include "base/linalg.h"
#include "topotip/network.h"

/* Makes as many pairs as the larger cloud has points, capturing the most mass while using each
 * point of the smaller cloud as equally often as possible. Writes (row in `from`, row in `to`) for
 * each, in the larger cloud's row order, or that of `from` if neither is larger. */
topotip_status tt_round_coupling(const topotip_network *from, const topotip_network *to,
                                 const double *coupling, size_t *pairs);

#endif
