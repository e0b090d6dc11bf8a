/* What the settings say of how work is done. */
#ifndef TT_WORK_H
#define TT_WORK_H

#include <omp.h>

#include "topotip/settings.h"

static inline bool tt_is_cancelled(const topotip_settings *settings) {
    return topotip_is_cancelled(settings->cancel);
}

static inline size_t tt_thread_count(const topotip_settings *settings) {
    return settings->threads > 0 ? settings->threads : (size_t)omp_get_max_threads();
}

#endif
