/* What a verdict covers, and what it leaves out by design. */
#ifndef TT_SCOPE_H
#define TT_SCOPE_H

#include "events/curves.h"

/* `states` has one per row. `quiet` says that no event was found. Only then are the noise and the
 * least change worked out. */
topotip_status tt_find_scope(const tt_evidence *evidence, const size_t *states, bool quiet,
                             topotip_scope *scope);

#endif
