/* A first pass over the frames, so that whatever cannot work is refused before any work. */
#ifndef TT_SURVEY_H
#define TT_SURVEY_H

#include "base/arena.h"
#include "topotip/series.h"

typedef struct tt_survey {
    double *times;
    bool is_trajectory;   /* whether any frame is one */
    size_t open_axes;     /* how many coordinates the frames have; 0 for distances or in a box */
    double working_bytes; /* what a thread needs for the costliest frame */
    double kept_bytes;    /* about what the largest row's details take */
} tt_survey;

topotip_status tt_survey_frames(topotip_source source, const topotip_schedule *schedule,
                                const topotip_settings *settings, tt_arena *arena,
                                tt_survey *survey, topotip_error *error);

#endif
