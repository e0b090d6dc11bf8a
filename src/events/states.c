#include "events/states.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/statistics.h"
#include "base/work.h"
#include "events/sampling.h"

/* In a long series, fewer frames between two changes are only a part of the way. */
enum { SHORTEST_REST = 3 };

/* Two stretches with fewer frames than this in all cannot show their own noise. */
enum { FRAMES_FOR_NOISE = 8 };

/* A difference tells two stretches apart only from this many deviations of one frame on. An event
 * needs about as much. */
static const double LEAST_EFFECT = 1.5;

/* A curve wanders if its frames' scatter is this many times that of its steps. Two stretches show
 * little of how far it goes, so unless an event rests on it, it must differ by more. */
static const double WANDERING = 1.5, LEAST_WANDERING_EFFECT = 4;

/* A curve that hardly varies is given this share of its sampling variance. */
static const double LEAST_VARIANCE = 0.01;

/* The chance that a return is taken for a new state. */
static const double LEVEL = 0.01;

/* Of one curve, over the frames of a stretch in which it says something. */
typedef struct level {
    double frames, mean, sampling;
    double scatter, jitter; /* sums of squares: about the mean, and half those of the steps */
} level;

typedef struct stretch {
    tt_span span;
    level *levels; /* per curve */
} stretch;

static level level_of(const tt_curve *curve, tt_span span) {
    level found = {0};
    double last = 0;
    for (size_t t = span.start; t < span.end; t++) {
        if (!isfinite(curve->variances[t]))
            continue;
        const double value = curve->values[t], gap = value - found.mean;
        found.jitter += found.frames > 0 ? tt_square(value - last) / 2 : 0;
        found.frames++;
        found.mean += gap / found.frames; /* Welford's update */
        found.scatter += gap * (value - found.mean);
        found.sampling += (curve->variances[t] - found.sampling) / found.frames;
        last = value;
    }
    return found;
}

/* The log p-value of the two means, for a first-order autoregression with the scatter and the steps
 * that the two stretches show. A mean of n frames then has (1 + r) / (1 - r) times the variance. */
static double log_p_of_levels(level a, level b, bool bears_an_event) {
    const double freedom = a.frames + b.frames - 2, sampling = (a.sampling + b.sampling) / 2;
    const double scatter = a.scatter + b.scatter, jitter = a.jitter + b.jitter;
    double variance = fmax(freedom > 0 ? scatter / freedom : 0, LEAST_VARIANCE * sampling);
    double inflation = jitter > 0 ? fmax(2 * scatter / jitter - 1, 1) : 1;
    const bool is_short = a.frames + b.frames < FRAMES_FOR_NOISE;
    if (is_short) {
        variance = fmax(variance, sampling);
        inflation = 1;
    }
    const double effect = fabs(b.mean - a.mean) / sqrt(variance);
    const bool is_doubtful = !bears_an_event && !is_short && scatter > WANDERING * jitter;
    if (effect < (is_doubtful ? LEAST_WANDERING_EFFECT : LEAST_EFFECT))
        return 0;
    const double t = effect / sqrt(fmin(inflation / a.frames, 1) + fmin(inflation / b.frames, 1));
    return tt_log_normal_tail(is_short ? t : tt_t_to_z(t, freedom));
}

static bool is_compared(const tt_curve *curve) {
    const bool is_count = curve->indicator < TOPOTIP_SIZE;
    return is_count || (curve->share > 0 && !curve->erratic && !curve->turns);
}

static bool bears_an_event(const tt_list *changes, const tt_curve *curve) {
    for (size_t i = 0; i < changes->count; i++)
        if (tt_change_at(changes, i)->curve == curve)
            return true;
    return false;
}

/* The least log p-value of any curve, allowing for their number. */
static double log_p_of_stretches(const tt_evidence *evidence, const tt_list *changes,
                                 const stretch *a, const stretch *b) {
    const bool count_changed = tt_count_change(evidence, a->span, b->span) > 0;
    double least = 0, trials = 1;
    for (size_t k = 0; k < evidence->curve_count; k++) {
        const tt_curve *curve = &evidence->curves[k];
        if (!is_compared(curve) || (count_changed && curve->follows_count) ||
            a->levels[k].frames == 0 || b->levels[k].frames == 0)
            continue;
        least = fmin(least,
                     log_p_of_levels(a->levels[k], b->levels[k], bears_an_event(changes, curve)));
        trials++;
    }
    return least + log(trials);
}

/* The states so far, each by its longest stretch. */
typedef struct catalogue {
    stretch *states;
    size_t count;
} catalogue;

/* The earlier state that is most like a stretch, or a new one. `excluded` may be TOPOTIP_NONE. */
static size_t classify(const tt_evidence *evidence, const tt_list *changes, catalogue *known,
                       stretch added, size_t excluded) {
    size_t best = known->count;
    double highest = log(LEVEL);
    for (size_t state = 0; state < known->count; state++) {
        const double log_p = log_p_of_stretches(evidence, changes, &known->states[state], &added);
        if (state != excluded && log_p > highest) {
            highest = log_p;
            best = state;
        }
    }
    if (best == known->count)
        known->states[known->count++] = added;
    else if (tt_length(added.span) > tt_length(known->states[best].span))
        known->states[best] = added;
    return best;
}

/* The first frames from `start` on that no change lies within or between. */
static tt_span next_rest(const tt_evidence *evidence, const tt_list *changes, size_t start) {
    tt_span rest = {start, evidence->frames};
    for (size_t i = 0; i < changes->count;) {
        const tt_ramp bounds = tt_change_at(changes, i)->bounds;
        i++;
        if (bounds.last_old < rest.start && rest.start < bounds.first_new) {
            rest = (tt_span){bounds.first_new, evidence->frames};
            i = 0; /* a change that was passed over may hold the new start */
        } else if (bounds.last_old >= rest.start) {
            rest.end = tt_min(rest.end, bounds.last_old + 1);
        }
    }
    return rest;
}

static size_t count_changes_between(const tt_list *changes, tt_span earlier, tt_span later) {
    size_t count = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const tt_ramp bounds = tt_change_at(changes, i)->bounds;
        count += bounds.last_old + 1 >= earlier.end && bounds.first_new <= later.start;
    }
    return count;
}

static bool is_in_passing(const tt_evidence *evidence, tt_span span) {
    return !tt_is_short(evidence) && tt_length(span) < SHORTEST_REST && span.start > 0 &&
           span.end < evidence->frames;
}

/* With the rows between, which are reconstructed or have too few points, and those beyond an end.
 */
static void label_rows(const tt_evidence *evidence, tt_span span, size_t state, size_t *states) {
    const topotip_series *series = evidence->series;
    const size_t first = span.start > 0 ? (size_t)(evidence->rows[span.start] - series->rows) : 0;
    const size_t last = span.end < evidence->frames
                            ? (size_t)(evidence->rows[span.end - 1] - series->rows)
                            : series->row_count - 1;
    for (size_t row = first; row <= last; row++)
        states[row] = state;
}

static topotip_status find_states(const tt_evidence *evidence, const tt_list *changes,
                                  tt_arena *scratch, size_t *states, size_t *state_count) {
    catalogue known = {.states = TT_NEW(scratch, stretch, changes->count + 1)};
    tt_span previous = {0};
    size_t state = TOPOTIP_NONE;
    for (tt_span span = {0}; span.end < evidence->frames;) {
        TT_TRY(tt_check_cancel(evidence->settings->cancel));
        span = next_rest(evidence, changes, span.end);
        if (is_in_passing(evidence, span))
            continue;
        const stretch added = {span, TT_NEW(scratch, level, evidence->curve_count)};
        if (scratch->failed)
            return TOPOTIP_NO_MEMORY;
        for (size_t k = 0; k < evidence->curve_count; k++)
            added.levels[k] = level_of(&evidence->curves[k], span);
        /* One event has told the two apart already. A second may have undone it. */
        const bool differs = count_changes_between(changes, previous, span) == 1;
        state = classify(evidence, changes, &known, added, differs ? state : TOPOTIP_NONE);
        label_rows(evidence, span, state, states);
        previous = span;
    }
    *state_count = known.count;
    return TOPOTIP_OK;
}

topotip_status tt_find_states(const tt_evidence *evidence, const tt_list *changes, size_t *states,
                              size_t *state_count) {
    for (size_t row = 0; row < evidence->series->row_count; row++)
        states[row] = changes->count > 0 ? TOPOTIP_NONE : 0;
    *state_count = 1;
    if (changes->count == 0)
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    const topotip_status status = find_states(evidence, changes, &scratch, states, state_count);
    tt_release(scratch);
    return status;
}
