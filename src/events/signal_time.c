#include "events/signal_time.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "events/switch_test.h"

/* Over that of the noise alone, the size of a cycle in noise is sqrt(1 + radius^2 / 2), for a
 * radius in deviations. It is hidden at a radius of 1, shows as a loop from about 2.7, and is plain
 * at 4. The last two are of the size at which it shows, and the hidden one is never more than that
 * share. */
static const double OVER_NOISE = 1.22, HIDDEN_SIZE = 0.75, PLAIN_SIZE = 1.4;

/* The least by which a cycle that was still growing when its loop showed ends larger. */
static const double STILL_GROWING = 1.25;

/* A loop lasts once it is in one frame in so many of the series, in a row. */
enum { FRAMES_PER_RUN = 6, SHORTEST_RUN = 3 };

/* Within a drift, a change of waveform needs this p-value. */
static const double PLAIN_WAVEFORM = 1e-4;

static int by_end(const void *time, const void *window) {
    return TT_COMPARE(*(const double *)time, ((const topotip_window_times *)window)->end);
}

/* A frame has the time of its window's end. */
static topotip_window_times times_of(const tt_evidence *evidence, size_t frame) {
    const topotip_signal_plan *plan = evidence->plan;
    const double time = evidence->rows[frame]->time;
    const topotip_window_times *found =
        bsearch(&time, plan->times, plan->window_count, sizeof *plan->times, by_end);
    return found ? *found : (topotip_window_times){time, time, time};
}

/* From the last window that ends before the time to the first that starts after it. */
static tt_ramp ramp_at(const tt_evidence *evidence, double time) {
    tt_ramp ramp = {0, 1};
    while (ramp.last_old + 2 < evidence->frames && evidence->rows[ramp.last_old + 1]->time < time)
        ramp.last_old++;
    ramp.first_new = ramp.last_old + 1;
    while (ramp.first_new + 1 < evidence->frames && times_of(evidence, ramp.first_new).start < time)
        ramp.first_new++;
    return ramp;
}

static tt_change *undated_step_at(const tt_list *steps, tt_ramp ramp) {
    for (size_t i = 0; i < steps->count; i++) {
        tt_change *step = tt_change_at(steps, i);
        if (!step->waveform && !step->gradual && tt_ramps_meet(step->bounds, ramp, 0))
            return step;
    }
    return NULL;
}

topotip_status tt_add_waveform_changes(const tt_evidence *evidence, tt_list *steps) {
    for (size_t i = 0; i < evidence->plan->change_count; i++) {
        const topotip_waveform_change *found = &evidence->plan->changes[i];
        const tt_ramp ramp = ramp_at(evidence, found->time);
        tt_change added = {.ramp = ramp,
                           .bounds = ramp,
                           .curve = &evidence->curves[TOPOTIP_SIZE],
                           .log_p = log(found->p_value),
                           .waveform = found,
                           .is_of_waveform = true};
        tt_change *step = undated_step_at(steps, ramp);
        if (!step) {
            TT_TRY(tt_add_change(steps, added));
            continue;
        }
        step->waveform = found;
        step->log_p = fmin(step->log_p, added.log_p);
    }
    tt_sort_by_time(steps);
    return TOPOTIP_OK;
}

static bool is_in_a_drift(const tt_list *changes, tt_ramp ramp) {
    for (size_t i = 0; i < changes->count; i++)
        if (tt_change_at(changes, i)->gradual &&
            tt_ramps_meet(tt_change_at(changes, i)->bounds, ramp, 0))
            return true;
    return false;
}

static double size_at(const tt_evidence *evidence, size_t frame) {
    return evidence->rows[frame]->values[TOPOTIP_SIZE];
}

/* Going from one frame to another, the first whose size is below `size`, or above it if `rising`.
 * Returns the number of frames if there is none. */
static size_t first_past(const tt_evidence *evidence, size_t from, size_t to, double size,
                         bool rising) {
    for (size_t t = from;; t = to > from ? t + 1 : t - 1) {
        if (rising ? size_at(evidence, t) >= size : size_at(evidence, t) <= size)
            return t;
        if (t == to)
            return evidence->frames;
    }
}

/* Going from one frame to another, where the loop stops flickering, as that of ringing does. */
static size_t first_lasting(const tt_evidence *evidence, size_t from, size_t to) {
    const size_t enough = tt_max(evidence->frames / FRAMES_PER_RUN, SHORTEST_RUN);
    size_t first = to, run = 0;
    for (size_t t = from; t != to && run < enough; t = (to > from) ? t + 1 : t - 1) {
        run = tt_score_at(evidence, TOPOTIP_LOOPS, 0, t) > 0 ? run + 1 : 0;
        if (run == 1)
            first = t;
    }
    return first;
}

/* The median size of the frames from one to another, or of as many of them as a window holds. */
static double usual_size(const tt_evidence *evidence, size_t from, size_t to) {
    const size_t first = tt_min(from, to), frames = tt_max(from, to) + 1 - first;
    const size_t count = tt_min(frames, TT_BLOCKS);
    double sizes[TT_BLOCKS];
    for (size_t i = 0; i < count; i++)
        sizes[i] = size_at(evidence, first + i * frames / count);
    return tt_median(sizes, count);
}

/* A loop that grows out of noise, or sinks into it, shows at no sharp moment. If so, this widens
 * its bounds to take in the frames from a cycle that is hidden to one that is plain. A quick growth
 * shows its loop late, and ringing shows one early, so the sizes at both ends have a say too. */
static bool find_emergence(const tt_evidence *evidence, const tt_list *changes,
                           const tt_change *change, tt_ramp *bounds) {
    if (change->curve->indicator != TOPOTIP_LOOPS ||
        tt_min(change->features_before, change->features_after) > 0)
        return false;
    const size_t none = evidence->frames, last = evidence->frames - 1;
    const size_t loop_end = change->rose ? last : 0, noise_end = last - loop_end;
    const size_t shown = first_lasting(
        evidence, change->rose ? change->ramp.last_old : change->ramp.first_new, loop_end);
    const double size = size_at(evidence, shown);
    const double hidden_size =
        fmin(HIDDEN_SIZE * size, OVER_NOISE * usual_size(evidence, noise_end, shown));
    const double plain_size = fmax(PLAIN_SIZE * size, sqrt(size * size_at(evidence, loop_end)));
    const size_t hidden = first_past(evidence, shown, noise_end, hidden_size, false);
    const size_t plain = first_past(evidence, shown, loop_end, plain_size, true);
    const size_t from = hidden == none ? shown : hidden, to = plain == none ? shown : plain;
    const tt_ramp growth = {tt_min(from, to), tt_max(from, to)};
    /* After a sudden onset the size stays, and the later frames are no part of it. */
    const bool keeps_growing = hidden != none && size_at(evidence, loop_end) > STILL_GROWING * size;
    if (!keeps_growing && !is_in_a_drift(changes, growth))
        return false;
    /* A cycle that is born is slow to grow at first, so it is taken to be one window older. */
    const size_t lead = change->rose ? (size_t)ceil(evidence->series->windowing.overlap) : 0;
    *bounds = tt_ramp_hull(
        *bounds, (tt_ramp){growth.last_old - tt_min(growth.last_old, lead), growth.first_new});
    return true;
}

static bool is_in_an_emergence(const tt_evidence *evidence, const tt_list *changes, tt_ramp ramp) {
    for (size_t i = 0; i < changes->count; i++) {
        tt_ramp bounds = tt_change_at(changes, i)->bounds;
        if (find_emergence(evidence, changes, tt_change_at(changes, i), &bounds) &&
            tt_ramps_meet(bounds, ramp, 0))
            return true;
    }
    return false;
}

/* The test of waveforms takes a signal to be steady between its changes, so within a drift only the
 * plainest count. Where a loop emerges, any sudden change of shape is the same thing. */
static bool is_seen_again(const tt_evidence *evidence, const tt_list *changes,
                          const tt_change *change) {
    if (change->is_of_waveform && change->log_p > log(PLAIN_WAVEFORM) &&
        is_in_a_drift(changes, change->ramp))
        return true;
    return !change->topological && !change->gradual &&
           is_in_an_emergence(evidence, changes, change->ramp);
}

/* Delays that suit one period can flatten the loop of another, though the cycle goes on. And spikes
 * without a cycle lie at the corners of a cube, whose groups and loops mean nothing. */
static bool is_only_of_waveform(const tt_evidence *evidence, const tt_change *change) {
    const bool has_new_period = change->waveform && change->waveform->period_before > 0;
    return has_new_period ||
           (change->topological && evidence->plan->is_spiky && evidence->plan->period == 0);
}

static void make_of_waveform(const tt_evidence *evidence, tt_change *change) {
    change->is_of_waveform = true;
    change->topological = false;
    change->gradual = change->gradual && !change->waveform;
    change->features_before = change->features_after = 0;
    change->curve = &evidence->curves[TOPOTIP_SIZE];
}

void tt_reconcile_with_waveforms(const tt_evidence *evidence, tt_list *changes) {
    for (size_t i = 0; i < changes->count; i++)
        if (is_only_of_waveform(evidence, tt_change_at(changes, i)))
            make_of_waveform(evidence, tt_change_at(changes, i));
    for (size_t i = changes->count; i-- > 0;)
        if (is_seen_again(evidence, changes, tt_change_at(changes, i)))
            tt_remove_change(changes, i);
}

/* The change may lie anywhere in the windows on either side of it. */
void tt_date_in_signal(const tt_evidence *evidence, const tt_list *changes, const tt_change *change,
                       topotip_event *event) {
    tt_ramp bounds = change->bounds;
    const bool emerges = find_emergence(evidence, changes, change, &bounds);
    if (change->waveform && !emerges) {
        event->time = change->waveform->time;
        event->earliest = change->waveform->earliest;
        event->latest = change->waveform->latest;
        event->period_before = change->waveform->period_before;
        event->period_after = change->waveform->period_after;
        return;
    }
    event->time = (times_of(evidence, change->ramp.last_old).middle +
                   times_of(evidence, change->ramp.first_new).middle) /
                  2;
    event->earliest = times_of(evidence, bounds.last_old).start;
    event->latest = times_of(evidence, bounds.first_new).end;
}
