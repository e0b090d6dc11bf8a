#include "series/parallel.h"

#include "base/work.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/numbers.h"

size_t tt_threads_within_memory(const topotip_settings *settings, double bytes_per_thread) {
    const size_t wanted = tt_thread_count(settings);
    if (settings->memory_limit == 0)
        return wanted;
    return (size_t)fmax(1, fmin((double)wanted, (double)settings->memory_limit / bytes_per_thread));
}

typedef struct shift {
    tt_thread_pool *pool;
    tt_task_range tasks;
    omp_lock_t lock; /* a critical section would be shared with every other run in the process */
    atomic_size_t first_failure;
    topotip_status status;
    topotip_error *error;
    bool *finished; /* per task */
    size_t next;    /* to be followed up */
    bool following; /* whether a thread is at that */
} shift;

static void note_failure(shift *s, size_t number, topotip_status status,
                         const topotip_error *cause) {
    if (status == TOPOTIP_OK || number >= s->first_failure)
        return;
    s->first_failure = number;
    s->status = tt_explain(tt_forward_error(status, cause, s->error), s->error);
}

/* Entered and left with the lock. */
static void in_order(shift *s) {
    s->following = true;
    for (; s->next < s->first_failure && s->finished[s->next - s->tasks.first]; s->next++) {
        topotip_error cause = {0};
        const size_t number = s->next;
        omp_unset_lock(&s->lock);
        const topotip_status status = s->tasks.in_order(s->tasks.context, number, &cause);
        omp_set_lock(&s->lock);
        note_failure(s, number, status, &cause);
    }
    s->following = false;
}

static void run_task(shift *s, size_t number) {
    tt_thread_pool *pool = s->pool;
    topotip_error cause = {0};
    topotip_status status = tt_check_cancel(pool->cancel);
    if (status == TOPOTIP_OK)
        status = s->tasks.work(s->tasks.context, number, &cause);
    omp_set_lock(&s->lock);
    if (status == TOPOTIP_OK && s->status == TOPOTIP_OK && s->tasks.counted && pool->progress &&
        !pool->progress(pool->progress_context, ++pool->done, pool->total))
        status = TT_FAIL(&cause, TOPOTIP_CANCELLED, "cancelled");
    note_failure(s, number, status, &cause);
    s->finished[number - s->tasks.first] = true;
    if (s->tasks.in_order && !s->following)
        in_order(s);
    omp_unset_lock(&s->lock);
}

topotip_status tt_parallel_for(tt_thread_pool *pool, tt_task_range tasks, topotip_error *error) {
    const size_t count = tasks.end - tasks.first;
    tt_arena arena = {0};
    shift s = {pool, tasks, .first_failure = tasks.end, .error = error, .next = tasks.first};
    s.finished = TT_NEW(&arena, bool, count);
    if (!s.finished)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    omp_init_lock(&s.lock);
#pragma omp parallel for schedule(dynamic) num_threads((int)tt_max(1, tt_min(pool->threads, count)))
    for (size_t number = tasks.first; number < tasks.end; number++)
        if (number < s.first_failure)
            run_task(&s, number);
    omp_destroy_lock(&s.lock);
    tt_release(arena);
    return s.status;
}
