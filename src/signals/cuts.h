/* Whether a run of blocks falls into two parts that are unlike each other. */
#ifndef TT_CUTS_H
#define TT_CUTS_H

#include "signals/recurrence.h"

/* On each side of a cut. */
enum { TT_FEWEST_BLOCKS = 3 };

/* For runs of one number of blocks. Its values are per pair of blocks that are compared. */
typedef struct tt_cut_model {
    size_t blocks, pairs;
    tt_matrix inverse;      /* of the normal equations of the effects of blocks and of lags */
    tt_matrix patterns;     /* per cut: what it adds to those effects, with a norm of 1 */
    double *effects, *sums; /* workspace */
    tt_matrix residuals, square, strengths;
} tt_cut_model;

topotip_status tt_make_cut_model(size_t blocks, tt_arena *arena, tt_cut_model *model);

/* Each is the number of the first block after a cut. */
typedef struct tt_cut {
    size_t best, earliest, latest; /* the last two are of those that are nearly as good */
    double strength;               /* about a normal deviate */
} tt_cut;

/* In the model's number of blocks from `first` on. */
tt_cut tt_best_cut(const tt_cut_model *model, const tt_recurrence *recurrence, size_t first);

#endif
