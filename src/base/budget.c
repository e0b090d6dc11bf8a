#include "base/budget.h"

#include <math.h>

#include "base/error.h"

double tt_homology_bytes(size_t points) {
    return 16 * (double)points * (double)points;
}

topotip_status tt_check_budget(double bytes, size_t points, const topotip_settings *settings,
                               topotip_error *error) {
    const double limit = (double)settings->memory_limit;
    if (settings->memory_limit == 0 || bytes <= limit)
        return TOPOTIP_OK;
    return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_SAMPLE,
                     "a frame of %zu points needs about %.3g GB of memory, and %.3g GB is "
                     "available; keep a sample of at most %.0f points per frame",
                     points, bytes / 1e9, limit / 1e9, floor((double)points * sqrt(limit / bytes)));
}
