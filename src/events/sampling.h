/* Comparing two stretches of a curve against the noise that sampling the points would give, however
 * slowly those points move. */
#ifndef TT_SAMPLING_H
#define TT_SAMPLING_H

#include "events/window.h"

/* Points that come or go move each measure as sampling does. A change that coincides with that must
 * be this many of those standard errors. */
#define TT_BEYOND_COUNT 4.0

typedef struct tt_contrast {
    double change; /* of the mean */
    double effect; /* its size, in one frame's standard deviations */
    double z;      /* and in standard errors, as a normal deviate */
} tt_contrast;

/* The spans are of blocks, and are not empty. */
tt_contrast tt_compare_blocks(const tt_window *window, tt_span before, tt_span after);

/* The same for two spans of frames. All zeros if the curve says nothing in one of them. */
tt_contrast tt_compare_frames(const tt_evidence *evidence, const tt_curve *curve, tt_span before,
                              tt_span after);

/* The z of two spans of blocks or, if it is larger, of their nearest frames with points paired. */
double tt_sampling_z(const tt_evidence *evidence, const tt_curve *curve, const tt_window *window,
                     tt_span before, tt_span after);

/* Whether each of the stretches of blocks could be independent samples of one cloud: they scatter
 * by no more than sampling would make them, and neighbours are not much alike. */
bool tt_are_like_samples(const tt_window *window, const tt_span *stretches, size_t count);

/* Whether the blocks scatter about a smooth curve by no more than sampling would make them. */
bool tt_is_as_rough_as_sampling(const tt_window *window);

/* How much the number of points differs between two stretches of frames, as a log ratio. It is 0
 * where that is slight, or no more than it varies from frame to frame. */
double tt_count_change(const tt_evidence *evidence, tt_span before, tt_span after);

#endif
