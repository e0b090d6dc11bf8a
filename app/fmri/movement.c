/* It minimises the sum over the blocks of the log of what is left unexplained, by reweighted least
 * squares. So a block that no movement explains, as on a lesion's rim, counts for little. */
#include "app/fmri/movement.h"

#include <math.h>

enum { ROUNDS = 30 };

/* No block fits better than this, or one without noise would outweigh all the rest. */
static const double LEAST_UNEXPLAINED = 1e-4;

/* Keeps a movement that changes nothing, such as a turn of a ball, at 0. */
static const double DAMPING = 1e-9;

/* After the movement times `sign`. */
static double unexplained(const block *b, const double amounts[MOVES], double sign) {
    double sum = b->products[MOVES][MOVES];
    for (size_t i = 0; i < MOVES; i++) {
        sum -= 2 * sign * amounts[i] * b->products[i][MOVES];
        for (size_t j = 0; j < MOVES; j++)
            sum += amounts[i] * amounts[j] * b->products[i][j];
    }
    return fmax(sum, 0) + LEAST_UNEXPLAINED;
}

/* By Gauss-Jordan elimination, which needs no pivoting for a positive definite matrix. */
static void solve(double equations[MOVES][MOVES + 1], double amounts[MOVES]) {
    for (size_t k = 0; k < MOVES; k++)
        equations[k][k] += DAMPING * (equations[k][k] + DAMPING);
    for (size_t k = 0; k < MOVES; k++)
        for (size_t i = 0; i < MOVES; i++) {
            const double share = equations[i][k] / equations[k][k];
            for (size_t j = 0; i != k && j <= MOVES; j++)
                equations[i][j] -= share * equations[k][j];
        }
    for (size_t k = 0; k < MOVES; k++)
        amounts[k] = equations[k][MOVES] / equations[k][k];
}

static void refit(const block *blocks, size_t count, double amounts[MOVES]) {
    double equations[MOVES][MOVES + 1] = {{0}};
    for (const block *b = blocks; b < blocks + count; b++) {
        const double weight = 1 / unexplained(b, amounts, 1);
        for (size_t i = 0; i < MOVES; i++)
            for (size_t j = 0; j <= MOVES; j++)
                equations[i][j] += weight * b->products[i][j];
    }
    solve(equations, amounts);
}

movement fit_movement(const block *blocks, size_t count) {
    movement m = {0};
    for (size_t round = 0; round < ROUNDS; round++)
        refit(blocks, count, m.amounts);
    double sum = 0, squares = 0;
    for (const block *b = blocks; b < blocks + count; b++) {
        const double gain = log(unexplained(b, m.amounts, -1) / unexplained(b, m.amounts, 1));
        sum += gain;
        squares += gain * gain;
    }
    /* The fit uses up a block for each of its numbers. */
    const double mean = sum / (double)count, scatter = squares - sum * mean;
    m.evidence = sum > 0 ? mean * sqrt((double)count * (double)(count - MOVES) / scatter) : 0;
    return m;
}
