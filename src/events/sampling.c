#include "events/sampling.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"
#include "series/timeline.h"

/* A variance that is estimated from points with long tails has about a third as many degrees of
 * freedom as there are points. */
static const double POINTS_PER_FREEDOM = 3;

/* A smaller change in the number of points moves no measure by more than a fraction of
 * its noise. */
static const double SLIGHT_COUNT_CHANGE = 0.03;

/* A scatter exceeds its expectation by up to this many of its standard errors by chance. */
static const double CHANCE_SCATTER = 3;

/* The lag-1 autocorrelation of a few dozen independent values is hardly ever more than this. */
static const double MAX_CORRELATION = 0.42;

/* Half the summed squares of the steps between blocks, each of which estimates the white noise. */
static double jitter_in(const tt_window *window, tt_span span) {
    double sum = 0;
    for (size_t i = span.start + 1; i < span.end; i++)
        sum += tt_square(window->blocks[i].value - window->blocks[i - 1].value) / 2;
    return sum;
}

/* Tracked points keep their sampling error for good. A signal's windows have new points once they
 * no longer overlap, so the error averages out. That counts only where there are frames enough to
 * be tested against sways too. */
static double lasting_share(const tt_window *window, double blocks, double all_blocks) {
    const double per_block = (double)window->frames_per_block;
    if (window->overlap == 0 || all_blocks * per_block < TT_SHORTEST_SERIES)
        return 1;
    return fmin(window->overlap / (blocks * per_block), 1);
}

/* Sampling noise is split into a white part, which averaging frames reduces, and a slow part, which
 * it does not. The steps between blocks estimate the white part. They are counted as one more than
 * there are, which shrinks that part and so makes the test conservative in short stretches. */
tt_contrast tt_compare_blocks(const tt_window *window, tt_span before, tt_span after) {
    const tt_block a = tt_merge_blocks(window, before.start, before.end);
    const tt_block b = tt_merge_blocks(window, after.start, after.end);
    const double counts[] = {(double)tt_length(before), (double)tt_length(after)};
    const double steps = counts[0] + counts[1] - 2, per_block = (double)window->frames_per_block;
    const double sampling = (a.variance + b.variance) / 2;
    const double white = (jitter_in(window, before) + jitter_in(window, after)) / (steps + 1);
    const double slow = fmax(sampling - white * per_block, 0);
    const double lasting = lasting_share(window, counts[0], (double)window->count) +
                           lasting_share(window, counts[1], (double)window->count);
    const double variance = lasting * slow + white * (1 / counts[0] + 1 / counts[1]);
    const double change = b.value - a.value;
    const double points = fmin(a.points / counts[0], b.points / counts[1]) / per_block;
    const double freedom = 2 * points / POINTS_PER_FREEDOM + steps;
    return (tt_contrast){change, fabs(change) / sqrt(slow + white * per_block),
                         tt_t_to_z(change / sqrt(variance), freedom)};
}

tt_contrast tt_compare_frames(const tt_evidence *evidence, const tt_curve *curve, tt_span before,
                              tt_span after) {
    enum { HALF = TT_BLOCKS / 2 };
    /* Both sides get blocks of the length that the longer one needs. */
    const size_t length = (tt_max(tt_length(before), tt_length(after)) + HALF - 1) / HALF;
    tt_window window, later;
    tt_fill_window(evidence, curve, before, (tt_length(before) + length - 1) / length, &window);
    tt_fill_window(evidence, curve, after, (tt_length(after) + length - 1) / length, &later);
    if (window.count == 0 || later.count == 0)
        return (tt_contrast){0};
    const size_t middle = window.count;
    for (size_t i = 0; i < later.count; i++)
        window.blocks[window.count++] = later.blocks[i];
    window.frames_per_block = tt_max(window.frames_per_block, later.frames_per_block);
    return tt_compare_blocks(&window, (tt_span){0, middle}, (tt_span){middle, window.count});
}

double tt_sampling_z(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                     tt_span before, tt_span after) {
    const double z = tt_compare_blocks(window, before, after).z;
    if (!evidence->is_paired || !curve->paired_variances)
        return z;
    const tt_block *a = &window->blocks[before.end - 1], *b = &window->blocks[after.start];
    const double variance = curve->paired_variances[a->first * evidence->frames + b->first];
    return fmax(z, tt_t_to_z((b->value - a->value) / sqrt(variance),
                             2 * fmin(a->points, b->points) / POINTS_PER_FREEDOM));
}

static double scatter_in(const tt_window *window, tt_span span) {
    const double mean = tt_merge_blocks(window, span.start, span.end).value;
    double sum = 0;
    for (size_t i = span.start; i < span.end; i++)
        sum += tt_square(window->blocks[i].value - mean);
    return sum;
}

bool tt_are_like_samples(const tt_window *window, const tt_span *stretches, size_t count) {
    double scatter = 0, jitter = 0;
    for (const tt_span *stretch = stretches; stretch < stretches + count; stretch++) {
        const double freedom = (double)tt_length(*stretch) - 1, own = scatter_in(window, *stretch);
        double expected = 0;
        for (size_t i = stretch->start; i < stretch->end; i++)
            expected += window->blocks[i].variance / (double)window->frames_per_block;
        if (own > expected * (1 + CHANCE_SCATTER * sqrt(2 / freedom)))
            return false;
        scatter += own;
        jitter += jitter_in(window, *stretch);
    }
    return jitter >= (1 - MAX_CORRELATION) * scatter;
}

/* The roughness is a median, which has about a third of a mean's degrees of freedom. */
bool tt_is_as_rough_as_sampling(const tt_window *window) {
    const double expected =
        tt_merge_blocks(window, 0, window->count).variance / (double)window->frames_per_block;
    const double chance = 1 + CHANCE_SCATTER * sqrt(2 * 3 / (double)window->count);
    return tt_square(tt_window_roughness(window)) <= expected * chance * chance;
}

static double mean_over(const double *values, tt_span span) {
    double sum = 0;
    for (size_t t = span.start; t < span.end; t++)
        sum += values[t];
    return sum / (double)tt_length(span);
}

double tt_count_change(const tt_evidence *evidence, tt_span before, tt_span after) {
    const double change =
        fabs(mean_over(evidence->log_points, after) - mean_over(evidence->log_points, before));
    if (change < SLIGHT_COUNT_CHANGE)
        return 0;
    tt_window counts = {0};
    for (size_t t = before.end - tt_min(tt_length(before), TT_BLOCKS / 2); t < before.end; t++)
        counts.blocks[counts.count++].value = evidence->log_points[t];
    for (size_t t = after.start; t < after.end && counts.count < TT_BLOCKS; t++)
        counts.blocks[counts.count++].value = evidence->log_points[t];
    /* A few frames cannot show that their counts vary by chance. */
    const double noise = counts.count < 8 ? 0 : tt_window_noise(&counts);
    const double error = noise * sqrt(1 / (double)tt_length(before) + 1 / (double)tt_length(after));
    return change > 2 * error ? change : 0;
}
