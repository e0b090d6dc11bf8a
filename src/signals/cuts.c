/* A regression on the pairs of blocks a < b:
 *
 *     likeness = effect(a) + effect(b) + effect(b - a) - amount x [the cut lies between a and b]
 *
 * A steady signal's likeness may depend on the lag in any way, as that of a cycle or a sway does,
 * and a noisy block is unlike all others. Neither is a change, so a cut gets only what those
 * effects leave. Its strength is the amount's t, as a normal deviate. */
#include "signals/cuts.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* The effects are redundant, so the normal equations have eigenvalues of 0 but for rounding. */
static const double NULL_EIGENVALUE = 1e-8;

/* A signal that repeats exactly leaves only rounding, which must not pass for its noise. */
static const double LEAST_VARIANCE = 1e-6;

/* A cut whose strength is within this of the best is nearly as good. */
static const double NEARLY = 1.5;

typedef struct block_pair {
    size_t a, b;
} block_pair;

static const block_pair FIRST_PAIR = {0, TT_BLOCKS_APART};

static block_pair next_pair(block_pair pair, size_t blocks) {
    if (pair.b + 1 < blocks)
        return (block_pair){pair.a, pair.b + 1};
    return (block_pair){pair.a + 1, pair.a + 1 + TT_BLOCKS_APART};
}

enum { TERMS = 3 };

/* The numbers of the pair's effects: those of the blocks come first, and then those of the lags. */
static void list_terms(block_pair pair, size_t blocks, size_t *terms) {
    terms[0] = pair.a;
    terms[1] = pair.b;
    terms[2] = blocks + pair.b - pair.a;
}

static topotip_status invert_normal_equations(tt_cut_model *model, tt_arena *arena) {
    const size_t order = 2 * model->blocks;
    const tt_matrix normal = tt_new_matrix(arena, order, order);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    block_pair pair = FIRST_PAIR;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks)) {
        size_t terms[TERMS];
        list_terms(pair, model->blocks, terms);
        for (size_t k = 0; k < TERMS * TERMS; k++)
            tt_row(normal, terms[k / TERMS])[terms[k % TERMS]]++;
    }
    double *eigenvalues = model->effects;
    TT_TRY(tt_eigen(normal, true, eigenvalues));
    for (size_t k = 0; k < order; k++)
        for (size_t j = 0; j < order; j++)
            tt_row(normal, k)[j] *= eigenvalues[k] > NULL_EIGENVALUE ? 1 / sqrt(eigenvalues[k]) : 0;
    tt_product(1, tt_transposed(normal), normal, model->inverse);
    return TOPOTIP_OK;
}

/* Leaves the residuals of least squares. */
static void remove_effects(const tt_cut_model *model, double *values) {
    const size_t order = 2 * model->blocks;
    size_t terms[TERMS];
    for (size_t k = 0; k < order; k++)
        model->sums[k] = 0;
    block_pair pair = FIRST_PAIR;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks)) {
        list_terms(pair, model->blocks, terms);
        for (size_t k = 0; k < TERMS; k++)
            model->sums[terms[k]] += values[i];
    }
    for (size_t k = 0; k < order; k++)
        model->effects[k] = tt_dot(tt_row(model->inverse, k), model->sums, order);
    pair = FIRST_PAIR;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks)) {
        list_terms(pair, model->blocks, terms);
        for (size_t k = 0; k < TERMS; k++)
            values[i] -= model->effects[terms[k]];
    }
}

static void fill_pattern(const tt_cut_model *model, size_t cut, double *pattern) {
    block_pair pair = FIRST_PAIR;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks))
        pattern[i] = pair.a < cut && pair.b >= cut ? -1 : 0;
    remove_effects(model, pattern);
    const double norm = sqrt(tt_dot(pattern, pattern, model->pairs));
    for (size_t i = 0; i < model->pairs; i++)
        pattern[i] /= norm;
}

topotip_status tt_make_cut_model(size_t blocks, tt_arena *arena, tt_cut_model *model) {
    const size_t cuts = blocks + 1 - 2 * TT_FEWEST_BLOCKS;
    const size_t pairs = (blocks - TT_BLOCKS_APART) * (blocks - TT_BLOCKS_APART + 1) / 2;
    *model = (tt_cut_model){.blocks = blocks,
                            .pairs = pairs,
                            .inverse = tt_new_matrix(arena, 2 * blocks, 2 * blocks),
                            .patterns = tt_new_matrix(arena, cuts, pairs),
                            .effects = TT_NEW(arena, double, 2 * blocks),
                            .sums = TT_NEW(arena, double, 2 * blocks),
                            .residuals = tt_new_matrix(arena, 1, pairs),
                            .square = tt_new_matrix(arena, blocks, blocks),
                            .strengths = tt_new_matrix(arena, TT_LIKENESSES, cuts)};
    TT_TRY(invert_normal_equations(model, arena));
    for (size_t k = 0; k < cuts; k++)
        fill_pattern(model, TT_FEWEST_BLOCKS + k, tt_row(model->patterns, k));
    return TOPOTIP_OK;
}

/* The standard error of an amount. Where the signal has a memory, pairs that differ by one block
 * are correlated by some r, and sums of them scatter 1 + 2 r times as much. */
static double standard_error(const tt_cut_model *model, const double *residuals, double freedom) {
    block_pair pair = FIRST_PAIR;
    double products = 0;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks)) {
        tt_row(model->square, pair.a)[pair.b] = residuals[i];
        products += residuals[i] * tt_row(model->square, pair.a)[pair.b - 1];
        if (pair.a > 0)
            products += residuals[i] * tt_row(model->square, pair.a - 1)[pair.b];
    }
    const double squares = tt_dot(residuals, residuals, model->pairs) + LEAST_VARIANCE * freedom;
    return sqrt(squares / freedom) * (1 + fmax(products / squares, 0));
}

static size_t place_of_highest(const double *values, size_t count) {
    size_t best = 0;
    for (size_t k = 1; k < count; k++)
        if (values[k] > values[best])
            best = k;
    return best;
}

/* The noise is what the best cut leaves. */
static void test_cuts(const tt_cut_model *model, tt_matrix likeness, size_t first,
                      double *strengths) {
    double *residuals = model->residuals.values;
    block_pair pair = FIRST_PAIR;
    for (size_t i = 0; i < model->pairs; i++, pair = next_pair(pair, model->blocks))
        residuals[i] = tt_row(likeness, first + pair.a)[first + pair.b];
    remove_effects(model, residuals);
    const size_t cuts = model->patterns.rows;
    for (size_t k = 0; k < cuts; k++)
        strengths[k] = tt_dot(tt_row(model->patterns, k), residuals, model->pairs);
    const size_t best = place_of_highest(strengths, cuts);
    for (size_t i = 0; i < model->pairs; i++)
        residuals[i] -= strengths[best] * tt_row(model->patterns, best)[i];
    const double freedom = (double)(model->pairs + TT_BLOCKS_APART - 2 * model->blocks);
    const double error = standard_error(model, residuals, freedom);
    for (size_t k = 0; k < cuts; k++)
        strengths[k] = tt_t_to_z(fmax(strengths[k], 0) / error, freedom);
}

tt_cut tt_best_cut(const tt_cut_model *model, const tt_recurrence *recurrence, size_t first) {
    for (size_t k = 0; k < TT_LIKENESSES; k++)
        test_cuts(model, recurrence->likeness[k], first, tt_row(model->strengths, k));
    double *mean = tt_row(model->strengths, TT_BY_DISTANCE);
    const size_t cuts = model->patterns.rows;
    for (size_t k = 0; k < cuts; k++)
        mean[k] = (mean[k] + tt_row(model->strengths, TT_BY_RANK)[k]) / 2;
    const size_t best = place_of_highest(mean, cuts), offset = first + TT_FEWEST_BLOCKS;
    size_t earliest = best, latest = best;
    while (earliest > 0 && mean[earliest - 1] >= mean[best] - NEARLY)
        earliest--;
    while (latest + 1 < cuts && mean[latest + 1] >= mean[best] - NEARLY)
        latest++;
    return (tt_cut){offset + best, offset + earliest, offset + latest, mean[best]};
}
