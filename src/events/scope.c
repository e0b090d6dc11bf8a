#include "events/scope.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "events/drifts.h"
#include "events/sampling.h"
#include "events/steps.h"

/* A shift in radii, or a turn, is worth a remark from a quarter on. Sampling makes about
 * 1 / sqrt(points) of either, so it must also be several times that. */
static const double PLAIN_MOVE = 0.25, BEYOND_SAMPLING = 5;

/* A curve fluctuates beyond sampling if its deviation is this many times as large. */
static const double FLUCTUATING = 2;

/* A frame is odd if it lies this many deviations from the median. */
static const double ODD = 6;

static void find_moves(const tt_evidence *e, topotip_scope *scope) {
    const topotip_profile *reference = &e->series->rows[e->series->reference_row].profile;
    for (size_t t = 0; t < e->frames && !e->settings->fixed_axes; t++) {
        const topotip_row *row = e->rows[t];
        const double noise = sqrt(reference->dependence / reference->effective_points +
                                  row->profile.dependence / row->profile.effective_points);
        const double least = fmax(PLAIN_MOVE, BEYOND_SAMPLING * noise / sqrt(2));
        if (row->shift > fmax(least, scope->shift)) {
            scope->shift = row->shift;
            scope->shift_time = row->time;
        }
        scope->turned |= row->turn > least;
    }
}

/* Whether a step of this size in the middle of the series would be found, in both directions. */
static bool would_find(const tt_evidence *e, const tt_curve *curve, const tt_window *w,
                       double step) {
    for (int sign = -1; sign <= 1; sign += 2) {
        tt_window stepped = *w;
        for (size_t i = w->count / 2; i < w->count; i++)
            stepped.blocks[i].value += sign * step;
        const tt_span before = {0, w->count / 2}, after = {w->count / 2, w->count};
        const double log_p =
            tt_is_short(e)
                ? tt_short_log_p(e, curve, tt_sampling_z(e, curve, &stepped, before, after))
                : tt_step_log_p(e, curve, &stepped);
        if (!tt_is_significant(log_p))
            return false;
    }
    return true;
}

/* As a log ratio, to within a fifth. Infinite if not even a thousandfold change would be found. */
static double least_step(const tt_evidence *e, const tt_curve *curve) {
    tt_window w;
    tt_open_window(e, curve, (tt_span){0, e->frames}, TT_BLOCKS, &w);
    if (!tt_is_short(e))
        tt_remove_spikes(&w);
    double low = 1e-4, high = log(1000);
    if (w.count < 2 || !would_find(e, curve, &w, high))
        return INFINITY;
    while (high > 1.2 * low) {
        const double middle = sqrt(low * high);
        if (would_find(e, curve, &w, middle))
            high = middle;
        else
            low = middle;
    }
    return high;
}

typedef struct scatter {
    double deviation, sampling; /* standard deviations, by medians */
    size_t oddest;              /* frame */
    double distance;            /* of that from the median */
} scatter;

static scatter scatter_of(const tt_evidence *e, const tt_curve *curve, double *spare) {
    size_t count = 0;
    for (size_t t = 0; t < e->frames; t++)
        if (isfinite(curve->variances[t]))
            spare[count++] = curve->values[t];
    scatter s = {0};
    if (count == 0)
        return s;
    const tt_spread spread = tt_robust_spread(spare, count);
    for (size_t t = 0; t < e->frames; t++) {
        if (!isfinite(curve->variances[t]))
            continue;
        const double distance = fabs(curve->values[t] - spread.median);
        s.sampling += curve->variances[t];
        if (distance > ODD * sqrt(curve->variances[t]) && distance > s.distance) {
            s.distance = distance;
            s.oddest = t;
        }
    }
    s.sampling = sqrt(s.sampling / (double)count);
    s.deviation = spread.deviation;
    return s;
}

static void find_fluctuations(const tt_evidence *e, double *spare, topotip_scope *scope) {
    for (topotip_indicator k = TOPOTIP_SIZE; k <= TOPOTIP_ELONGATION; k++) {
        const scatter s = scatter_of(e, &e->curves[k], spare);
        const bool fluctuates = s.deviation > FLUCTUATING * s.sampling;
        if (k == TOPOTIP_SIZE && fluctuates)
            scope->size_sway = s.deviation;
        scope->shape_sways |= fluctuates && k != TOPOTIP_SIZE && k != TOPOTIP_LENGTH;
        if (s.distance > ODD * s.deviation && !scope->has_odd_frame) {
            scope->has_odd_frame = true;
            scope->odd_time = e->rows[s.oddest]->time;
        }
    }
}

topotip_status tt_find_scope(const tt_evidence *e, bool quiet, topotip_scope *scope) {
    *scope = (topotip_scope){
        .frames = e->frames, .by_sampling = tt_is_short(e), .least_growth = INFINITY};
    for (size_t i = 0; i < e->series->row_count; i++)
        scope->sparse_frames += e->series->rows[i].observed;
    scope->sparse_frames -= e->frames;
    find_moves(e, scope);
    if (!quiet)
        return TOPOTIP_OK;
    scope->least_growth = expm1(least_step(e, &e->curves[TOPOTIP_SIZE]));
    tt_arena arena = {0};
    double *spare = TT_NEW(&arena, double, e->frames);
    if (spare && !tt_is_short(e))
        find_fluctuations(e, spare, scope);
    tt_release(arena);
    return spare ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}
