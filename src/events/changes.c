/* Cuts the series too finely, then removes the weakest change until all that are left pass. */
#include "events/changes.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "events/movers.h"
#include "events/plateaus.h"

/* A smaller change cannot be seen in any one frame. */
static const double LEAST_EFFECT = 1;

static const double JUMP_RATIO = 4;

/* A change through more frames than this is a drift. */
enum { LONGEST_STEP = 5 };

typedef struct search {
    const tt_record *record;
    topotip_event_kind kind;
    topotip_indicator first; /* the family's first member */
    tt_family family;
    tt_span *plateaus;
    size_t count;
} search;

static tt_span window_of(const tt_span *plateaus) {
    return (tt_span){plateaus[0].start, plateaus[1].end};
}

static tt_ramp gap_between(const tt_span *plateaus) {
    return (tt_ramp){plateaus[0].end - 1, plateaus[1].start};
}

/* The test of the change between two plateaus, by its clearest member. z is 0 if it is too small.
 * A faint drift leaves parts of itself in the plateaus, so the ends of its ramp are tried too. */
static tt_contrast test_change(const search *s, const tt_span *plateaus,
                               topotip_indicator *evidence) {
    const tt_span window = window_of(plateaus);
    const tt_ramp ramp = tt_fit_ramp(&s->family, window, gap_between(plateaus));
    const tt_span sides[2][2] = {{plateaus[0], plateaus[1]},
                                 {{window.start, ramp.last_old + 1}, {ramp.first_new, window.end}}};
    tt_contrast clearest = {0};
    *evidence = s->first;
    for (size_t choice = 0; choice < 2; choice++)
        for (size_t k = 0; k < s->family.members; k++) {
            const tt_contrast c =
                tt_compare_spans(s->family.signals[k], sides[choice][0], sides[choice][1]);
            const bool large =
                c.effect >= LEAST_EFFECT &&
                (s->kind == TOPOTIP_GEOMETRIC || fabs(c.after - c.before) >= TT_LEAST_COUNT_CHANGE);
            if (large && c.z > clearest.z) {
                clearest = c;
                *evidence = s->first + (topotip_indicator)k;
            }
        }
    return clearest;
}

/* The search weighs about T log T distinct pairs of stretches, for each indicator. */
static double p_value_of(const search *s, double z) {
    const double frames = (double)s->record->frames;
    return tt_p_value(z, (double)s->record->settings->groups * tt_measures(s->record) * frames *
                             log(frames));
}

/* Loops come one at a time, so two steps of most of a loop each are two events. */
static size_t join_drifts(const search *s, size_t count) {
    return tt_join_drifts(&s->family, s->kind == TOPOTIP_TOPOLOGICAL ? 0.6 : INFINITY, s->plateaus,
                          count);
}

static void prune(search *s) {
    while (s->count > 1) {
        size_t weakest = 0;
        double least = INFINITY;
        for (size_t i = 0; i + 1 < s->count; i++) {
            topotip_indicator evidence;
            const double z = test_change(s, s->plateaus + i, &evidence).z;
            weakest = z < least ? i : weakest;
            least = fmin(z, least);
        }
        if (p_value_of(s, least) <= TOPOTIP_EVENT_LEVEL)
            return;
        s->count = join_drifts(s, tt_merge_plateaus(s->plateaus, s->count, weakest));
    }
}

/* Whether a topological event covers the ramp, give or take two frames or its own length. If so,
 * it is not only the shape that moved. */
static bool is_covered(const tt_record *record, tt_ramp ramp, const tt_list *events) {
    const double start = record->rows[tt_min(ramp.last_old + 2, ramp.first_new)]->time;
    const double end = record->rows[tt_max(ramp.first_new, ramp.last_old + 2) - 2]->time;
    for (size_t i = 0; i < events->count; i++) {
        const topotip_event *event = (const topotip_event *)events->items + i;
        const double slack = event->latest - event->earliest;
        if (event->kind == TOPOTIP_TOPOLOGICAL && start >= event->earliest - slack &&
            end <= event->latest + slack)
            return true;
    }
    return false;
}

static topotip_status report(const search *s, const tt_span *plateaus, tt_list *events) {
    const topotip_row *const *rows = s->record->rows;
    const tt_span window = window_of(plateaus);
    const tt_ramp between = gap_between(plateaus);
    const tt_ramp ramp = tt_fit_ramp(&s->family, window, between);
    tt_ramp bounds = tt_ramp_bounds(&s->family, window, ramp);
    if (s->kind == TOPOTIP_GEOMETRIC) /* a curved drift reaches past the ramp that fits it best */
        bounds = (tt_ramp){tt_min(bounds.last_old, between.last_old),
                           tt_max(bounds.first_new, between.first_new)};
    if (s->kind == TOPOTIP_GEOMETRIC && is_covered(s->record, between, events))
        return TOPOTIP_OK;
    topotip_event *event = TT_APPEND(events, topotip_event);
    if (!event)
        return TOPOTIP_NO_MEMORY;
    topotip_indicator evidence;
    const tt_contrast contrast = test_change(s, plateaus, &evidence);
    const size_t doubled_middle = ramp.last_old + ramp.first_new;
    *event = (topotip_event){
        .kind = s->kind,
        .time = (rows[doubled_middle / 2]->time + rows[(doubled_middle + 1) / 2]->time) / 2,
        .earliest = rows[bounds.last_old]->time,
        .latest = rows[bounds.first_new]->time,
        .p_value = p_value_of(s, contrast.z),
        .effect = contrast.effect,
        .gradual = ramp.first_new - ramp.last_old > LONGEST_STEP,
        .evidence = evidence,
        .before = tt_from_signal(evidence, contrast.before),
        .after = tt_from_signal(evidence, contrast.after),
    };
    return tt_list_movers(s->record, plateaus, ramp, event);
}

/* Whether the step from frame t to the next is several times those on either side. */
static bool is_jump(tt_signal signal, size_t t) {
    const double *y = signal.values + t;
    const double around = fmax(fabs(y[0] - y[-2]), fabs(y[3] - y[1])) / 2;
    return fabs(y[1] - y[0]) >
           JUMP_RATIO * fmax(around, sqrt(signal.variances[t] + signal.variances[t + 1]));
}

/* A drift must not swallow a sudden step on its way, which is the likelier tipping point. */
static topotip_status report_with_jumps(const search *s, const tt_span *plateaus, tt_list *events) {
    const size_t before = events->count;
    TT_TRY(report(s, plateaus, events));
    if (events->count == before || !((topotip_event *)events->items)[before].gradual)
        return TOPOTIP_OK;
    for (size_t t = tt_max(plateaus[0].end - 1, 2);
         t < plateaus[1].start && t + 3 < s->record->frames; t++) {
        const tt_span sides[2] = {{t - 1, t + 1}, {t + 1, t + 3}};
        topotip_indicator evidence;
        if (p_value_of(s, test_change(s, sides, &evidence).z) <= TOPOTIP_EVENT_LEVEL &&
            is_jump(s->family.signals[evidence - s->first], t))
            TT_TRY(report(s, sides, events));
    }
    return TOPOTIP_OK;
}

topotip_status tt_find_changes(const tt_record *record, tt_arena *scratch, tt_list *events) {
    search s = {.record = record, .plateaus = TT_NEW(scratch, tt_span, record->frames)};
    double *costs = TT_NEW(scratch, double, record->frames);
    for (; s.first <= TOPOTIP_SIZE; s.first++) {
        if (!topotip_is_measured(s.first, record->settings))
            continue;
        s.kind = tt_kind_of(s.first);
        TT_TRY(tt_prepare_family(record->signals + s.first, tt_family_end(s.first) - s.first,
                                 record->frames, scratch, &s.family));
        s.count = join_drifts(&s, tt_find_plateaus(&s.family, s.plateaus, costs));
        prune(&s);
        for (size_t number = 0; number + 1 < s.count; number++)
            TT_TRY(report_with_jumps(&s, s.plateaus + number, events));
    }
    return TOPOTIP_OK;
}
