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
 * depend on the threads' timing. A task that is too large for its share of the memory is run again,
 * and the pool goes on with fewer threads. */
topotip_status tt_parallel_for(tt_thread_pool *pool, tt_task_range tasks, topotip_error *error);

#endif
