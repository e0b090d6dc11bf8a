#include "profile/scores.h"

#include <math.h>

#include "base/numbers.h"
#include "profile/fitted.h"

double tt_score(int dimension, tt_candidate candidate) {
    const double *weights = TT_SCORE_WEIGHTS[dimension];
    return tt_dot(weights, candidate.terms, TT_TERMS) + weights[TT_TERMS];
}

void tt_clear_scores(double *scores) {
    for (size_t rank = 0; rank < TOPOTIP_SCORES; rank++)
        scores[rank] = TOPOTIP_LEAST_SCORE;
}

void tt_insert_score(double *scores, double score) {
    size_t rank = TOPOTIP_SCORES - 1;
    if (!(score > scores[rank]))
        return;
    for (; rank > 0 && scores[rank - 1] < score; rank--)
        scores[rank] = scores[rank - 1];
    scores[rank] = score;
}

void tt_keep_higher_scores(double *scores, const double *others) {
    for (size_t rank = 0; rank < TOPOTIP_SCORES; rank++)
        scores[rank] = fmax(scores[rank], others[rank]);
}

/* It rises over the range in which sampling alone could put a feature on either side of 0. */
double tt_soft_count(double score) {
    return tt_clamp((1 + score) / 2, 0, 1);
}
