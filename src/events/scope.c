#include "events/scope.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "events/drift_search.h"
#include "events/sampling.h"
#include "events/step_search.h"

/* A shift in radii, or a turn, is worth a remark from a quarter on. Sampling makes about
 * 1 / sqrt(points) of either, so it must also be several times that. */
static const double PLAIN_MOVE = 0.25, BEYOND_SAMPLING = 5;

/* A curve fluctuates beyond sampling if its deviation is this many times as large. */
static const double FLUCTUATING = 2;

/* A frame is odd if it lies this many deviations from the median. */
static const double ODD = 6;

static void find_moves(const tt_evidence *evidence, const size_t *states, topotip_scope *scope) {
    if (evidence->settings->fixed_axes)
        return;
    const topotip_profile *reference =
        &evidence->series->rows[evidence->series->reference_row].profile;
    for (size_t t = 0; t < evidence->frames; t++) {
        const topotip_row *row = evidence->rows[t];
        const double noise = sqrt(reference->dependence / reference->effective_points +
                                  row->profile.dependence / row->profile.effective_points);
        const double least = fmax(PLAIN_MOVE, BEYOND_SAMPLING * noise / sqrt(2));
        if (row->shift > fmax(least, scope->shift)) {
            scope->shift = row->shift;
            scope->shift_time = row->time;
        }
        /* Another shape has other axes without any turn. */
        const size_t state = states[row - evidence->series->rows];
        if (row->turn > least && state == states[evidence->series->reference_row])
            scope->turned = true;
    }
}

/* Whether a step of this size in the middle of the series would be found, in both directions. */
static bool would_find(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                       double step) {
    for (int sign = -1; sign <= 1; sign += 2) {
        tt_window stepped = *window;
        for (size_t i = window->count / 2; i < window->count; i++)
            stepped.blocks[i].value += sign * step;
        const tt_span before = {0, window->count / 2}, after = {window->count / 2, window->count};
        const double log_p =
            tt_is_short(evidence)
                ? tt_short_log_p(evidence, curve,
                                 tt_sampling_z(evidence, curve, &stepped, before, after))
                : tt_step_log_p(evidence, curve, &stepped);
        if (!tt_is_significant(log_p))
            return false;
    }
    return true;
}

/* As a log ratio, to within a fifth. Infinite if not even a thousandfold change would be found. */
static double least_step(const tt_evidence *evidence, const tt_curve *curve) {
    tt_window window;
    tt_fill_window(evidence, curve, (tt_span){0, evidence->frames}, TT_BLOCKS, &window);
    if (!tt_is_short(evidence))
        tt_remove_spikes(&window);
    double low = 1e-4, high = log(1000);
    if (window.count < 2 || !would_find(evidence, curve, &window, high))
        return INFINITY;
    while (high > 1.2 * low) {
        const double middle = sqrt(low * high);
        if (would_find(evidence, curve, &window, middle))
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

static scatter scatter_of(const tt_evidence *evidence, const tt_curve *curve, double *workspace) {
    size_t count = 0;
    for (size_t t = 0; t < evidence->frames; t++)
        if (isfinite(curve->variances[t]))
            workspace[count++] = curve->values[t];
    scatter found = {0};
    if (count == 0)
        return found;
    const tt_median_mad spread = tt_robust_spread(workspace, count);
    for (size_t t = 0; t < evidence->frames; t++) {
        if (!isfinite(curve->variances[t]))
            continue;
        const double distance = fabs(curve->values[t] - spread.median);
        found.sampling += curve->variances[t];
        if (distance > ODD * sqrt(curve->variances[t]) && distance > found.distance) {
            found.distance = distance;
            found.oddest = t;
        }
    }
    found.sampling = sqrt(found.sampling / (double)count);
    found.deviation = spread.deviation;
    return found;
}

static void find_fluctuations(const tt_evidence *evidence, double *workspace,
                              topotip_scope *scope) {
    for (topotip_indicator k = TOPOTIP_SIZE; k <= TOPOTIP_ELONGATION; k++) {
        const scatter found = scatter_of(evidence, &evidence->curves[k], workspace);
        const bool fluctuates = found.deviation > FLUCTUATING * found.sampling;
        if (k == TOPOTIP_SIZE && fluctuates)
            scope->size_sway = found.deviation;
        if (fluctuates && k != TOPOTIP_SIZE && k != TOPOTIP_LENGTH)
            scope->shape_sways = true;
        if (found.distance > ODD * found.deviation && !scope->has_odd_frame) {
            scope->has_odd_frame = true;
            scope->odd_time = evidence->rows[found.oddest]->time;
        }
    }
}

topotip_status tt_find_scope(const tt_evidence *evidence, const size_t *states, bool quiet,
                             topotip_scope *scope) {
    *scope = (topotip_scope){
        .frames = evidence->frames, .by_sampling = tt_is_short(evidence), .least_growth = INFINITY};
    for (size_t i = 0; i < evidence->series->row_count; i++)
        if (evidence->series->rows[i].observed)
            scope->sparse_frames++;
    scope->sparse_frames -= evidence->frames;
    for (size_t frame = 0; frame < evidence->frames; frame++)
        if (isfinite(evidence->curves[TOPOTIP_LONGEST_BAR].variances[frame]))
            scope->has_diagram = true;
    find_moves(evidence, states, scope);
    if (!quiet)
        return TOPOTIP_OK;
    scope->least_growth = expm1(least_step(evidence, &evidence->curves[TOPOTIP_SIZE]));
    tt_arena arena = {0};
    double *workspace = TT_NEW(&arena, double, evidence->frames);
    if (workspace && !tt_is_short(evidence))
        find_fluctuations(evidence, workspace, scope);
    tt_release(arena);
    return workspace ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}
