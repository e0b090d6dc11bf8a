#include "events/window.h"

#include <math.h>

#include "base/numbers.h"
#include "base/statistics.h"

/* In standard deviations from the running median. Normal noise gets there once in 10,000 blocks. */
static const double SPIKE = 4.5;

/* An end block is no spike if the curve goes on the same way, by this many deviations in two more
 * blocks. */
static const double STILL_MOVING = 3;

/* Where more than one block in so many stands out, that is what the noise is like. */
enum { BLOCKS_PER_SPIKE = 5 };

/* The median size of the difference of two standard normal deviates. */
static const double MEDIAN_DIFFERENCE = 0.9539;

void tt_fill_window(const tt_evidence *evidence, const tt_curve *curve, tt_span span, size_t most,
                    tt_window *window) {
    size_t usable = 0;
    for (size_t t = span.start; t < span.end; t++)
        if (isfinite(curve->variances[t]))
            usable++;
    window->frames_per_block = tt_max((usable + most - 1) / most, 1);
    window->count = (usable + window->frames_per_block - 1) / window->frames_per_block;
    window->spikes = 0;
    window->overlap = evidence->series->windowing.overlap;
    size_t t = span.start;
    for (size_t i = 0; i < window->count; i++) {
        tt_block sum = {0};
        for (size_t taken = 0; taken < window->frames_per_block && t < span.end; t++) {
            if (!isfinite(curve->variances[t]))
                continue;
            const double points = evidence->rows[t]->profile.effective_points;
            sum.value += points * curve->values[t];
            sum.variance += points * curve->variances[t];
            sum.points += points;
            if (taken == 0)
                sum.first = t;
            sum.last = t;
            taken++;
        }
        sum.value /= sum.points;
        sum.variance /= sum.points;
        window->blocks[i] = sum;
    }
}

double tt_window_noise(const tt_window *window) {
    if (window->count < 3)
        return 0;
    const size_t count = window->count - 1;
    double steps[TT_BLOCKS];
    const double slope = (window->blocks[count].value - window->blocks[0].value) / (double)count;
    double level[TT_BLOCKS];
    for (size_t i = 0; i < count; i++) {
        const double step = window->blocks[i + 1].value - window->blocks[i].value;
        level[i] = fabs(step);
        steps[i] = fabs(step - slope);
    }
    /* One large step would pass for a slope, so the series is also taken to be level. */
    return fmin(tt_median(level, count), tt_median(steps, count)) / MEDIAN_DIFFERENCE;
}

double tt_window_roughness(const tt_window *window) {
    if (window->count < 3)
        return 0;
    double bends[TT_BLOCKS];
    for (size_t i = 0; i + 2 < window->count; i++)
        bends[i] = fabs(window->blocks[i].value - 2 * window->blocks[i + 1].value +
                        window->blocks[i + 2].value);
    return tt_median(bends, window->count - 2) / (sqrt(3) * MEDIAN_DIFFERENCE);
}

/* Whether the block lies further than `limit` from the median of those within two of it, or within
 * one near an end. */
static bool is_spike(const tt_window *window, size_t i, double limit) {
    const size_t reach = i >= 2 && i + 2 < window->count ? 2 : 1;
    const size_t start = tt_min(tt_max(i, reach), window->count - 1 - reach) - reach;
    size_t above = 0, below = 0;
    for (size_t j = start; j <= start + 2 * reach; j++) {
        if (window->blocks[j].value > window->blocks[i].value + limit)
            above++;
        if (window->blocks[j].value < window->blocks[i].value - limit)
            below++;
    }
    return above > reach || below > reach;
}

/* At an end only one side is known, so a slope there must not pass for a spike. Nor must the steep
 * end of a curve that flattens, as the logarithm of a growing size does. */
static bool is_spike_at_end(const tt_window *window, size_t end, double noise) {
    double inwards[4];
    for (size_t k = 0; k < 4; k++)
        inwards[k] = window->blocks[end == 0 ? k : end - k].value;
    const double direction = inwards[1] > inwards[0] ? 1 : -1;
    if (direction * (inwards[2] - inwards[1]) > 0 &&
        direction * (inwards[3] - inwards[1]) > STILL_MOVING * noise)
        return false;
    return is_spike(window, end, SPIKE * fmax(noise, fabs(inwards[2] - inwards[1])));
}

void tt_remove_spikes(tt_window *window) {
    if (window->count < BLOCKS_PER_SPIKE)
        return;
    const double noise = tt_window_noise(window);
    bool spiked[TT_BLOCKS];
    size_t spikes = 0;
    for (size_t i = 0; i < window->count; i++) {
        const bool at_end = i == 0 || i + 1 == window->count;
        spiked[i] = at_end ? is_spike_at_end(window, i, noise) : is_spike(window, i, SPIKE * noise);
        if (spiked[i])
            spikes++;
    }
    window->spikes = spikes;
    if (spikes == 0 || spikes * BLOCKS_PER_SPIKE > window->count)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < window->count; i++)
        if (!spiked[i])
            window->blocks[kept++] = window->blocks[i];
    window->count = kept;
}

tt_block tt_merge_blocks(const tt_window *window, size_t start, size_t end) {
    tt_block sum = {.first = window->blocks[start].first, .last = window->blocks[end - 1].last};
    for (const tt_block *block = window->blocks + start; block < window->blocks + end; block++) {
        sum.value += block->points * block->value;
        sum.variance += block->points * block->variance;
        sum.points += block->points;
    }
    sum.value /= sum.points;
    sum.variance /= sum.points;
    return sum;
}
