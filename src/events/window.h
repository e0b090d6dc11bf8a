/* A stretch of one curve, as at most a few dozen blocks. A long stretch is averaged, so that every
 * test costs the same, and a slow change in a long series looks like a quick one in a short. */
#ifndef TT_WINDOW_H
#define TT_WINDOW_H

#include "events/curves.h"

enum { TT_BLOCKS = 64 };

typedef struct tt_block {
    double value;
    double points;      /* their number in all its frames, by which it is weighted */
    double variance;    /* of sampling, in one of its frames */
    size_t first, last; /* frames */
} tt_block;

typedef struct tt_window {
    size_t count, frames_per_block;
    double overlap; /* how many of a signal's windows share a point; 0 for other frames */
    size_t spikes;  /* how many blocks have been taken out as such */
    tt_block blocks[TT_BLOCKS];
} tt_window;

/* Of at most `most` blocks. Frames that say nothing are passed over. */
void tt_fill_window(const tt_evidence *evidence, const tt_curve *curve, tt_span span, size_t most,
                    tt_window *window);

/* Takes out blocks that stand far from their neighbours, alone or in twos. */
void tt_remove_spikes(tt_window *window);

/* The standard deviation of a block's noise, as neighbouring blocks show it. A few steps or spikes
 * do not raise it, nor does a steady slope. */
double tt_window_noise(const tt_window *window);

/* The same from second differences, which a curved drift does not raise either. */
double tt_window_roughness(const tt_window *window);

/* The blocks from `start` to before `end` as one, of which there is at least one. */
tt_block tt_merge_blocks(const tt_window *window, size_t start, size_t end);

#endif
