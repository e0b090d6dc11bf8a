#include "series/parallel.h"

#include <omp.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"

typedef struct loop_state {
    tt_thread_pool *pool;
    tt_task_range tasks;
    omp_lock_t lock; /* a critical section would be shared with every other run in the process */
    atomic_size_t first_failure; /* the lowest task that has failed, or tasks.end */
    topotip_status status;       /* of that task */
    topotip_error *error;
    bool *finished;       /* per task, whether it has succeeded */
    size_t next_in_order; /* the next task for tasks.in_order */
    bool draining;        /* whether a thread is in drain_finished */
} loop_state;

/* Called with the lock held. */
static void note_failure(loop_state *loop, size_t number, topotip_status status,
                         const topotip_error *cause) {
    if (status == TOPOTIP_OK || number >= loop->first_failure)
        return;
    loop->first_failure = number;
    loop->status = tt_explain(tt_forward_error(status, cause, loop->error), loop->error);
}

/* Calls tasks.in_order for the finished tasks up to the first unfinished one. Called with the lock
 * held, which it releases during each call. */
static void drain_finished(loop_state *loop) {
    loop->draining = true;
    while (loop->next_in_order < loop->first_failure &&
           loop->finished[loop->next_in_order - loop->tasks.first]) {
        topotip_error cause = {0};
        const size_t number = loop->next_in_order;
        omp_unset_lock(&loop->lock);
        const topotip_status status = loop->tasks.in_order(loop->tasks.context, number, &cause);
        omp_set_lock(&loop->lock);
        note_failure(loop, number, status, &cause);
        loop->next_in_order++;
    }
    loop->draining = false;
}

/* Called with the lock held. */
static topotip_status report_progress(tt_thread_pool *pool) {
    if (!pool->progress)
        return TOPOTIP_OK;
    pool->done++;
    const bool go_on = pool->progress(pool->progress_context, pool->done, pool->total);
    return go_on ? TOPOTIP_OK : TOPOTIP_CANCELLED;
}

static void run_task(loop_state *loop, size_t number) {
    topotip_error cause = {0};
    topotip_status status = tt_check_cancel(loop->pool->cancel);
    if (status == TOPOTIP_OK)
        status = loop->tasks.work(loop->tasks.context, number, &cause);

    omp_set_lock(&loop->lock);
    if (status == TOPOTIP_OK && loop->status == TOPOTIP_OK && loop->tasks.reports_progress)
        status = report_progress(loop->pool);
    note_failure(loop, number, status, &cause);
    loop->finished[number - loop->tasks.first] = status == TOPOTIP_OK;
    if (loop->tasks.in_order && !loop->draining)
        drain_finished(loop);
    omp_unset_lock(&loop->lock);
}

/* Runs the tasks that have yet to succeed, and returns how many threads shared the memory. */
static size_t run_unfinished(loop_state *loop) {
    const tt_task_range tasks = loop->tasks;
    const size_t threads = tt_max(1, tt_min(loop->pool->threads, tasks.end - tasks.first));
    loop->first_failure = tasks.end;
    loop->status = TOPOTIP_OK;
#pragma omp parallel for schedule(dynamic) num_threads((int)threads)
    for (size_t number = tasks.first; number < tasks.end; number++)
        if (number < loop->first_failure && !loop->finished[number - tasks.first])
            run_task(loop, number);
    return threads;
}

static bool needs_more_memory(const loop_state *loop) {
    return loop->status == TOPOTIP_TOO_LARGE &&
           !loop->finished[loop->first_failure - loop->tasks.first];
}

topotip_status tt_parallel_for(tt_thread_pool *pool, tt_task_range tasks, topotip_error *error) {
    const size_t count = tasks.end - tasks.first;
    tt_arena arena = {0};
    loop_state loop = {.pool = pool, .tasks = tasks, .error = error, .next_in_order = tasks.first};
    loop.finished = TT_NEW(&arena, bool, count);
    if (!loop.finished)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    omp_init_lock(&loop.lock);
    size_t threads = run_unfinished(&loop);
    while (threads > 1 && needs_more_memory(&loop)) {
        pool->threads = threads / 2;
        threads = run_unfinished(&loop);
    }
    omp_destroy_lock(&loop.lock);
    tt_release(arena);
    return loop.status;
}
