#include "events/description.h"

#include <math.h>

#include "base/numbers.h"
#include "events/sampling.h"

/* A level is taken from up to so many frames beside the change, while they stay within so many
 * deviations of it. Their noise takes a few frames to show. */
enum { LEVEL_FRAMES = 10, MIN_FOR_NOISE = 6 };
static const double LEVEL_WITHIN = 3.5;

/* An indicator has moved if by this many standard errors and deviations. */
static const double MOVED_Z = 3, MOVED_EFFECT = 1;

/* A curve that hardly varies is given this share of its sampling deviation as its noise. */
static const double MIN_NOISE = 0.1;

/* An event is reported as one of `order` if that reaches ORDERED on one side, and changes by
 * ORDER_CHANGE in its logarithm, by ORDER_EFFECT deviations, and by ORDER_OVER_SIZE times as much
 * as the size. The last is because order follows size on a grid of pixels. */
static const double ORDERED = 0.3, ORDER_CHANGE = 0.1, ORDER_EFFECT = 2.5, ORDER_OVER_SIZE = 3;

/* Otherwise it is reported by the first of these curves whose effect is at least its `share` of the
 * largest. They are the easiest to understand. Elongation is first, with a low share, since a
 * stretch moves the size more than it does the elongation. */
static const struct {
    topotip_indicator indicator;
    double share;
} PLAIN_CURVES[] = {{TOPOTIP_ELONGATION, 0.35}, {TOPOTIP_SIZE, 0.5}, {TOPOTIP_HOLLOWNESS, 0.7}};

typedef struct sides {
    tt_span before, after;
} sides;

static sides sides_of(tt_span extent, tt_ramp ramp, size_t before, size_t after) {
    const size_t end = ramp.last_old + 1;
    return (sides){{end - tt_min(before, end - extent.start), end},
                   {ramp.first_new, tt_min(ramp.first_new + after, extent.end)}};
}

/* The standard deviation of one frame's noise about the change. A step in a long series is measured
 * by the series' own noise, and any other change by at least that of sampling. */
static double noise_of(const tt_evidence *evidence, const tt_curve *curve, sides levels,
                       bool gradual) {
    tt_window w = {0}, later;
    tt_fill_window(evidence, curve, levels.before, LEVEL_FRAMES, &w);
    tt_fill_window(evidence, curve, levels.after, LEVEL_FRAMES, &later);
    for (size_t i = 0; i < later.count; i++)
        w.blocks[w.count++] = later.blocks[i];
    if (w.count == 0)
        return INFINITY;
    const double sampling = sqrt(tt_merge_blocks(&w, 0, w.count).variance);
    const bool by_sampling = tt_is_short(evidence) || gradual || curve->indicator < TOPOTIP_SIZE;
    return fmax(w.count > MIN_FOR_NOISE ? tt_window_noise(&w) : sampling,
                by_sampling ? sampling : MIN_NOISE * sampling);
}

/* How many frames, going away from the change, lie level with the first of them. */
static size_t level_frames(const tt_curve *curve, tt_span side, bool backwards, double noise) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < tt_length(side); i++) {
        const size_t t = backwards ? side.end - 1 - i : side.start + i;
        if (!isfinite(curve->variances[t]))
            continue;
        if (count > 1 && fabs(curve->values[t] - sum / count) > LEVEL_WITHIN * noise)
            return i;
        sum += curve->values[t];
        count++;
    }
    return tt_length(side);
}

typedef struct comparison {
    sides sides;
    double change, effect, z;
} comparison;

/* Of the levels just beside the change, so that a drift under it does not add to it. */
static comparison compare(const tt_evidence *evidence, const tt_curve *curve, tt_span extent,
                          const tt_change *change) {
    const size_t most =
        change->gradual ? tt_min(1 + tt_width(change->ramp) / 4, LEVEL_FRAMES) : LEVEL_FRAMES;
    const sides widest = sides_of(extent, change->ramp, most, most);
    const double noise = noise_of(evidence, curve, widest, change->gradual);
    const size_t before = level_frames(curve, widest.before, true, noise);
    const size_t after = level_frames(curve, widest.after, false, noise);
    comparison compared = {.sides = sides_of(extent, change->ramp, before, after)};
    compared.change =
        tt_compare_frames(evidence, curve, compared.sides.before, compared.sides.after).change;
    compared.effect = fabs(compared.change) / noise;
    compared.z = compared.effect / sqrt(1 / (double)before + 1 / (double)after);
    return compared;
}

static double mean_raw_value(const tt_evidence *evidence, const tt_curve *curve, tt_span span) {
    double sum = 0, count = 0;
    for (size_t t = span.start; t < span.end; t++)
        if (isfinite(curve->variances[t])) {
            sum += tt_raw_value(evidence, curve, t);
            count++;
        }
    return count > 0 ? sum / count : tt_raw_value(evidence, curve, span.start);
}

static bool is_change_of_order(const tt_evidence *evidence, const comparison *moves) {
    const tt_curve *order = &evidence->curves[TOPOTIP_ORDER];
    const comparison compared = moves[TOPOTIP_ORDER];
    return fmax(mean_raw_value(evidence, order, compared.sides.before),
                mean_raw_value(evidence, order, compared.sides.after)) >= ORDERED &&
           compared.effect >= ORDER_EFFECT && fabs(compared.change) >= ORDER_CHANGE &&
           fabs(compared.change) >= ORDER_OVER_SIZE * fabs(moves[TOPOTIP_SIZE].change);
}

static const tt_curve *plainest_curve(const tt_evidence *evidence, tt_span extent,
                                      const tt_change *change) {
    const sides levels = sides_of(extent, change->ramp, LEVEL_FRAMES, LEVEL_FRAMES);
    const bool count_changed = tt_count_change(evidence, levels.before, levels.after) > 0;
    comparison moves[TOPOTIP_PROFILE_SIZE] = {0};
    const tt_curve *clearest =
        change->curve->turns ? &evidence->curves[TOPOTIP_ELONGATION] : change->curve;
    double largest = compare(evidence, clearest, extent, change).effect;
    for (topotip_indicator k = TOPOTIP_SIZE; k < TOPOTIP_LONGEST_BAR; k++) {
        if (!(count_changed && evidence->curves[k].follows_count))
            moves[k] = compare(evidence, &evidence->curves[k], extent, change);
        if (moves[k].effect > largest && k != TOPOTIP_PERSISTENCE && k != TOPOTIP_LENGTH) {
            largest = moves[k].effect;
            clearest = &evidence->curves[k];
        }
    }
    if (is_change_of_order(evidence, moves))
        return &evidence->curves[TOPOTIP_ORDER];
    if (clearest->moment && !tt_is_a_size(clearest->moment))
        return clearest;
    for (size_t i = 0; i < sizeof PLAIN_CURVES / sizeof *PLAIN_CURVES; i++) {
        const comparison compared = moves[PLAIN_CURVES[i].indicator];
        if (compared.effect >= PLAIN_CURVES[i].share * largest && compared.z >= MOVED_Z)
            return &evidence->curves[PLAIN_CURVES[i].indicator];
    }
    return clearest;
}

/* A change of waveform has no curve of its own, so it starts from the moment that moved most. */
static void choose_moment(const tt_evidence *evidence, tt_span extent, tt_change *change) {
    double largest = 0;
    for (size_t k = 0; k < evidence->curve_count; k++) {
        const tt_curve *curve = &evidence->curves[k];
        const double effect = curve->moment ? compare(evidence, curve, extent, change).effect : 0;
        if (effect > largest) {
            largest = effect;
            change->curve = curve;
        }
    }
}

void tt_choose_curve(const tt_evidence *evidence, tt_span extent, tt_change *change) {
    if (change->topological)
        return;
    if (change->is_of_waveform)
        choose_moment(evidence, extent, change);
    change->curve = plainest_curve(evidence, extent, change);
    change->rose = compare(evidence, change->curve, extent, change).change > 0;
}

/* Twice the frame at which the curve's own ramp is half-way. */
static size_t own_midpoint(const tt_evidence *evidence, const tt_curve *curve, tt_span extent) {
    tt_window w;
    tt_fill_window(evidence, curve, extent, TT_BLOCKS, &w);
    if (w.count < 2)
        return extent.start + extent.end - 1;
    tt_sums sums;
    tt_sum_window(&w, &sums);
    const tt_ramp ramp = tt_ramp_in_frames(&w, tt_fit_ramp(&sums));
    return ramp.last_old + ramp.first_new;
}

/* Judged between the two ends of `extent`, so that an indicator which moved first is listed too. */
static bool has_moved(const tt_evidence *evidence, const tt_curve *curve, tt_span extent,
                      const tt_change *change) {
    const comparison near = compare(evidence, curve, extent, change);
    const tt_contrast whole =
        tt_compare_frames(evidence, curve, (tt_span){extent.start, change->ramp.last_old + 1},
                          (tt_span){change->ramp.first_new, extent.end});
    return (near.z >= MOVED_Z && near.effect >= MOVED_EFFECT) ||
           (whole.z >= MOVED_Z && whole.effect >= MOVED_EFFECT);
}

/* In the order of their own ramps' midpoints. The total and the objective are sums of
 * the others. */
static void list_moved_indicators(const tt_evidence *evidence, tt_span extent,
                                  const tt_change *change, topotip_event *event) {
    size_t midpoints[TOPOTIP_INDICATORS];
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
        const tt_curve *curve = &evidence->curves[k];
        if (k == TOPOTIP_TOTAL || k == TOPOTIP_OBJECTIVE ||
            !topotip_is_measured(k, evidence->settings) ||
            (curve != change->curve && !has_moved(evidence, curve, extent, change)))
            continue;
        const size_t midpoint = own_midpoint(evidence, curve, extent);
        size_t place = event->moved_count;
        event->moved_count++;
        for (; place > 0 && midpoints[place - 1] > midpoint; place--) {
            midpoints[place] = midpoints[place - 1];
            event->moved[place] = event->moved[place - 1];
        }
        midpoints[place] = midpoint;
        event->moved[place] = k;
    }
}

topotip_event tt_describe_change(const tt_evidence *evidence, tt_span extent,
                                 const tt_change *change) {
    const comparison compared = compare(evidence, change->curve, extent, change);
    const size_t doubled_middle = change->ramp.last_old + change->ramp.first_new;
    topotip_event event = {
        .kind = change->topological ? TOPOTIP_TOPOLOGICAL : TOPOTIP_GEOMETRIC,
        .evidence = change->curve->indicator,
        .moment = change->curve->moment,
        .before = mean_raw_value(evidence, change->curve, compared.sides.before),
        .after = mean_raw_value(evidence, change->curve, compared.sides.after),
        .features_before = change->features_before,
        .features_after = change->features_after,
        .time = (evidence->rows[doubled_middle / 2]->time +
                 evidence->rows[(doubled_middle + 1) / 2]->time) /
                2,
        .earliest = evidence->rows[change->bounds.last_old]->time,
        .latest = evidence->rows[change->bounds.first_new]->time,
        .frame_before = evidence->rows[change->bounds.last_old]->time,
        .frame_after = evidence->rows[change->bounds.first_new]->time,
        .is_of_waveform = change->is_of_waveform,
        .p_value = fmax(exp(change->log_p), TOPOTIP_LEAST_P_VALUE),
        .effect = compared.effect,
        .gradual = change->gradual,
    };
    list_moved_indicators(evidence, extent, change, &event);
    return event;
}
