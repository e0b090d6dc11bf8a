#include "topotip/transport.h"

#include <math.h>

#include "base/error.h"
#include "transport/field.h"
#include "transport/solver.h"

struct topotip_reference {
    tt_features features;
    topotip_settings settings;
    tt_arena arena;
};

typedef struct transport {
    topotip_transport public;
    tt_arena arena;
} transport;

/* A solved problem. The side with fewer features is put on the right, where they set the cost of a
 * step, so the reference may be on either. */
typedef struct solution {
    tt_features target;
    tt_problem problem;
    bool swapped;
} solution;

const char *topotip_stop_name(topotip_stop stop) {
    switch (stop) {
    case TOPOTIP_STOP_CONVERGED:
        return "converged";
    case TOPOTIP_STOP_ITERATION_LIMIT:
        return "iteration limit";
    case TOPOTIP_STOP_MARGINALS:
        return "marginals not met";
    }
    return "unknown";
}

static topotip_status check_scale(const topotip_network *network, double scale,
                                  topotip_error *error) {
    if (!(scale > 0 && isfinite(scale)))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the scale is %g, but must be positive", scale);
    const double own_scale = tt_network_of(network)->sorted.scale;
    if (own_scale / scale > 1e100)
        return TT_FAIL(error, TOPOTIP_BAD_INPUT,
                       "a cloud of size %g cannot be measured at a scale of %g: the distortions "
                       "would overflow",
                       own_scale, scale);
    return TOPOTIP_OK;
}

topotip_status topotip_reference_create(const topotip_network *network, double scale,
                                        const topotip_settings *settings,
                                        topotip_reference **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    TT_TRY(check_scale(network, scale, error));
    tt_arena arena = {0};
    topotip_reference *reference = TT_NEW(&arena, topotip_reference, 1);
    const topotip_status status = reference
                                      ? tt_extract_features(network, scale, settings->eps_points,
                                                            &arena, &reference->features)
                                      : TOPOTIP_NO_MEMORY;
    if (status != TOPOTIP_OK) {
        tt_release(arena);
        return tt_explain(status, error);
    }
    reference->settings = *settings;
    reference->arena = arena;
    *result = reference;
    return TOPOTIP_OK;
}

void topotip_reference_free(topotip_reference *reference) {
    if (reference)
        tt_release(reference->arena);
}

static topotip_status localise(const solution *s, const topotip_network *reference,
                               transport *result) {
    const topotip_network *target = s->target.network;
    size_t *partners = TT_NEW(&result->arena, size_t, target->bar_count);
    double *field = TT_NEW(&result->arena, double, target->cloud.count);
    if (result->arena.failed)
        return TOPOTIP_NO_MEMORY;
    const tt_matrix gains = s->problem.cycles.gains;
    TT_TRY(tt_match_cycles(s->swapped ? gains : tt_transposed(gains), partners));
    tt_point_field(reference, target, partners, field);
    result->public.partners = partners;
    result->public.field = field;
    return TOPOTIP_OK;
}

/* Copies the couplings out, with the reference's rows first and points in the caller's order. */
static topotip_status export_couplings(const solution *s, const topotip_network *reference,
                                       transport *result) {
    const topotip_network *target = s->target.network;
    const tt_matrix solved = s->problem.cycles.coupling;
    const tt_matrix oriented = s->swapped ? tt_transposed(solved) : solved;
    const tt_matrix cycles = tt_new_matrix(&result->arena, oriented.rows, oriented.columns);
    const tt_matrix points =
        tt_new_matrix(&result->arena, reference->cloud.count, target->cloud.count);
    if (result->arena.failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t u = 0; u < cycles.rows; u++)
        for (size_t v = 0; v < cycles.columns; v++)
            tt_row(cycles, u)[v] = tt_entry(oriented, u, v);
    const size_t *rows = tt_network_of(reference)->sorted.rows;
    const size_t *columns = tt_network_of(target)->sorted.rows;
    for (size_t i = 0; i < points.rows; i++)
        for (size_t j = 0; j < points.columns; j++)
            tt_row(points, rows[i])[columns[j]] = s->swapped
                                                      ? tt_point_mass(&s->problem.points, j, i)
                                                      : tt_point_mass(&s->problem.points, i, j);
    result->public.cycle_coupling = cycles.values;
    result->public.point_coupling = points.values;
    return TOPOTIP_OK;
}

static topotip_status solve(const topotip_reference *reference, const topotip_network *target,
                            bool keep_couplings, tt_arena *scratch, transport *result) {
    const topotip_settings *settings = &reference->settings;
    const tt_features *source = &reference->features;
    solution s;
    TT_TRY(tt_extract_features(target, source->scale, settings->eps_points, scratch, &s.target));
    s.swapped = source->all.columns < s.target.all.columns;
    TT_TRY(tt_problem_init(&s.problem, s.swapped ? &s.target : source,
                           s.swapped ? source : &s.target, settings, scratch));
    TT_TRY(tt_minimise(&s.problem, settings->max_iterations, scratch, &result->public));
    TT_TRY(localise(&s, source->network, result));
    return keep_couplings ? export_couplings(&s, source->network, result) : TOPOTIP_OK;
}

topotip_status topotip_transport_solve(const topotip_reference *reference,
                                       const topotip_network *target, bool keep_couplings,
                                       topotip_transport **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(check_scale(target, reference->features.scale, error));
    tt_arena arena = {0}, scratch = {0};
    transport *solved = TT_NEW(&arena, transport, 1);
    if (!solved)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    solved->arena = arena;
    const topotip_status status = solve(reference, target, keep_couplings, &scratch, solved);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &solved->public;
    else
        tt_release(solved->arena);
    return tt_explain(status, error);
}

void topotip_transport_free(topotip_transport *result) {
    if (result)
        tt_release(((transport *)result)->arena);
}
