/* Cancellation, and the number of threads. */
#ifndef TT_WORK_H
#define TT_WORK_H

#include <omp.h>

#include "topotip/settings.h"

static inline bool tt_is_cancelled(const topotip_settings *settings) {
    return topotip_is_cancelled(settings->cancel);
}

/* For TT_TRY. `cancel` is the flag of topotip_cancel, or NULL. */
static inline topotip_status tt_check_cancel(const volatile int *cancel) {
    return topotip_is_cancelled(cancel) ? TOPOTIP_CANCELLED : TOPOTIP_OK;
}

/* The same for a loop whose steps take nanoseconds: reads the flag once in 65,536 steps. */
static inline topotip_status tt_check_cancel_at(const volatile int *cancel, size_t step) {
    return step % 65536 == 0 ? tt_check_cancel(cancel) : TOPOTIP_OK;
}

static inline size_t tt_thread_count(const topotip_settings *settings) {
    return settings->threads > 0 ? settings->threads : (size_t)omp_get_max_threads();
}

/* Those that one task may use: only its own, where tasks already run side by side. */
static inline size_t tt_idle_threads(const topotip_settings *settings) {
    return omp_in_parallel() ? 1 : tt_thread_count(settings);
}

#endif
