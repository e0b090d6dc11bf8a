/* A permutation test between two frames. */
#ifndef TT_PERMUTATION_H
#define TT_PERMUTATION_H

#include "events/record.h"

typedef struct tt_pair_test {
    const topotip_row *rows[2];
    topotip_indicator family;
    size_t looks; /* how many such tests the p-value must allow for */
} tt_pair_test;

/* Fills `event`, whose p-value is 1 if the frames do not differ at TOPOTIP_EVENT_LEVEL. */
topotip_status tt_test_pair(const tt_pair_test *test, const topotip_settings *settings,
                            topotip_event *event);

#endif
