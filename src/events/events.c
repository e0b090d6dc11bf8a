/* The verdict. Steps are sought first, then drifts between them, and then features that come or go.
 * docs/events.md has the method. */
#include "topotip/events.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "events/description.h"
#include "events/drift_fit.h"
#include "events/drift_search.h"
#include "events/feature_search.h"
#include "events/pairing.h"
#include "events/scope.h"
#include "events/signal_time.h"
#include "events/slowing.h"
#include "events/spikes.h"
#include "events/states.h"
#include "events/step_search.h"
#include "events/warning.h"
#include "series/parallel.h"

/* Two drifts are one if together they last at least this many times as long as the pause between
 * them. */
enum { FRAMES_PER_PAUSE = 3 };

/* Of the significance level, in a planned signal. The rest is for changes of waveform. */
static const double WINDOWS_SHARE = 0.75;

/* Frames whose warnings are one task. */
enum { WARNING_BATCH = 16 };

typedef struct findings {
    topotip_findings public;
    tt_arena arena;
} findings;

/* The frames about a change, up to the nearest steps that lie outside it. */
static tt_span span_around(const tt_evidence *evidence, const tt_list *changes,
                           const tt_change *change) {
    tt_span extent = {0, evidence->frames};
    for (size_t i = 0; i < changes->count; i++) {
        const tt_change *other = tt_change_at(changes, i);
        if (other->gradual && !(change->gradual && other->curve == change->curve))
            continue;
        if (other->ramp.first_new <= change->ramp.last_old)
            extent.start = tt_max(extent.start, other->ramp.first_new);
        if (other->ramp.last_old >= change->ramp.first_new)
            extent.end = tt_min(extent.end, other->ramp.last_old + 1);
    }
    return extent;
}

/* In a long series a step may interrupt a drift. In a short one, steps in a row are a drift. */
static bool continues(const tt_evidence *evidence, const tt_change *first,
                      const tt_change *second) {
    if (first->topological || second->topological || first->curve != second->curve ||
        first->rose != second->rose)
        return false;
    if (tt_is_short(evidence))
        return second->ramp.last_old <= first->ramp.first_new;
    const size_t pause =
        tt_max(second->ramp.last_old, first->ramp.first_new) - first->ramp.first_new;
    return first->gradual && second->gradual &&
           FRAMES_PER_PAUSE * pause <= tt_width(first->ramp) + tt_width(second->ramp);
}

/* A drift is one event, in however many pieces it was found. */
static void join_drifts(const tt_evidence *evidence, tt_list *changes) {
    tt_sort_by_time(changes);
    for (size_t i = 0; i < changes->count; i++)
        for (size_t j = i + 1;
             j < changes->count;) { /* removing change j brings the next to its place */
            tt_change *first = tt_change_at(changes, i), *second = tt_change_at(changes, j);
            if (!continues(evidence, first, second)) {
                j++;
                continue;
            }
            first->ramp = tt_ramp_hull(first->ramp, second->ramp);
            first->bounds = tt_ramp_hull(first->bounds, second->bounds);
            first->log_p = fmin(first->log_p, second->log_p);
            first->gradual = true;
            tt_remove_change(changes, j);
        }
}

/* A signal that is slowing down as it ends has no new level yet, which a drift would need. */
static topotip_status add_slowing(const tt_evidence *evidence, tt_list *changes) {
    const tt_span span = {evidence->frames - tt_min(evidence->frames, TT_WATCHED_FRAMES),
                          evidence->frames};
    for (size_t i = 0; i < changes->count; i++)
        if (tt_change_at(changes, i)->bounds.first_new > span.start)
            return TOPOTIP_OK;
    const tt_slowing slowing = tt_test_slowing(evidence, span);
    const double log_p = tt_bonferroni(evidence, slowing.log_p, 1 / TT_DRIFTS_SHARE);
    if (!tt_is_significant(log_p))
        return TOPOTIP_OK;
    tt_window window;
    tt_fill_window(evidence, slowing.curve, span, TT_BLOCKS, &window);
    tt_change change = tt_date_drift(&window, tt_fit_drift(evidence, slowing.curve, &window));
    change.curve = slowing.curve;
    change.log_p = log_p;
    change.gradual = tt_is_gradual(evidence, change.ramp);
    return tt_add_change(changes, change);
}

static topotip_status find_changes(const tt_evidence *evidence, tt_list *changes) {
    TT_TRY(tt_find_steps(evidence, changes));
    if (evidence->plan)
        TT_TRY(tt_add_waveform_changes(evidence, changes));
    tt_list drifts = {0};
    topotip_status status = tt_find_drifts(evidence, changes, &drifts);
    for (size_t i = 0; i < drifts.count && status == TOPOTIP_OK; i++)
        status = tt_add_change(changes, *tt_change_at(&drifts, i));
    free(drifts.items);
    TT_TRY(status);
    TT_TRY(tt_find_features(evidence, changes));
    TT_TRY(add_slowing(evidence, changes));
    if (evidence->plan)
        tt_reconcile_with_waveforms(evidence, changes);
    if (evidence->plan && evidence->plan->is_spiky)
        tt_confirm_by_ranks(evidence, changes);
    for (size_t i = 0; i < changes->count; i++) {
        tt_change *change = tt_change_at(changes, i);
        tt_choose_curve(evidence, span_around(evidence, changes, change), change);
    }
    join_drifts(evidence, changes);
    return TOPOTIP_OK;
}

static bool is_tipping(const tt_change *change) {
    return change->topological || !change->gradual;
}

/* Past the least p-value that is given, a topological change goes first. */
static int leading_first(const void *left, const void *right) {
    const tt_change *a = left, *b = right;
    if (is_tipping(a) != is_tipping(b))
        return is_tipping(a) ? -1 : 1;
    const double least = log(TOPOTIP_LEAST_P_VALUE);
    if (a->log_p <= least && b->log_p <= least && a->topological != b->topological)
        return a->topological ? -1 : 1;
    return a->log_p != b->log_p ? TT_COMPARE(a->log_p, b->log_p)
                                : TT_COMPARE(a->ramp.last_old, b->ramp.last_old);
}

static topotip_status describe_changes(const tt_evidence *evidence, tt_list *changes,
                                       findings *owned) {
    topotip_event *events = TT_NEW(&owned->arena, topotip_event, changes->count);
    size_t *states = TT_NEW(&owned->arena, size_t, evidence->series->row_count);
    if (owned->arena.failed)
        return TOPOTIP_NO_MEMORY;
    if (changes->count > 1)
        qsort(changes->items, changes->count, sizeof(tt_change), leading_first);
    for (size_t i = 0; i < changes->count; i++) {
        const tt_change *change = tt_change_at(changes, i);
        events[i] = tt_describe_change(evidence, span_around(evidence, changes, change), change);
        if (evidence->plan)
            tt_date_in_signal(evidence, changes, change, &events[i]);
        TT_TRY(tt_check_cancel(evidence->settings->cancel));
    }
    owned->public.events = events;
    owned->public.event_count = changes->count;
    owned->public.states = states;
    return tt_find_states(evidence, changes, states, &owned->public.state_count);
}

static topotip_status list_events(const tt_evidence *evidence, findings *owned) {
    tt_list changes = {0};
    topotip_status status = evidence->frames > 1 ? find_changes(evidence, &changes) : TOPOTIP_OK;
    if (status == TOPOTIP_OK)
        status = describe_changes(evidence, &changes, owned);
    free(changes.items);
    return status;
}

typedef struct warning_job {
    const tt_evidence *evidence;
    double *warnings; /* per row */
} warning_job;

static topotip_status warn_of_batch(void *context, size_t batch, topotip_error *error) {
    (void)error;
    const warning_job *job = context;
    const tt_evidence *evidence = job->evidence;
    for (size_t t = batch * WARNING_BATCH;
         t < tt_min((batch + 1) * WARNING_BATCH, evidence->frames); t++)
        job->warnings[evidence->rows[t] - evidence->series->rows] = tt_warning(evidence, t);
    return tt_is_cancelled(evidence->settings) ? TOPOTIP_CANCELLED : TOPOTIP_OK;
}

static topotip_status list_warnings(const tt_evidence *evidence, findings *owned) {
    const topotip_series *series = evidence->series;
    warning_job job = {evidence, TT_NEW(&owned->arena, double, series->row_count)};
    if (!job.warnings)
        return TOPOTIP_NO_MEMORY;
    const size_t batches = (evidence->frames + WARNING_BATCH - 1) / WARNING_BATCH;
    tt_thread_pool pool = {.threads =
                               tt_max(tt_min(tt_thread_count(evidence->settings), batches), 1)};
    const tt_task_range tasks = {.work = warn_of_batch, .context = &job, .end = batches};
    TT_TRY(tt_parallel_for(&pool, tasks, NULL));
    for (size_t i = 1; i < series->row_count; i++)
        if (!series->rows[i].observed)
            job.warnings[i] = job.warnings[i - 1];
    owned->public.warnings = job.warnings;
    return TOPOTIP_OK;
}

static topotip_status search(const topotip_series *series, const topotip_signal_plan *plan,
                             const topotip_settings *settings, tt_arena *scratch, findings *owned) {
    TT_TRY(tt_check_cancel(settings->cancel));
    tt_evidence evidence;
    TT_TRY(tt_gather_evidence(series, settings, scratch, &evidence));
    evidence.plan = plan;
    if (plan)
        evidence.trials *= (double)plan->length_count / WINDOWS_SHARE;
    TT_TRY(tt_pair_frames(&evidence, scratch));
    TT_TRY(list_events(&evidence, owned));
    TT_TRY(list_warnings(&evidence, owned));
    return tt_find_scope(&evidence, owned->public.states, owned->public.event_count == 0,
                         &owned->public.scope);
}

topotip_status topotip_find_signal_events(const topotip_series *series,
                                          const topotip_signal_plan *plan,
                                          const topotip_settings *settings,
                                          topotip_findings **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    tt_arena arena = {0}, scratch = {0};
    findings *owned = TT_NEW(&arena, findings, 1);
    if (!owned)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    owned->arena = arena;
    const topotip_status status = search(series, plan, settings, &scratch, owned);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &owned->public;
    else
        topotip_findings_free(&owned->public);
    return tt_explain(status, error);
}

topotip_status topotip_find_events(const topotip_series *series, const topotip_settings *settings,
                                   topotip_findings **result, topotip_error *error) {
    return topotip_find_signal_events(series, NULL, settings, result, error);
}

void topotip_findings_free(topotip_findings *result) {
    if (result)
        tt_release(((findings *)result)->arena);
}
