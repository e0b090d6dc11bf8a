/* The form of one change: a level, a straight rise and another level, fitted by least squares. */
#ifndef TT_RAMP_H
#define TT_RAMP_H

#include "events/window.h"

/* The last block or frame at the old level, and the first at the new. They are neighbours for a
 * sharp step. */
typedef struct tt_ramp {
    size_t last_old, first_new;
} tt_ramp;

static inline size_t tt_width(tt_ramp ramp) {
    return ramp.first_new - ramp.last_old;
}

/* The prior of a ramp of width w is w^-TT_WIDTH_PENALTY times that of a sharp step. */
#define TT_WIDTH_PENALTY 1.5

/* Those whose log odds are within this of the best make a change's interval: 20 to 1. */
#define TT_INTERVAL_LOG_ODDS 3.0

/* From 0 to 1. */
double tt_ramp_height(tt_ramp ramp, size_t place);

/* A ramp of a window's blocks, as one of frames. */
tt_ramp tt_ramp_in_frames(const tt_window *window, tt_ramp ramp);

/* The reverse. Both ends may fall in one block. */
tt_ramp tt_ramp_in_blocks(const tt_window *window, tt_ramp frames);

/* From the earlier start to the later end. */
tt_ramp tt_ramp_hull(tt_ramp a, tt_ramp b);

/* Running sums over a window's blocks t, with weight w and value y less its mean. */
typedef struct tt_sums {
    size_t count;
    struct tt_running {
        double w, wt, wtt, wy, wty;
    } before[TT_BLOCKS + 1];
    double squares; /* the sum of w y^2 */
} tt_sums;

void tt_sum_window(const tt_window *window, tt_sums *sums);

/* The weighted sum of squares that the ramp explains: beyond a constant, and beyond a straight
 * line. */
double tt_explained_ss(const tt_sums *sums, tt_ramp ramp);
double tt_explained_ss_over_line(const tt_sums *sums, tt_ramp ramp);

/* The same beyond a constant, for a stretch of blocks at a level of its own. */
double tt_episode_explained_ss(const tt_sums *sums, size_t start, size_t end);

/* The best of any width, in a window of at least two blocks. */
tt_ramp tt_fit_ramp(const tt_sums *sums);

/* The best that is still rising at the last block. */
tt_ramp tt_fit_last_ramp(const tt_sums *sums);

typedef struct tt_dating {
    tt_ramp ramp;   /* the likeliest, given that narrow ones are commoner */
    tt_ramp bounds; /* from the earliest to the latest of those that are nearly as likely */
} tt_dating;

/* `variance` is the noise of a block of average weight. The residual of `best` replaces it if
 * larger. */
tt_dating tt_date_ramp(const tt_sums *sums, tt_ramp best, double variance);

#endif
