/* The kinds of noise that a curve may have, and how likely each is a priori. In each, a curve is
 * an autoregression s plus white noise. */
#ifndef TT_NOISE_MODELS_H
#define TT_NOISE_MODELS_H

#include <stdbool.h>

typedef struct model {
    double decay;       /* of s, per block */
    double white_share; /* of the variance of the curve's steps */
    bool smooth;        /* whether s has passed through that decay twice, and so has a slope */
} model;

/* Memory about doubles from each decay to the next. That and the shares are fine enough that the
 * nearest model is almost as likely as the true one. */
enum { MODELS = 32 };
/* clang-format off */
static const model GRID[MODELS] = {
    {0, 1, false},
    {0.35, 0, false}, {0.6, 0, false},
    {0.8, 0, false},  {0.8, 0.5, false},  {0.8, 0.85, false},
    {0.9, 0, false},  {0.9, 0.5, false},  {0.9, 0.8, false},  {0.9, 0.95, false},
    {0.96, 0, false}, {0.96, 0.5, false}, {0.96, 0.85, false},
    {0.99, 0, false}, {0.99, 0.5, false}, {0.99, 0.85, false},
    {0.45, 0, true},
    {0.68, 0, true},  {0.68, 0.15, true}, {0.68, 0.6, true},
    {0.85, 0, true},  {0.85, 0.03, true}, {0.85, 0.3, true},  {0.85, 0.8, true},
    {0.95, 0, true},  {0.95, 0.02, true}, {0.95, 0.3, true},  {0.95, 0.85, true},
    {0.993, 0, true}, {0.993, 0.02, true}, {0.993, 0.3, true}, {0.993, 0.85, true},
};
/* clang-format on */

/* The blocks that it takes to forget. A smooth sway is as easily taken for a drift as a rough one
 * that lasts twice as long as it does. */
static inline double memory_of(model m) {
    return (m.smooth ? 4 : 1) * m.decay / (1 - m.decay);
}

/* White noise, the first model, counts as so many of the others. Beside a change it is by far the
 * commonest case. Without one, the weight belongs on the noise that could pass for a change. */
static const double WHITE_WITH_CHANGE = 64, WHITE_WITHOUT = 3;

/* A model whose memory is twice too long has e^-this of the usual weight. */
static const double MEMORY_PENALTY = 6;

/* The prior variance of a change's size, in units of the variance of the noise's steps between
 * blocks. */
static const double PRIOR_VARIANCE = 16;

#endif
