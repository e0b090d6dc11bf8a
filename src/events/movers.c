#include "events/movers.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"

static const double LEAST_Z = 3, LEAST_EFFECT = 1;

/* The indicator over a window of at least three frames, with its noise read from second
 * differences. The reference's own distortions are only the floor, so a neighbour's stand in. */
static tt_signal read_window(const tt_record *record, topotip_indicator indicator, tt_span window,
                             double *values, double *variances) {
    const size_t count = tt_length(window);
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const topotip_row *const *row = &record->rows[window.start + i];
        if (*row == record->reference && tt_is_distortion(indicator))
            row += i + 1 < count ? 1 : -1;
        values[i] = (*row)->values[indicator];
        largest = fmax(largest, values[i]);
    }
    for (size_t i = 0; i < count; i++)
        values[i] /= largest > 0 ? largest : 1;
    for (size_t i = 0; i + 2 < count; i++)
        variances[i] = fabs(values[i] - 2 * values[i + 1] + values[i + 2]);
    const double variance = tt_square(tt_median(variances, count - 2) / 0.6745) / 6 + 1e-12;
    for (size_t i = 0; i < count; i++)
        variances[i] = variance;
    return (tt_signal){values, variances};
}

/* Keeps the list in the order of the ramps' midpoints. */
static void insert_mover(topotip_event *event, size_t *midpoints, topotip_indicator indicator,
                         tt_ramp ramp) {
    const size_t midpoint = ramp.last_old + ramp.first_new;
    size_t place = event->moved_count++;
    for (; place > 0 && midpoints[place - 1] > midpoint; place--) {
        midpoints[place] = midpoints[place - 1];
        event->moved[place] = event->moved[place - 1];
    }
    midpoints[place] = midpoint;
    event->moved[place] = indicator;
}

static topotip_status find_movers(const tt_record *record, const tt_span *plateaus, tt_ramp ramp,
                                  tt_arena *arena, topotip_event *event) {
    const tt_span window = {plateaus[0].start, plateaus[1].end};
    const size_t origin = window.start, count = tt_length(window);
    const tt_span before = {0, plateaus[0].end - origin},
                  after = {plateaus[1].start - origin, count};
    const tt_ramp guess = {ramp.last_old - origin, ramp.first_new - origin};
    double *values = TT_NEW(arena, double, count), *variances = TT_NEW(arena, double, count);
    size_t midpoints[TOPOTIP_INDICATORS];
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS && !arena->failed; k++) {
        if (k == event->evidence)
            insert_mover(event, midpoints, k, guess);
        if (k == event->evidence || !tt_is_listed(k) || count < 3)
            continue;
        const tt_signal signal = k < TOPOTIP_LONGEST_BAR
                                     ? (tt_signal){record->signals[k].values + origin,
                                                   record->signals[k].variances + origin}
                                     : read_window(record, k, window, values, variances);
        const tt_contrast contrast = tt_compare_spans(signal, before, after);
        if (contrast.z < LEAST_Z || contrast.effect < LEAST_EFFECT)
            continue;
        tt_family alone;
        TT_TRY(tt_prepare_family(&signal, 1, count, arena, &alone));
        insert_mover(event, midpoints, k, tt_fit_ramp(&alone, (tt_span){0, count}, guess));
    }
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

topotip_status tt_list_movers(const tt_record *record, const tt_span *plateaus, tt_ramp ramp,
                              topotip_event *event) {
    tt_arena arena = {0};
    const topotip_status status = find_movers(record, plateaus, ramp, &arena, event);
    tt_release(arena);
    return status;
}
