#include "transport/transport.h"

#include <math.h>

#include "base/error.h"
#include "transport/exact.h"
#include "transport/field.h"

/* A solved problem. The side with fewer features is put on the right, where they set the cost of a
 * step, so the reference may be on either. */
typedef struct solution {
    const topotip_network *target;
    tt_problem problem;
    tt_matrix exact; /* the point coupling, where it is not regularised */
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

double tt_transport_bytes(topotip_cloud cloud, const topotip_settings *settings, bool rounding) {
    const bool full_rank =
        cloud.is_distances || cloud.box || settings->kernel == TOPOTIP_KERNEL_EUCLIDEAN;
    const int squares =
        1 + (rounding ? 2 : 0) + (full_rank ? 10 : 0) + (settings->eps_points == 0 ? 3 : 0);
    return 8 * squares * tt_square((double)cloud.count);
}

static topotip_status check_scale(const topotip_network *network, double scale,
                                  topotip_kernel kernel, topotip_error *error) {
    if (!(scale > 0 && isfinite(scale)))
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "the scale is %g, but must be positive", scale);
    const double own_scale = tt_network_of(network)->sorted.scale;
    if (own_scale / scale > (kernel == TOPOTIP_KERNEL_SQUARED ? 1e30 : 1e100))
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
    TT_TRY(check_scale(network, scale, settings->kernel, error));
    tt_arena arena = {0};
    topotip_reference *reference = TT_NEW(&arena, topotip_reference, 1);
    const topotip_status status =
        reference ? tt_extract_features(network, scale, settings, &arena, &reference->features)
                  : TOPOTIP_NO_MEMORY;
    if (status != TOPOTIP_OK) {
        tt_release(arena);
        tt_explain(status, error);
        return status;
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

/* Between sorted points of the reference and of the target. */
static double mass_at(const solution *s, size_t from, size_t to) {
    const size_t row = s->swapped ? to : from, column = s->swapped ? from : to;
    return s->exact.values ? tt_row(s->exact, row)[column]
                           : tt_point_mass(&s->problem.points, row, column);
}

/* Per row of the target, the reference's that sends it most mass. */
static size_t *find_origins(const solution *s, const topotip_network *reference, tt_arena *arena) {
    const tt_sorted_cloud *from = &tt_network_of(reference)->sorted,
                          *to = &tt_network_of(s->target)->sorted;
    size_t *origins = TT_NEW(arena, size_t, to->count);
    for (size_t j = 0; origins && j < to->count; j++) {
        size_t best = 0;
        for (size_t i = 1; i < from->count; i++)
            best = mass_at(s, i, j) > mass_at(s, best, j) ? i : best;
        origins[to->rows[j]] = from->rows[best];
    }
    return origins;
}

static topotip_status localise(const solution *s, const topotip_network *reference,
                               const topotip_settings *settings, tt_arena *scratch,
                               tt_transport *result) {
    const topotip_network *target = s->target;
    size_t *partners = TT_NEW(&result->arena, size_t, target->bar_count);
    double *field = TT_NEW(&result->arena, double, target->cloud.count);
    if (result->arena.failed)
        return TOPOTIP_NO_MEMORY;
    const tt_matrix gains = s->problem.cycles.gains;
    TT_TRY(tt_match_cycles(s->swapped ? gains : tt_transposed(gains), partners));
    result->public.partners = partners;
    result->public.field = field;
    if (settings->field == TOPOTIP_FIELD_ENTROPY) {
        tt_point_field(reference, target, partners, field);
        return TOPOTIP_OK;
    }
    const size_t *origins = find_origins(s, reference, scratch);
    return origins ? tt_geom_field(reference, target, origins, settings->kernel,
                                   result->public.scale, field)
                   : TOPOTIP_NO_MEMORY;
}

/* Copies the couplings out, with the reference's rows first and points in the caller's order. */
static topotip_status export_couplings(const solution *s, const topotip_network *reference,
                                       tt_transport *result) {
    const topotip_network *target = s->target;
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
            tt_row(points, rows[i])[columns[j]] = mass_at(s, i, j);
    result->public.cycle_coupling = cycles.values;
    result->public.point_coupling = points.values;
    return TOPOTIP_OK;
}

static topotip_status solve(const topotip_reference *reference, const tt_features *target,
                            bool keep_couplings, tt_arena *scratch, tt_transport *result) {
    const topotip_settings *settings = &reference->settings;
    const tt_features *source = &reference->features;
    solution s = {.target = target->network, .swapped = source->all.columns < target->all.columns};
    tt_problem *problem = &s.problem;
    topotip_transport *public = &result->public;
    TT_TRY(tt_problem_init(problem, s.swapped ? target : source, s.swapped ? source : target,
                           settings, scratch));
    TT_TRY(settings->eps_points > 0
               ? tt_minimise(problem, settings->max_iterations, scratch, public)
               : tt_minimise_exactly(problem, settings->max_iterations, scratch, public, &s.exact));
    public->geom = problem->geom;
    public->topo = problem->topo;
    public->hyper = problem->hyper;
    public->total = tt_total(problem);
    public->objective = tt_objective(problem);
    public->scale = source->scale;
    TT_TRY(localise(&s, source->network, settings, scratch, result));
    return keep_couplings ? export_couplings(&s, source->network, result) : TOPOTIP_OK;
}

topotip_status tt_solve_prepared(const topotip_reference *reference,
                                 const topotip_reference *target, bool keep_couplings,
                                 topotip_transport **result) {
    *result = NULL;
    tt_arena arena = {0}, scratch = {0};
    tt_transport *solved = TT_NEW(&arena, tt_transport, 1);
    if (!solved)
        return TOPOTIP_NO_MEMORY;
    solved->arena = arena;
    const topotip_status status =
        solve(reference, &target->features, keep_couplings, &scratch, solved);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &solved->public;
    else
        tt_release(solved->arena);
    return status;
}

topotip_status topotip_transport_solve(const topotip_reference *reference,
                                       const topotip_network *target, bool keep_couplings,
                                       topotip_transport **result, topotip_error *error) {
    *result = NULL;
    topotip_reference *prepared;
    TT_TRY(topotip_reference_create(target, reference->features.scale, &reference->settings,
                                    &prepared, error));
    const topotip_status status = tt_solve_prepared(reference, prepared, keep_couplings, result);
    topotip_reference_free(prepared);
    return tt_explain(status, error);
}

void topotip_transport_free(topotip_transport *result) {
    if (result)
        tt_release(((tt_transport *)result)->arena);
}
