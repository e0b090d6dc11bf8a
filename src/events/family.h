/* Signals that are searched for change together, made ready for least squares. */
#ifndef TT_FAMILY_H
#define TT_FAMILY_H

#include "base/arena.h"
#include "events/signals.h"
#include "topotip/status.h"

enum { TT_MOST_MEMBERS = 3 };

/* Over some frames t, with weight w and value y: the sums of w, w t, w t^2, w y and w t y. */
typedef struct tt_sums {
    double w, wt, wtt, wy, wty;
} tt_sums;

typedef struct tt_family {
    size_t frames, members;
    /* The values as given. The variances are raised to how far each signal wanders in practice. */
    tt_signal signals[TT_MOST_MEMBERS];
    /* Per member, running sums of its values without their one-frame spikes. */
    tt_sums *running[TT_MOST_MEMBERS];
} tt_family;

/* There must be at least three frames. */
topotip_status tt_prepare_family(const tt_signal *signals, size_t members, size_t frames,
                                 tt_arena *arena, tt_family *family);

tt_sums tt_sums_over(const tt_family *family, size_t member, tt_span span);

#endif
