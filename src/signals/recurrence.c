#include "signals/recurrence.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/simd.h"
#include "base/work.h"

/* A stretch is averaged into at most MOST_PARTS values per channel, and into fewer where the
 * channels would make more than MOST_VALUES. */
enum { MOST_PARTS = 32, FEWEST_PARTS = 4, MOST_VALUES = 256 };

/* Squared distances closer to 0, and logarithms closer to each other, differ only by rounding. */
static const double LEAST_DISTANCE = 1e-9, TIE = 1e-6;

/* A stretch that varies by a smaller share of its level is flat. */
static const double FLAT = 1e-12;

static size_t count_parts(size_t length, size_t channels) {
    size_t parts = tt_min(length, MOST_PARTS);
    while (parts > FEWEST_PARTS && parts * channels > MOST_VALUES)
        parts /= 2;
    return parts;
}

/* To a mean of 0 and the given norm, or to zeros if they are flat. */
static void normalise(double *values, size_t count, double norm) {
    double largest = 0, mean = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(values[i]));
    for (size_t i = 0; i < count; i++) {
        values[i] = largest > 0 ? values[i] / largest : 0;
        mean += values[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++)
        values[i] -= mean;
    const double own = sqrt(tt_dot(values, values, count));
    for (size_t i = 0; i < count; i++)
        values[i] *= own > FLAT ? norm / own : 0;
}

/* Each channel counts alike. */
static void fill_stretch(topotip_signal signal, size_t start, size_t length, size_t parts,
                         double *stretch) {
    const size_t per_part = length / parts;
    for (size_t channel = 0; channel < signal.channels; channel++) {
        const double *samples = signal.values + start * signal.channels + channel;
        double *values = stretch + channel * parts;
        for (size_t i = 0; i < length; i++)
            values[i / per_part] += samples[i * signal.channels] / (double)per_part;
        normalise(values, parts, 1 / sqrt((double)signal.channels));
    }
}

/* Raises each of `highest` to its value, and returns the highest value. */
TT_CLONED static double keep_highest(const double *values, size_t count, double *highest) {
    double top = -1;
#pragma omp simd reduction(max : top)
    for (size_t j = 0; j < count; j++) {
        highest[j] = values[j] > highest[j] ? values[j] : highest[j];
        top = values[j] > top ? values[j] : top;
    }
    return top;
}

static double log_distance(double correlation) {
    return log(fmax(2 - 2 * correlation, LEAST_DISTANCE));
}

/* `products` has a row more than a block has stretches, for the highest of each column. */
static void compare_blocks(tt_matrix stretches, size_t a, size_t b, tt_matrix products,
                           tt_matrix distances) {
    const size_t count = products.columns;
    double *highest = tt_row(products, count);
    tt_product(1, tt_rows(stretches, a * count, count),
               tt_transposed(tt_rows(stretches, b * count, count)), tt_rows(products, 0, count));
    for (size_t j = 0; j < count; j++)
        highest[j] = -1;
    for (size_t i = 0; i < count; i++)
        tt_row(distances, a * count + i)[b] =
            log_distance(keep_highest(tt_row(products, i), count, highest));
    for (size_t j = 0; j < count; j++)
        tt_row(distances, b * count + j)[a] = log_distance(highest[j]);
}

/* From 1, with ties sharing their mean. */
TT_CLONED static double rank_of(const double *values, size_t count, double value) {
    size_t halves = 1;
    for (size_t i = 0; i < count; i++)
        halves += (size_t)(values[i] < value - TIE) + (size_t)(values[i] < value + TIE);
    return (double)halves / 2;
}

static void add_likeness(const double *distances, size_t own, double weight,
                         const tt_recurrence *recurrence) {
    const size_t blocks = recurrence->distances.columns;
    for (size_t other = 0; other < blocks; other++) {
        if (isinf(distances[other]))
            continue;
        const double unlikeness[] = {[TT_BY_DISTANCE] = distances[other],
                                     [TT_BY_RANK] =
                                         log(rank_of(distances, blocks, distances[other]))};
        for (size_t k = 0; k < TT_LIKENESSES; k++) {
            tt_row(recurrence->likeness[k], own)[other] -= weight * unlikeness[k];
            tt_row(recurrence->likeness[k], other)[own] -= weight * unlikeness[k];
        }
    }
}

topotip_status tt_measure_recurrence(topotip_signal signal, tt_section section,
                                     const volatile int *cancel, tt_arena *arena,
                                     tt_recurrence *recurrence) {
    const size_t parts = count_parts(section.length, signal.channels);
    const size_t count = section.blocks * section.per_block;
    const tt_matrix stretches = tt_new_matrix(arena, count, parts * signal.channels);
    const tt_matrix products = tt_new_matrix(arena, section.per_block + 1, section.per_block);
    const tt_matrix distances = tt_new_matrix(arena, count, section.blocks);
    recurrence->distances = distances;
    for (size_t k = 0; k < TT_LIKENESSES; k++)
        recurrence->likeness[k] = tt_new_matrix(arena, section.blocks, section.blocks);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        fill_stretch(signal, section.starts[i], section.length, parts, tt_row(stretches, i));
    for (size_t i = 0; i < count * section.blocks; i++)
        distances.values[i] = INFINITY;
    for (size_t a = 0; a < section.blocks; a++) {
        TT_TRY(tt_check_cancel(cancel));
        for (size_t b = a + TT_BLOCKS_APART; b < section.blocks; b++)
            compare_blocks(stretches, a, b, products, distances);
    }
    for (size_t i = 0; i < count; i++)
        add_likeness(tt_row(distances, i), i / section.per_block, 0.5 / (double)section.per_block,
                     recurrence);
    return TOPOTIP_OK;
}
