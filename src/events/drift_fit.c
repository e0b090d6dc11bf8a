#include "events/drift_fit.h"

#include <math.h>

#include "base/numbers.h"
#include "events/sampling.h"
#include "series/timeline.h"

enum { FRAMES_PER_MEMORY = 4, MIN_BLOCKS = 6 };

/* A short series is tested against sampling alone, and a change must not be lost by adding frames
 * to it. So while the noise is no rougher than sampling, the memory that is allowed for grows
 * linearly from 0, and reaches its full length at FULL_MEMORY_FRAMES. */
enum { FULL_MEMORY_FRAMES = 40 };

/* Growth that levels off or takes off is 1 - exp(-rate t), for t from 0 to 1. Each rate fits those
 * within a factor of 1.4 of it well. */
static const double RATES[] = {2.5, 5, 10, -2.5, -5, -10};

/* A curved drift goes on past its ramp, so the window's outer parts are compared too: one block in
 * so many at each end. */
enum { BLOCKS_PER_END = 8 };

/* A block that is short of its end's level by this many standard deviations, and by this share of
 * the whole change, is still on the way. */
static const double STILL_MOVING = 3, VISIBLE_SHARE = 0.03;

static tt_span first_part(const tt_window *window) {
    return (tt_span){0, tt_max(window->count / BLOCKS_PER_END, 1)};
}

static tt_span last_part(const tt_window *window) {
    return (tt_span){window->count - tt_length(first_part(window)), window->count};
}

tt_drift tt_test_ramp(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                      tt_ramp ramp) {
    const tt_span before = {0, ramp.last_old + 1}, after = {ramp.first_new, window->count};
    tt_drift drift = {.ramp = ramp, .rose = tt_compare_blocks(window, before, after).change > 0};
    const tt_span frames[] = {
        {window->blocks[0].first, window->blocks[ramp.last_old].last + 1},
        {window->blocks[after.start].first, window->blocks[window->count - 1].last + 1}};
    const double z =
        fmax(tt_sampling_z(evidence, curve, window, before, after),
             tt_sampling_z(evidence, curve, window, first_part(window), last_part(window)));
    const bool beyond_count =
        !curve->follows_count && (z >= TT_BEYOND_COUNT || tt_is_short(evidence));
    if (beyond_count || tt_count_change(evidence, frames[0], frames[1]) == 0)
        drift.z = z;
    return drift;
}

tt_drift tt_fit_drift(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window) {
    tt_sums sums;
    tt_sum_window(window, &sums);
    return tt_test_ramp(evidence, curve, window, tt_fit_ramp(&sums));
}

/* A smooth sway can pass for any slow change, so it is allowed only a quarter of the
 * window itself. */
tt_memory tt_longest_memory(const tt_window *window, size_t frames) {
    const size_t own = window->blocks[window->count - 1].last + 1 - window->blocks[0].first;
    const size_t smooth = tt_min(frames, tt_max(own, FULL_MEMORY_FRAMES));
    double share = 1.0 / FRAMES_PER_MEMORY;
    if (frames < FULL_MEMORY_FRAMES && tt_is_as_rough_as_sampling(window))
        share *= (double)(tt_max(frames, TT_SHORTEST_SERIES) + 1 - TT_SHORTEST_SERIES) /
                 (FULL_MEMORY_FRAMES + 1 - TT_SHORTEST_SERIES);
    return (tt_memory){share * (double)frames, share * (double)smooth};
}

/* The weighted sum of squares that regression on `form` explains. */
static double explained_ss_of(const tt_window *window, const double *form) {
    const double level = tt_merge_blocks(window, 0, window->count).value;
    double points = 0, x = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < window->count; i++) {
        const tt_block *block = &window->blocks[i];
        points += block->points;
        x += block->points * form[i];
        xx += block->points * form[i] * form[i];
        xy += block->points * form[i] * (block->value - level);
    }
    return xy * xy / (xx - x * x / points);
}

double tt_drift_odds(const tt_window *window, tt_ramp ramp, tt_memory memory) {
    if (window->count < MIN_BLOCKS)
        return -INFINITY;
    const double length = (double)window->frames_per_block;
    tt_hypothesis best = {.memory = {memory.rough / length, memory.smooth / length},
                          .noisiness = 1};
    for (size_t i = 0; i < window->count; i++)
        best.form[i] = tt_ramp_height(ramp, i);
    /* A penalty for having fitted the ramp's ends: the sharper it is, the more places it could have
     * had. */
    double penalty = 1.5 * log((double)window->count / (double)tt_width(ramp));
    double most = explained_ss_of(window, best.form);
    for (size_t k = 0; k < sizeof RATES / sizeof *RATES; k++) {
        tt_hypothesis curved = best;
        const double decay = exp(-fabs(RATES[k]) / (double)(window->count - 1));
        double height = 1;
        for (size_t i = 0; i < window->count; i++) {
            curved.form[RATES[k] > 0 ? i : window->count - 1 - i] = height;
            height *= decay;
        }
        const double saved = explained_ss_of(window, curved.form);
        if (saved > most) {
            most = saved;
            best = curved;
            penalty = 0;
        }
    }
    return tt_log_odds(window, &best) - penalty;
}

tt_change tt_date_drift(const tt_window *window, tt_drift drift) {
    const tt_block first = tt_merge_blocks(window, 0, first_part(window).end);
    const tt_block last = tt_merge_blocks(window, last_part(window).start, window->count);
    const double sign = drift.rose ? 1 : -1;
    const double sampling = fmax(first.variance, last.variance) / (double)window->frames_per_block;
    const double noise =
        window->count < MIN_BLOCKS ? sqrt(sampling) : fmin(tt_window_noise(window), sqrt(sampling));
    const double shown = window->count < TT_SHORTEST_SERIES ? 0 : tt_window_roughness(window);
    const double short_of = fmax(STILL_MOVING * fmax(sqrt(sampling), shown),
                                 VISIBLE_SHARE * fabs(last.value - first.value));
    tt_sums sums;
    tt_sum_window(window, &sums);
    const tt_dating dating = tt_date_ramp(&sums, drift.ramp, noise * noise);
    tt_ramp extent = dating.ramp;
    while (extent.last_old > 0 &&
           sign * (window->blocks[extent.last_old].value - first.value) > short_of)
        extent.last_old--;
    while (extent.first_new + 1 < window->count &&
           sign * (last.value - window->blocks[extent.first_new].value) > short_of)
        extent.first_new++;
    const tt_ramp bounds = tt_ramp_hull(extent, dating.bounds);
    return (tt_change){.ramp = tt_ramp_in_frames(window, extent),
                       .bounds = tt_ramp_in_frames(window, bounds),
                       .rose = drift.rose};
}
