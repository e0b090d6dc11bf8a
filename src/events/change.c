#include "events/change.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

/* A step takes at most LONGEST_STEP frames, or one in FRAMES_PER_STEP of a long series, or one in
 * SHORT_FRAMES_PER_STEP of a short one. So it looks sudden in a plot of the whole series. */
enum { LONGEST_STEP = 5, FRAMES_PER_STEP = 25, SHORT_FRAMES_PER_STEP = 4 };

topotip_status tt_add_change(tt_list *changes, tt_change change) {
    tt_change *added = TT_APPEND(changes, tt_change);
    if (!added)
        return TOPOTIP_NO_MEMORY;
    *added = change;
    return TOPOTIP_OK;
}

void tt_remove_change(tt_list *changes, size_t number) {
    changes->count--;
    memmove(tt_change_at(changes, number), tt_change_at(changes, number + 1),
            (changes->count - number) * sizeof(tt_change));
}

static int earliest_first(const void *left, const void *right) {
    const tt_change *a = left, *b = right;
    if (a->ramp.last_old != b->ramp.last_old)
        return TT_COMPARE(a->ramp.last_old, b->ramp.last_old);
    return TT_COMPARE(a->ramp.first_new, b->ramp.first_new);
}

void tt_sort_by_time(tt_list *changes) {
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof(tt_change), earliest_first);
}

double tt_bonferroni(const tt_evidence *evidence, double log_p, double trials) {
    return fmin(log_p + log(trials * evidence->trials), 0);
}

bool tt_is_significant(double log_p) {
    return log_p <= log(TOPOTIP_EVENT_LEVEL);
}

bool tt_is_gradual(const tt_evidence *evidence, tt_ramp ramp) {
    const size_t longest = tt_max(tt_min(LONGEST_STEP, evidence->frames / SHORT_FRAMES_PER_STEP),
                                  evidence->frames / FRAMES_PER_STEP);
    return tt_width(ramp) > tt_max(longest, 1);
}

bool tt_ramps_meet(tt_ramp a, tt_ramp b, size_t slack) {
    return a.last_old < b.first_new + slack && b.last_old < a.first_new + slack;
}

tt_span tt_segment(const tt_evidence *evidence, const tt_list *changes, size_t number) {
    const size_t start = number > 0 ? tt_change_at(changes, number - 1)->ramp.first_new : 0;
    const size_t end = number < changes->count ? tt_change_at(changes, number)->ramp.last_old + 1
                                               : evidence->frames;
    return (tt_span){start, tt_max(start, end)};
}
