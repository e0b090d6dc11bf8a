/* One step hides another in the same window, since each is noise to the other. So short windows are
 * tried as well as long, the clearest step is taken first, and the stretches on either side of it
 * are then searched again. */
#include "events/step_search.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "events/dating.h"
#include "events/step_test.h"
#include "series/parallel.h"

/* The shortest window that shows its noise well. Each next is twice as long, and windows of one
 * length overlap by two thirds, which makes them about two independent trials at each frame. */
enum { SHORTEST_WINDOW = 24, WINDOW_BLOCKS = 48, OVERLAP = 3, OVERLAP_TRIALS = 2 };

/* The share of the steps' significance level that goes to the windows that span a whole segment. */
static const double WHOLE_SHARE = 0.8;

/* Where a window ends short of the series' end, a step needs this many blocks after it. The next
 * window sees it better, and fewer may be the tail of another change. */
enum { MIN_AT_INNER_END = 4 };

/* An erratic curve creeps away from the reference, so only its sharp steps count. */
enum { WIDEST_ERRATIC = 2 };

double tt_step_log_p(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window) {
    tt_step step;
    return tt_test_window(evidence, curve, window, tt_usual_step_rules(window), 1 / WHOLE_SHARE,
                          &step);
}

/* A window to search, and then its clearest step. */
typedef struct window_result {
    tt_span window;
    size_t blocks;
    double trials;
    size_t count; /* 0 for none, or 2 for an episode */
    tt_change changes[2];
    bool separated; /* as in its step */
} window_result;

static tt_step_rules rules_for(const tt_evidence *evidence, const tt_curve *curve,
                               const tt_window *window, tt_span span) {
    tt_step_rules rules = tt_usual_step_rules(window);
    if (span.start > 0 || curve->erratic)
        rules.fewest_before = MIN_AT_INNER_END;
    if (span.end < evidence->frames || curve->erratic)
        rules.fewest_after = MIN_AT_INNER_END;
    if (curve->erratic)
        rules.widest = WIDEST_ERRATIC;
    rules.episodes = !curve->erratic;
    return rules;
}

typedef struct step_search {
    const tt_evidence *evidence;
    tt_list results;
    tt_list searched; /* the segments (tt_span) that have been searched */
} step_search;

static topotip_status search_window(void *context, size_t number, topotip_error *error) {
    (void)error;
    const step_search *search = context;
    const tt_evidence *evidence = search->evidence;
    window_result *result = (window_result *)search->results.items + number;
    for (const tt_curve *curve = evidence->curves; curve < evidence->curves + evidence->curve_count;
         curve++) {
        TT_TRY(tt_check_cancel(evidence->settings->cancel));
        if (curve->share == 0)
            continue;
        tt_window window;
        tt_fill_window(evidence, curve, result->window, result->blocks, &window);
        tt_remove_spikes(&window);
        tt_step step;
        const double log_p = tt_test_window(evidence, curve, &window,
                                            rules_for(evidence, curve, &window, result->window),
                                            result->trials, &step);
        if (log_p >= result->changes[0].log_p)
            continue;
        result->count = step.ramp_count;
        result->separated = step.separated;
        for (size_t k = 0; k < step.ramp_count; k++)
            result->changes[k] = (tt_change){.ramp = tt_ramp_in_frames(&window, step.ramps[k]),
                                             .curve = curve,
                                             .log_p = log_p,
                                             .rose = tt_rise_across(&window, step.ramps[k]) > 0};
    }
    return TOPOTIP_OK;
}

static topotip_status add_window(step_search *search, tt_span window, size_t blocks,
                                 double trials) {
    window_result *added = TT_APPEND(&search->results, window_result);
    if (added)
        *added = (window_result){.window = window, .blocks = blocks, .trials = trials};
    return added ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

static topotip_status add_windows(step_search *search, tt_span segment) {
    const size_t frames = tt_length(segment);
    const double all = (double)search->evidence->frames;
    TT_TRY(add_window(search, segment, TT_BLOCKS, all / (double)frames / WHOLE_SHARE));
    const double lengths = fmax(ceil(log2(all / SHORTEST_WINDOW)), 1);
    /* A window that is nearly the whole segment would show nothing new. */
    for (size_t length = SHORTEST_WINDOW; 4 * length <= 3 * frames; length *= 2) {
        const size_t shifts = ((frames - length) * OVERLAP + length - 1) / length;
        const double trials = lengths * all / (double)length * OVERLAP_TRIALS / (1 - WHOLE_SHARE);
        for (size_t i = 0; i <= shifts; i++) {
            /* The first search has seen the inside of a later segment, in windows much
             * like these. */
            if (frames < search->evidence->frames && i > 0 && i < shifts)
                continue;
            const size_t start = segment.start + i * (frames - length) / shifts;
            TT_TRY(add_window(search, (tt_span){start, start + length}, WINDOW_BLOCKS, trials));
        }
    }
    return TOPOTIP_OK;
}

static topotip_status add_segment_if_new(step_search *search, tt_span segment) {
    for (size_t i = 0; i < search->searched.count; i++) {
        const tt_span old = ((const tt_span *)search->searched.items)[i];
        if (old.start == segment.start && old.end == segment.end)
            return TOPOTIP_OK;
    }
    tt_span *added = TT_APPEND(&search->searched, tt_span);
    if (!added)
        return TOPOTIP_NO_MEMORY;
    *added = segment;
    return tt_length(segment) > 0 ? add_windows(search, segment) : TOPOTIP_OK;
}

static int clearest_first(const void *left, const void *right) {
    const window_result *a = left, *b = right;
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

static topotip_status accept(const tt_evidence *evidence, window_result result, tt_list *changes) {
    for (size_t k = 0; k < result.count; k++) {
        const tt_span extent = {k > 0 ? result.changes[0].ramp.first_new : result.window.start,
                                k + 1 < result.count ? result.changes[1].ramp.last_old + 1
                                                     : result.window.end};
        if (result.separated)
            tt_date_transition(evidence, extent, &result.changes[k]);
        else
            tt_date_step(evidence, extent, &result.changes[k]);
        result.changes[k].gradual = tt_is_gradual(evidence, result.changes[k].ramp);
        TT_TRY(tt_add_change(changes, result.changes[k]));
    }
    return TOPOTIP_OK;
}

/* Searches the segments that are new, and adds the clearest steps whose windows hold no other. */
static topotip_status search_again(step_search *search, tt_list *changes) {
    const tt_evidence *evidence = search->evidence;
    search->results.count = 0;
    for (size_t number = 0; number <= changes->count; number++)
        TT_TRY(add_segment_if_new(search, tt_segment(evidence, changes, number)));
    const size_t count = search->results.count;
    if (count == 0)
        return TOPOTIP_OK;
    tt_thread_pool pool = {.threads = tt_min(tt_thread_count(evidence->settings), count)};
    const tt_task_range tasks = {.work = search_window, .context = search, .end = count};
    TT_TRY(tt_parallel_for(&pool, tasks, NULL));
    window_result *results = search->results.items;
    qsort(results, count, sizeof *results, clearest_first);
    for (size_t i = 0; i < count && results[i].count > 0; i++)
        if (!holds_a_change(results[i].window, changes))
            TT_TRY(accept(evidence, results[i], changes));
    tt_sort_by_time(changes);
    return TOPOTIP_OK;
}

topotip_status tt_find_steps(const tt_evidence *evidence, tt_list *changes) {
    step_search search = {.evidence = evidence};
    topotip_status status;
    do
        status = search_again(&search, changes);
    while (status == TOPOTIP_OK && search.results.count > 0);
    free(search.searched.items);
    free(search.results.items);
    return status;
}
