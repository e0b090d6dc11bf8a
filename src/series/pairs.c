#include "topotip/pairs.h"

#include <math.h>
#include <stdatomic.h>

#include "base/error.h"
#include "series/crew.h"
#include "series/recall.h"
#include "series/stages.h"
#include "transport/transport.h"

typedef struct job {
    const topotip_row *rows;
    tt_workshop workshop;
    topotip_reference **prepared;
    tt_matrix values;
    atomic_size_t unconverged;
} job;

typedef struct outcome {
    double total;
    topotip_stop stop;
} outcome;

static topotip_status prepare(void *context, size_t number, topotip_error *error) {
    const job *j = context;
    return topotip_reference_create(j->rows[number].network, j->workshop.scale,
                                    j->workshop.settings, &j->prepared[number], error);
}

static void transcribe(tt_tape *tape, void *answer) {
    TT_TRANSFER(tape, ((outcome *)answer)->total);
    TT_TRANSFER(tape, ((outcome *)answer)->stop);
}

static topotip_status solve(const job *j, size_t a, size_t b, outcome *o, topotip_error *error) {
    tt_question question;
    tt_ask(&question, j->workshop.memo, "pair", j->workshop.settings, j->workshop.scale);
    tt_add_cloud(&question, j->rows[a].network->cloud);
    tt_add_cloud(&question, j->rows[b].network->cloud);
    if (tt_recall(&question, transcribe, o, &(tt_arena){0}))
        return TOPOTIP_OK;
    topotip_transport *transport;
    TT_TRY(tt_solve_prepared(j->prepared[a], j->prepared[b], (tt_wishes){0}, &transport));
    *o = (outcome){transport->total, transport->stop};
    topotip_transport_free(transport);
    return tt_remember(&question, transcribe, o, error);
}

/* Pairs are numbered along the rows of the lower triangle. */
static topotip_status fill(void *context, size_t number, topotip_error *error) {
    job *j = context;
    const size_t later = (size_t)((sqrt(8 * (double)number + 1) - 1) / 2),
                 earlier = number - later * (later + 1) / 2;
    outcome o;
    TT_TRY(solve(j, earlier, later, &o, error));
    tt_row(j->values, earlier)[later] = tt_row(j->values, later)[earlier] = sqrt(o.total);
    j->unconverged += o.stop != TOPOTIP_STOP_CONVERGED;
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
    tt_crew crew = {series->threads, schedule->progress, schedule->context, 0,
                    count * (count + 1) / 2};
    tt_arena arena = {0};
    job j = {series->rows,
             {settings, schedule->memo, series->scale},
             TT_NEW(&arena, topotip_reference *, count),
             tt_view(values, count, count),
             0};
    if (!j.prepared)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    topotip_status status =
        tt_run_tasks(&crew, (tt_tasks){prepare, NULL, &j, 0, count, false}, error);
    if (status == TOPOTIP_OK)
        status = tt_run_tasks(&crew, (tt_tasks){fill, NULL, &j, 0, crew.total, true}, error);
    *unconverged = j.unconverged;
    for (size_t i = 0; i < count; i++)
        topotip_reference_free(j.prepared[i]);
    tt_release(arena);
    return status;
}
