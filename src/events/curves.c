#include "events/curves.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "events/axes.h"
#include "series/indicators.h"
#include "series/timeline.h"

/* Two points have a distance, but no shape and no noise to measure it by. */
static const double MIN_POINTS = 2.5;

/* Fewer points have a bar or two at most, so the paper's indicators leap from one value to another
 * as the points wander, and stand still between. */
enum { FEWEST_POINTS_OF_A_DIAGRAM = 25 };

/* A cloud that has collapsed to a point counts as this share of the series' scale. */
static const double MIN_SIZE = 1e-9;

/* Of the spreads along the longest and the shortest common axis. */
enum { LONGEST_AXIS = TOPOTIP_INDICATORS, SHORTEST_AXIS, FIRST_MOMENT };
static const double AXIS_WEIGHTS[] = {4, 1};

/* Of all the moments together: about as much as all the rest. The skews are many and noisy, so each
 * has a small part of what another moment has. */
static const double MOMENTS_WEIGHT = 16, SKEW_PART = 0.15;

/* An autocorrelation is tested on Fisher's scale, which this keeps finite. */
static const double MOST_CORRELATION = 0.99;

bool tt_is_evidence(const topotip_row *row) {
    return row->observed && row->profile.effective_points >= MIN_POINTS;
}

/* The paper's indicators are made from bars that a threshold distorts, and the distortions from
 * every row, stray or not. The reference's distortions from itself measure only
 * the regularisation. */
static bool is_unreliable(const tt_evidence *evidence, topotip_indicator k,
                          const topotip_row *row) {
    const bool is_distortion = k >= TOPOTIP_GEOM && k <= TOPOTIP_OBJECTIVE;
    const bool uses_bars = k == TOPOTIP_PERSISTENCE || k >= TOPOTIP_LONGEST_BAR;
    return (uses_bars && isfinite(evidence->settings->threshold)) ||
           (uses_bars && (row->profile.strays > 0 || row->points < FEWEST_POINTS_OF_A_DIAGRAM)) ||
           (is_distortion && row == &evidence->series->rows[evidence->series->reference_row]);
}

/* As where a rigid body only moved, to the rounding of a file's six digits. */
static bool are_congruent(const topotip_row *a, const topotip_row *b) {
    const double *left = a->values, *right = b->values, rounding = 1e-5;
    const double tolerance = rounding * left[TOPOTIP_SIZE];
    /* A measure that a cloud does not have is NaN, and passes. Persistence is in sizes already. */
    return a->points == b->points &&
           !(fabs(left[TOPOTIP_SIZE] - right[TOPOTIP_SIZE]) > tolerance) &&
           !(fabs(left[TOPOTIP_LENGTH] - right[TOPOTIP_LENGTH]) > tolerance) &&
           !(fabs(left[TOPOTIP_PERSISTENCE] - right[TOPOTIP_PERSISTENCE]) > rounding);
}

static void read_indicator(const tt_evidence *evidence, size_t frame, tt_curve *curve) {
    const topotip_indicator k = curve->indicator;
    const topotip_row *row = evidence->rows[frame];
    double value = row->values[k] / (TT_INDICATORS[k].is_length ? evidence->series->scale : 1) +
                   TT_INDICATORS[k].offset;
    double variance = k < TOPOTIP_LONGEST_BAR
                          ? row->profile.variances[k]
                          : tt_square(TT_INDICATORS[k].deviation) * row->profile.dependence;
    if (k == TOPOTIP_SIZE && value == 0) {
        value = MIN_SIZE;
        variance = 1 / row->profile.effective_points;
    }
    if (TT_INDICATORS[k].logarithmic)
        value = log(value);
    const bool usable = isfinite(value) && variance > 0 && !is_unreliable(evidence, k, row);
    curve->values[frame] = usable ? value : 0;
    curve->variances[frame] = usable ? variance : INFINITY;
    /* Rounding decides among a lattice's equal cycles and couplings, but one shape has one value.
     */
    if (curve->erratic && usable && frame > 0 && isfinite(curve->variances[frame - 1]) &&
        are_congruent(evidence->rows[frame - 1], row))
        curve->values[frame] = curve->values[frame - 1];
}

static void read_moment(const tt_evidence *evidence, size_t frame, tt_curve *curve) {
    topotip_estimate estimate =
        evidence->rows[frame]->moments[curve->moment - evidence->series->moments];
    if (curve->moment->kind == TOPOTIP_MEAN)
        estimate = (topotip_estimate){estimate.value / evidence->series->scale,
                                      estimate.variance / evidence->series->scale /
                                          evidence->series->scale};
    if (tt_is_a_size(curve->moment))
        estimate.value = log(estimate.value);
    if (curve->moment->kind == TOPOTIP_AUTOCORRELATION)
        estimate.value = atanh(MOST_CORRELATION * estimate.value);
    const bool usable = isfinite(estimate.value) && isnormal(estimate.variance);
    curve->values[frame] = usable ? estimate.value : 0;
    curve->variances[frame] = usable ? estimate.variance : INFINITY;
}

static double part_of(const topotip_moment *moment) {
    return moment->kind == TOPOTIP_SKEW ? SKEW_PART : 1;
}

/* `parts` is the sum over the series' moments. */
static tt_curve describe_curve(const topotip_series *series, size_t number, double parts) {
    double total = series->moment_count > 0 ? MOMENTS_WEIGHT : 0;
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++)
        total += TT_INDICATORS[k].weight;
    total += AXIS_WEIGHTS[0] + AXIS_WEIGHTS[1];
    if (number == LONGEST_AXIS || number == SHORTEST_AXIS)
        return (tt_curve){.indicator = TOPOTIP_ELONGATION,
                          .share = AXIS_WEIGHTS[number - LONGEST_AXIS] / total,
                          .clean_steps_only = true,
                          .turns = true};
    if (number >= FIRST_MOMENT) {
        const topotip_moment *moment = &series->moments[number - FIRST_MOMENT];
        return (tt_curve){.indicator = TOPOTIP_INDICATORS,
                          .moment = moment,
                          .share = MOMENTS_WEIGHT * part_of(moment) / parts / total,
                          .warns = moment->kind != TOPOTIP_SKEW};
    }
    const indicator_info *rule = &TT_INDICATORS[number];
    return (tt_curve){.indicator = (topotip_indicator)number,
                      .share = rule->weight / total,
                      .follows_count = rule->follows_count,
                      .erratic = rule->deviation > 0,
                      .clean_steps_only = number == TOPOTIP_LENGTH,
                      .warns = rule->warns};
}

topotip_status tt_gather_evidence(const topotip_series *series, const topotip_settings *settings,
                                  tt_arena *arena, tt_evidence *evidence) {
    *evidence = (tt_evidence){.series = series,
                              .settings = settings,
                              .trials = (double)settings->groups,
                              .curve_count = FIRST_MOMENT + series->moment_count};
    evidence->rows = TT_NEW(arena, const topotip_row *, series->row_count);
    evidence->log_points = TT_NEW(arena, double, series->row_count);
    evidence->curves = TT_NEW(arena, tt_curve, evidence->curve_count);
    double *storage = TT_NEW(arena, double, 2 * evidence->curve_count * series->row_count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (const topotip_row *row = series->rows; row < series->rows + series->row_count; row++)
        if (tt_is_evidence(row)) {
            evidence->log_points[evidence->frames] = log(row->profile.effective_points);
            evidence->rows[evidence->frames++] = row;
        }
    double parts = 0;
    for (size_t k = 0; k < series->moment_count; k++)
        parts += part_of(&series->moments[k]);
    for (size_t number = 0; number < evidence->curve_count; number++) {
        tt_curve *curve = &evidence->curves[number];
        *curve = describe_curve(series, number, parts);
        curve->values = storage + 2 * number * evidence->frames;
        curve->variances = curve->values + evidence->frames;
        if (number == LONGEST_AXIS || number == SHORTEST_AXIS)
            continue; /* tt_read_common_axes fills these */
        for (size_t frame = 0; frame < evidence->frames; frame++) {
            if (curve->moment)
                read_moment(evidence, frame, curve);
            else
                read_indicator(evidence, frame, curve);
        }
    }
    return tt_read_common_axes(evidence, &evidence->curves[LONGEST_AXIS],
                               &evidence->curves[SHORTEST_AXIS]);
}

bool tt_is_short(const tt_evidence *evidence) {
    return evidence->frames < TT_SHORTEST_SERIES;
}

double tt_raw_value(const tt_evidence *evidence, const tt_curve *curve, size_t frame) {
    const topotip_row *row = evidence->rows[frame];
    return curve->moment ? row->moments[curve->moment - evidence->series->moments].value
                         : row->values[curve->indicator];
}
