#include "topotip/pairs.h"

#include <math.h>
#include <stdatomic.h>

#include "base/error.h"
#include "series/cache.h"
#include "series/parallel.h"
#include "series/stages.h"
#include "transport/transport.h"

typedef struct pairs_run {
    const topotip_row *rows;
    tt_stage_context stages;
    topotip_reference **prepared;
    tt_matrix values;
    atomic_size_t unconverged;
} pairs_run;

typedef struct pair_result {
    double total;
    topotip_stop stop;
} pair_result;

static topotip_status prepare(void *context, size_t number, topotip_error *error) {
    const pairs_run *run = context;
    return topotip_reference_create(run->rows[number].network, run->stages.scale,
                                    run->stages.settings, &run->prepared[number], error);
}

static void serialize(tt_serializer *serializer, void *value) {
    TT_SERIALIZE(serializer, ((pair_result *)value)->total);
    TT_SERIALIZE(serializer, ((pair_result *)value)->stop);
}

static topotip_status solve(const pairs_run *run, size_t a, size_t b, pair_result *result,
                            topotip_error *error) {
    tt_cache_key key;
    tt_key_init(&key, run->stages.memo, "pair", run->stages.settings, run->stages.scale);
    tt_key_add_cloud(&key, run->rows[a].network->cloud);
    tt_key_add_cloud(&key, run->rows[b].network->cloud);
    if (tt_cache_lookup(&key, serialize, result, &(tt_arena){0}))
        return TOPOTIP_OK;
    topotip_transport *transport;
    TT_TRY(
        tt_solve_prepared(run->prepared[a], run->prepared[b], (tt_solve_outputs){0}, &transport));
    *result = (pair_result){transport->total, transport->stop};
    topotip_transport_free(transport);
    return tt_cache_store(&key, serialize, result, error);
}

/* Pairs are numbered along the rows of the lower triangle. */
static topotip_status fill_entry(void *context, size_t number, topotip_error *error) {
    pairs_run *run = context;
    const size_t later = (size_t)((sqrt(8 * (double)number + 1) - 1) / 2),
                 earlier = number - later * (later + 1) / 2;
    pair_result result;
    TT_TRY(solve(run, earlier, later, &result, error));
    tt_row(run->values, earlier)[later] = tt_row(run->values, later)[earlier] = sqrt(result.total);
    if (result.stop != TOPOTIP_STOP_CONVERGED)
        run->unconverged++;
    return TOPOTIP_OK;
}

topotip_status topotip_check_all_pairs(size_t row_count, topotip_error *error) {
    if (row_count <= TOPOTIP_MOST_PAIRED_ROWS)
        return TOPOTIP_OK;
    return TT_ADVISE(
        error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_FRAMES,
        "all pairs of %zu frames are %.3g solves, and the limit is %d frames; keep fewer",
        row_count, tt_square((double)row_count) / 2, TOPOTIP_MOST_PAIRED_ROWS);
}

topotip_status topotip_all_pairs(const topotip_series *series, const topotip_schedule *schedule,
                                 const topotip_settings *settings, double *values,
                                 size_t *unconverged, topotip_error *error) {
    const size_t count = series->row_count;
    TT_TRY(topotip_check_all_pairs(count, error));
    for (size_t i = 0; i < count; i++)
        if (!series->rows[i].network)
            return TT_FAIL(error, TOPOTIP_BAD_SETTING, "all pairs need a series with keep_details");
    tt_thread_pool pool = {.threads = series->threads,
                           .cancel = settings->cancel,
                           .progress = schedule->progress,
                           .progress_context = schedule->context,
                           .total = count * (count + 1) / 2};
    tt_arena arena = {0};
    pairs_run run = {
        .rows = series->rows,
        .stages = {.settings = settings, .memo = schedule->memo, .scale = series->scale},
        .prepared = TT_NEW(&arena, topotip_reference *, count),
        .values = tt_view(values, count, count)};
    if (!run.prepared)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    const tt_task_range references = {.work = prepare, .context = &run, .end = count};
    const tt_task_range entries = {
        .work = fill_entry, .context = &run, .end = pool.total, .reports_progress = true};
    topotip_status status = tt_parallel_for(&pool, references, error);
    if (status == TOPOTIP_OK)
        status = tt_parallel_for(&pool, entries, error);
    *unconverged = run.unconverged;
    for (size_t i = 0; i < count; i++)
        topotip_reference_free(run.prepared[i]);
    tt_release(arena);
    return status;
}
