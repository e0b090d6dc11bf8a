/* A first pass over the frames, so that whatever cannot work is refused before any work. */
#ifndef TT_SCAN_H
#define TT_SCAN_H

#include "base/arena.h"
#include "base/footprint.h"
#include "topotip/series.h"

typedef struct tt_input_summary {
    double *times;
    bool is_trajectory; /* whether any frame is one */
    size_t open_axes;   /* how many coordinates the frames have; 0 for distances or in a box */
    tt_workload work;   /* of the largest frame, with the highest rank of any */
} tt_input_summary;

topotip_status tt_scan_frames(topotip_source source, const topotip_schedule *schedule,
                              const topotip_settings *settings, tt_arena *arena,
                              tt_input_summary *summary, topotip_error *error);

#endif
