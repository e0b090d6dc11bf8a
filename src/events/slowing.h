/* Critical slowing down in a signal's windows. */
#ifndef TT_SLOWING_H
#define TT_SLOWING_H

#include "events/curves.h"

typedef struct tt_slowing {
    double log_p; /* allowing for the channels and the stretches tried; 0 if there is none */
    const tt_curve *curve; /* that grew */
} tt_slowing;

/* Of the span's last frames, against its first half. */
tt_slowing tt_test_slowing(const tt_evidence *evidence, tt_span span);

#endif
