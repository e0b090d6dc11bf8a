/* The states of a series: stretches between changes, of which those that are alike share a number.
 */
#ifndef TT_STATES_H
#define TT_STATES_H

#include "events/change.h"

/* Writes each row's state, as in topotip_findings, and how many there are. */
topotip_status tt_find_states(const tt_evidence *evidence, const tt_list *changes, size_t *states,
                              size_t *state_count);

#endif
