/* Whether a window is better explained by noise alone, or by noise and a change.
 *
 * Nothing is assumed of how large the noise is. Its kind is any of a grid of models: white, slowly
 * wandering, smoothly swaying, or mixtures of these. The odds for a change are the ratio of the
 * window's likelihoods with and without it, each averaged over the grid (a Bayes factor). */
#ifndef TT_NOISE_H
#define TT_NOISE_H

#include "events/window.h"

/* Within about how long noise alone forgets its past: if it is rough, and if it is smooth. */
typedef struct tt_memory {
    double rough, smooth;
} tt_memory;

/* A change of any size, and what it is set against. */
typedef struct tt_hypothesis {
    double form[TT_BLOCKS]; /* a value per block */
    tt_span masked;         /* blocks left out of the likelihood: those within the change */
    tt_memory memory;       /* in blocks */
    double noisiness;       /* the variance of the noise at the change, over the window's; from 1 */
} tt_hypothesis;

/* The window has at least four blocks. */
double tt_log_odds(const tt_window *window, const tt_hypothesis *change);

#endif
