/* Independent tasks shared among threads, with progress and cancellation. */
#ifndef TT_CREW_H
#define TT_CREW_H

#include "topotip/series.h"

typedef topotip_status (*tt_task)(void *context, size_t number, topotip_error *error);

typedef struct tt_crew {
    size_t threads;
    topotip_progress progress; /* may be NULL */
    void *progress_context;
    size_t done, total; /* of the tasks that count as progress */
} tt_crew;

/* As many threads as the settings ask for and their memory limit allows, and at least one. */
size_t tt_affordable_threads(const topotip_settings *settings, double bytes_per_thread);

/* Tasks `first` up to `end`. */
typedef struct tt_tasks {
    tt_task work;
    /* If not NULL, called for each finished task, in order and one at a time, while the other
     * threads work on. */
    tt_task follow_up;
    void *context;
    size_t first, end;
    bool counted; /* as progress */
} tt_tasks;

/* Of several failures it reports the lowest-numbered, so that the message does not depend on the
 * schedule. */
topotip_status tt_run_tasks(tt_crew *crew, tt_tasks tasks, topotip_error *error);

#endif
