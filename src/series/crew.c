#include "series/crew.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/numbers.h"

size_t tt_affordable_threads(const topotip_settings *settings, double bytes_per_thread) {
    const size_t wanted = settings->threads > 0 ? settings->threads : (size_t)omp_get_max_threads();
    if (settings->memory_limit == 0)
        return wanted;
    return (size_t)fmax(1, fmin((double)wanted, (double)settings->memory_limit / bytes_per_thread));
}

topotip_status tt_run_tasks(tt_crew *crew, tt_task task, void *context, size_t count, bool counted,
                            topotip_error *error) {
    topotip_status status = TOPOTIP_OK;
    atomic_size_t first_failure = count;
    omp_lock_t lock; /* a critical section would be shared with every other run in the process */
    omp_init_lock(&lock);
#pragma omp parallel for schedule(dynamic) num_threads((int)tt_max(1, tt_min(crew->threads, count)))
    for (size_t number = 0; number < count; number++) {
        if (number > atomic_load(&first_failure))
            continue;
        topotip_error cause = {""};
        topotip_status outcome = task(context, number, &cause);
        omp_set_lock(&lock);
        if (outcome == TOPOTIP_OK && status == TOPOTIP_OK && counted && crew->progress &&
            !crew->progress(crew->progress_context, ++crew->done, crew->total))
            outcome = TT_FAIL(&cause, TOPOTIP_CANCELLED, "cancelled");
        if (outcome != TOPOTIP_OK && number < atomic_load(&first_failure)) {
            atomic_store(&first_failure, number);
            status = TT_FAIL(error, outcome, "%s", cause.message);
        }
        omp_unset_lock(&lock);
    }
    omp_destroy_lock(&lock);
    return status;
}
