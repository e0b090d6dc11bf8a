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

/* Runs tasks 0 to count - 1. Of several failures it reports the lowest-numbered, so that the
 * message does not depend on the schedule. */
topotip_status tt_run_tasks(tt_crew *crew, tt_task task, void *context, size_t count, bool counted,
                            topotip_error *error);

#endif
