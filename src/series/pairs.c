#include "topotip/pairs.h"

#include <math.h>
#include <stdatomic.h>

#include "base/error.h"
#include "series/crew.h"
#include "transport/transport.h"

typedef struct job {
    const topotip_network *const *networks;
    const topotip_settings *settings;
    double scale;
    topotip_reference **prepared;
    tt_matrix values;
    atomic_size_t unconverged;
} job;

static topotip_status prepare(void *context, size_t number, topotip_error *error) {
    const job *j = context;
    return topotip_reference_create(j->networks[number], j->scale, j->settings,
                                    &j->prepared[number], error);
}

/* Pairs are numbered along the rows of the lower triangle. */
static topotip_status solve(void *context, size_t number, topotip_error *error) {
    job *j = context;
    const size_t later = (size_t)((sqrt(8 * (double)number + 1) - 1) / 2),
                 earlier = number - later * (later + 1) / 2;
    topotip_transport *transport;
    TT_TRY(tt_explain(
        tt_solve_prepared(j->prepared[earlier], j->prepared[later], false, &transport), error));
    tt_row(j->values, earlier)[later] = tt_row(j->values, later)[earlier] = sqrt(transport->total);
    j->unconverged += transport->stop != TOPOTIP_STOP_CONVERGED;
    topotip_transport_free(transport);
    return TOPOTIP_OK;
}

topotip_status topotip_check_all_pairs(size_t row_count, topotip_error *error) {
    if (row_count <= TOPOTIP_MOST_PAIRED_ROWS)
        return TOPOTIP_OK;
    return TT_FAIL(
        error, TOPOTIP_TOO_LARGE,
        "all pairs of %zu frames are %.3g solves, and the limit is %d frames; keep fewer "
        "with --every",
        row_count, tt_square((double)row_count) / 2, TOPOTIP_MOST_PAIRED_ROWS);
}

topotip_status topotip_all_pairs(const topotip_network *const *networks, size_t count, double scale,
                                 const topotip_settings *settings, topotip_progress progress,
                                 void *context, double *values, size_t *unconverged,
                                 topotip_error *error) {
    TT_TRY(topotip_check_settings(settings, error));
    TT_TRY(topotip_check_all_pairs(count, error));
    double bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes = fmax(bytes, tt_transport_bytes(networks[i]->cloud, settings, false));
    tt_crew crew = {tt_affordable_threads(settings, bytes), progress, context, 0,
                    count * (count + 1) / 2};
    tt_arena arena = {0};
    job j = {networks,
             settings,
             scale,
             TT_NEW(&arena, topotip_reference *, count),
             tt_view(values, count, count),
             0};
    if (!j.prepared)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    topotip_status status = tt_run_tasks(&crew, prepare, &j, count, false, error);
    if (status == TOPOTIP_OK)
        status = tt_run_tasks(&crew, solve, &j, crew.total, true, error);
    *unconverged = j.unconverged;
    for (size_t i = 0; i < count; i++)
        topotip_reference_free(j.prepared[i]);
    tt_release(arena);
    return status;
}
