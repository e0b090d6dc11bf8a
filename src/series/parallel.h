/* A parallel loop over independent tasks, with progress and cancellation. */
#ifndef TT_PARALLEL_H
#define TT_PARALLEL_H

#include "topotip/series.h"

typedef topotip_status (*tt_task)(void *context, size_t number, topotip_error *error);

typedef struct tt_thread_pool {
    size_t threads;
    const volatile int *cancel; /* read before each task; may be NULL */
    topotip_progress progress;  /* may be NULL */
    void *progress_context;
    size_t done, total; /* of the tasks that count as progress */
} tt_thread_pool;

/* As many threads as the settings ask for and their memory limit allows, and at least one. */
size_t tt_threads_within_memory(const topotip_settings *settings, double bytes_per_thread);

/* Tasks `first` up to `end`. */
typedef struct tt_task_range {
    tt_task work;
    /* If not NULL, called for each finished task, in ascending order and one at a time, while the
     * other threads keep working. */
    tt_task in_order;
    void *context;
    size_t first, end;
    bool reports_progress;
} tt_task_range;

/* Runs the tasks. Of several failures it reports the lowest-numbered, so that the message does not
 * depend on the threads' timing. */
topotip_status tt_parallel_for(tt_thread_pool *pool, tt_task_range tasks, topotip_error *error);

#endif
