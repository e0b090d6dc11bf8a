/* How far a candidate cluster, loop or cavity stands out from noise.
 *
 * A score is a weighted sum of a few terms. `make calibrate` fits the weights to simulated clouds
 * with and without such features, so that a score is above 0 for a real one, and varies by about 1
 * between samples. */
#ifndef TT_SCORES_H
#define TT_SCORES_H

#include "topotip/indicators.h"

enum { TT_TERMS = 3 };

typedef struct tt_candidate {
    double terms[TT_TERMS];
} tt_candidate;

/* Of a peak of density in dimension 0, or of a bar in dimension 1 or 2. */
double tt_score(int dimension, tt_candidate candidate);

/* Fills a list of TOPOTIP_SCORES with TOPOTIP_LEAST_SCORE. */
void tt_clear_scores(double *scores);

/* Puts a score in its place in such a list, highest first. The lowest drops out. */
void tt_insert_score(double *scores, double score);

/* Raises each score of a list to that of the same rank in another view of the cloud. */
void tt_keep_higher_scores(double *scores, const double *others);

/* What a feature with this score adds to its count: (1 + score) / 2, clamped to [0, 1]. */
double tt_soft_count(double score);

#endif
