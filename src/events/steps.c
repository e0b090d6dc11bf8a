/* One step hides another in the same window, since each is noise to the other. So short windows are
 * tried as well as long, the clearest step is taken first, and the stretches on either side of it
 * are then searched again. */
#include "events/steps.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "events/dating.h"
#include "events/step_test.h"
#include "series/crew.h"

/* The shortest window that shows its noise well. Each next is twice as long, and windows of one
 * length overlap by two thirds, which makes them about two looks at each frame. */
enum { SHORTEST_WINDOW = 24, WINDOW_BLOCKS = 48, OVERLAP = 3, OVERLAP_LOOKS = 2 };

/* Of the false steps that are allowed, the share of the windows that reach from change to change.
 */
static const double WHOLE_SHARE = 0.8;

/* Where a window ends short of the series' end, a step needs this many blocks after it. The next
 * window sees it better, and fewer may be the tail of another change. */
enum { FEWEST_AT_INNER_END = 4 };

/* An erratic curve creeps away from the reference, so only its sharp steps count. */
enum { WIDEST_ERRATIC = 2 };

double tt_step_log_p(const tt_evidence *e, const tt_curve *curve, const tt_window *w) {
    tt_step step;
    return tt_test_window(e, curve, w, tt_usual_step_rules(w), 1 / WHOLE_SHARE, &step);
}

/* A window to search, and then its clearest step. */
typedef struct finding {
    tt_span window;
    size_t blocks;
    double looks;
    size_t count; /* 0 for none, or 2 for an episode */
    tt_change changes[2];
    bool separated; /* as in its step */
} finding;

static tt_step_rules rules_for(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                               tt_span span) {
    tt_step_rules rules = tt_usual_step_rules(w);
    if (span.start > 0 || curve->erratic)
        rules.fewest_before = FEWEST_AT_INNER_END;
    if (span.end < e->frames || curve->erratic)
        rules.fewest_after = FEWEST_AT_INNER_END;
    if (curve->erratic)
        rules.widest = WIDEST_ERRATIC;
    rules.episodes = !curve->erratic;
    return rules;
}

typedef struct search {
    const tt_evidence *evidence;
    tt_list findings;
    tt_list searched; /* the segments (tt_span) that have been */
} search;

static topotip_status search_window(void *context, size_t number, topotip_error *error) {
    (void)error;
    const tt_evidence *e = ((const search *)context)->evidence;
    finding *f = (finding *)((const search *)context)->findings.items + number;
    for (const tt_curve *curve = e->curves; curve < e->curves + e->curve_count; curve++) {
        if (curve->share == 0)
            continue;
        tt_window w;
        tt_open_window(e, curve, f->window, f->blocks, &w);
        tt_remove_spikes(&w);
        tt_step step;
        const double log_p =
            tt_test_window(e, curve, &w, rules_for(e, curve, &w, f->window), f->looks, &step);
        if (log_p >= f->changes[0].log_p)
            continue;
        f->count = step.ramp_count;
        f->separated = step.separated;
        for (size_t k = 0; k < step.ramp_count; k++)
            f->changes[k] = (tt_change){.ramp = tt_ramp_in_frames(&w, step.ramps[k]),
                                        .curve = curve,
                                        .log_p = log_p,
                                        .rose = tt_rise_across(&w, step.ramps[k]) > 0};
    }
    return tt_is_cancelled(e->settings) ? TOPOTIP_CANCELLED : TOPOTIP_OK;
}

static topotip_status add_window(search *s, tt_span window, size_t blocks, double looks) {
    finding *added = TT_APPEND(&s->findings, finding);
    if (added)
        *added = (finding){.window = window, .blocks = blocks, .looks = looks};
    return added ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

static topotip_status add_windows(search *s, tt_span segment) {
    const size_t frames = tt_length(segment);
    const double all = (double)s->evidence->frames;
    TT_TRY(add_window(s, segment, TT_BLOCKS, all / (double)frames / WHOLE_SHARE));
    const double lengths = fmax(ceil(log2(all / SHORTEST_WINDOW)), 1);
    /* A window that is nearly the whole segment would show nothing new. */
    for (size_t length = SHORTEST_WINDOW; 4 * length <= 3 * frames; length *= 2) {
        const size_t shifts = ((frames - length) * OVERLAP + length - 1) / length;
        const double looks = lengths * all / (double)length * OVERLAP_LOOKS / (1 - WHOLE_SHARE);
        for (size_t i = 0; i <= shifts; i++) {
            /* The first search has seen the inside of a later segment, in windows much like these.
             */
            if (frames < s->evidence->frames && i > 0 && i < shifts)
                continue;
            const size_t start = segment.start + i * (frames - length) / shifts;
            TT_TRY(add_window(s, (tt_span){start, start + length}, WINDOW_BLOCKS, looks));
        }
    }
    return TOPOTIP_OK;
}

static topotip_status add_segment_if_new(search *s, tt_span segment) {
    for (size_t i = 0; i < s->searched.count; i++) {
        const tt_span old = ((const tt_span *)s->searched.items)[i];
        if (old.start == segment.start && old.end == segment.end)
            return TOPOTIP_OK;
    }
    tt_span *added = TT_APPEND(&s->searched, tt_span);
    if (!added)
        return TOPOTIP_NO_MEMORY;
    *added = segment;
    return tt_length(segment) > 0 ? add_windows(s, segment) : TOPOTIP_OK;
}

static int clearest_first(const void *left, const void *right) {
    const finding *a = left, *b = right;
    if (a->changes[0].log_p != b->changes[0].log_p)
        return TT_COMPARE(a->changes[0].log_p, b->changes[0].log_p);
    return a->window.start != b->window.start ? TT_COMPARE(a->window.start, b->window.start)
                                              : TT_COMPARE(a->window.end, b->window.end);
}

static bool holds_a_change(tt_span window, const tt_list *changes) {
    for (size_t i = 0; i < changes->count; i++)
        if (tt_ramps_meet((tt_ramp){window.start, window.end - 1}, tt_change_at(changes, i)->ramp,
                          0))
            return true;
    return false;
}

static topotip_status accept(const tt_evidence *e, finding f, tt_list *changes) {
    for (size_t k = 0; k < f.count; k++) {
        const tt_span room = {k > 0 ? f.changes[0].ramp.first_new : f.window.start,
                              k + 1 < f.count ? f.changes[1].ramp.last_old + 1 : f.window.end};
        (f.separated ? tt_date_passage : tt_date_step)(e, room, &f.changes[k]);
        f.changes[k].gradual = tt_is_gradual(e, f.changes[k].ramp);
        TT_TRY(tt_add_change(changes, f.changes[k]));
    }
    return TOPOTIP_OK;
}

/* Searches the segments that are new, and adds the clearest steps whose windows hold no other. */
static topotip_status search_again(search *s, tt_list *changes) {
    const tt_evidence *e = s->evidence;
    s->findings.count = 0;
    for (size_t number = 0; number <= changes->count; number++)
        TT_TRY(add_segment_if_new(s, tt_segment(e, changes, number)));
    const size_t count = s->findings.count;
    if (count == 0)
        return TOPOTIP_OK;
    tt_crew crew = {.threads = tt_min(tt_threads_of(e->settings), count)};
    TT_TRY(tt_run_tasks(&crew, (tt_tasks){search_window, NULL, s, 0, count, false}, NULL));
    finding *findings = s->findings.items;
    qsort(findings, count, sizeof *findings, clearest_first);
    for (size_t i = 0; i < count && findings[i].count > 0; i++)
        if (!holds_a_change(findings[i].window, changes))
            TT_TRY(accept(e, findings[i], changes));
    tt_sort_by_time(changes);
    return TOPOTIP_OK;
}

topotip_status tt_find_steps(const tt_evidence *e, tt_list *changes) {
    search s = {.evidence = e};
    topotip_status status;
    do
        status = search_again(&s, changes);
    while (status == TOPOTIP_OK && s.findings.count > 0);
    free(s.searched.items);
    free(s.findings.items);
    return status;
}
