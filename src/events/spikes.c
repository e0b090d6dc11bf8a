#include "events/spikes.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"

/* Of the frames on a side, at most. */
enum { MOST_RANKED = 256 };

/* Mann and Whitney's deviate, for as many frames as do not overlap. Ties only lower it. */
static double rank_deviate(const tt_evidence *evidence, const tt_curve *curve, tt_span before,
                           tt_span after) {
    double lead = 0;
    for (size_t a = before.start; a < before.end; a++)
        for (size_t b = after.start; b < after.end; b++)
            lead += TT_COMPARE(tt_raw_value(evidence, curve, b), tt_raw_value(evidence, curve, a));
    const double m = (double)tt_length(before), n = (double)tt_length(after);
    return lead / sqrt(m * n * (m + n + 1) / 3 * fmax(evidence->series->windowing.overlap, 1));
}

/* The frames up to the changes on either side, in a list that is in order of time. */
static double log_p_by_ranks(const tt_evidence *evidence, const tt_list *changes, size_t number) {
    const tt_change *change = tt_change_at(changes, number);
    const size_t cut = (change->ramp.last_old + change->ramp.first_new + 1) / 2;
    const size_t start = tt_min(tt_segment(evidence, changes, number).start, cut - 1);
    const size_t end = tt_max(tt_segment(evidence, changes, number + 1).end, cut + 1);
    const tt_span before = {tt_max(start, cut - tt_min(cut, MOST_RANKED)), cut};
    const tt_span after = {cut, tt_min(tt_min(end, evidence->frames), cut + MOST_RANKED)};
    const double places = (double)evidence->frames / fmax(evidence->series->windowing.overlap, 1);
    return tt_bonferroni(
        evidence, tt_log_normal_tail(rank_deviate(evidence, change->curve, before, after)), places);
}

/* One at a time, since a false change shortens the frames that its neighbours have. */
void tt_confirm_by_ranks(const tt_evidence *evidence, tt_list *changes) {
    tt_sort_by_time(changes);
    for (;;) {
        size_t weakest = changes->count;
        double highest = log(TOPOTIP_EVENT_LEVEL);
        for (size_t i = 0; i < changes->count; i++) {
            const double log_p = tt_change_at(changes, i)->waveform
                                     ? -INFINITY
                                     : log_p_by_ranks(evidence, changes, i);
            if (log_p > highest) {
                highest = log_p;
                weakest = i;
            }
        }
        if (weakest == changes->count)
            return;
        tt_remove_change(changes, weakest);
    }
}
