#include "transport/transport.h"

#include <math.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "transport/check.h"
#include "transport/field.h"
#include "transport/frank_wolfe.h"
#include "transport/solution.h"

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
    const tt_workload work = tt_comparison_of(network, settings);
    TT_TRY(tt_check_side(work, network->cloud, scale, error));
    tt_arena arena = {0};
    topotip_reference *reference = TT_NEW(&arena, topotip_reference, 1);
    const topotip_status status =
        reference ? tt_extract_features(network, scale, settings, &arena, &reference->features)
                  : TOPOTIP_NO_MEMORY;
    if (status != TOPOTIP_OK) {
        tt_release(arena);
        if (status == TOPOTIP_TOO_LARGE)
            tt_refuse_midway(&work, "so many modes in its kernel that they", error);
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

/* Fills the result's partners and field. `origins` is NULL unless the field is of `geom`. */
static topotip_status localise(const tt_solution *solution, const topotip_network *reference,
                               const topotip_network *target, const size_t *origins,
                               tt_transport *result) {
    size_t *partners = TT_NEW(&result->arena, size_t, target->bar_count);
    double *field = TT_NEW(&result->arena, double, target->cloud.count);
    if (result->arena.failed)
        return TOPOTIP_NO_MEMORY;
    const tt_matrix gains = solution->problem.cycles.gains;
    TT_TRY(tt_match_cycles(solution->swapped ? gains : tt_transposed(gains), partners));
    result->public.partners = partners;
    result->public.field = field;
    if (origins)
        return tt_geom_field(reference, target, origins, solution->problem.settings,
                             result->public.scale, field);
    tt_point_field(reference, target, partners, field);
    return TOPOTIP_OK;
}

/* With the reference's rows first. */
static const double *copy_cycle_coupling(const tt_solution *solution, tt_arena *arena) {
    const tt_matrix solved = solution->problem.cycles.coupling;
    const tt_matrix oriented = solution->swapped ? tt_transposed(solved) : solved;
    const tt_matrix cycles = tt_new_matrix(arena, oriented.rows, oriented.columns);
    for (size_t u = 0; u < cycles.rows && cycles.values; u++)
        for (size_t v = 0; v < cycles.columns; v++)
            tt_row(cycles, u)[v] = tt_entry(oriented, u, v);
    return cycles.values;
}

static topotip_status solve(const topotip_reference *reference, const tt_features *target,
                            tt_solve_outputs outputs, tt_arena *scratch, tt_transport *result) {
    const topotip_settings *settings = &reference->settings;
    const tt_features *source = &reference->features;
    tt_solution solution = {.swapped = source->all.columns < target->all.columns};
    tt_problem *problem = &solution.problem;
    topotip_transport *public = &result->public;
    tt_coupling_outputs requested = {.images = outputs.images, .pairs = outputs.pairs};
    if (outputs.couplings)
        requested.coupling = TT_NEW(&result->arena, double, source->all.rows * target->all.rows);
    if (settings->field == TOPOTIP_FIELD_GEOM)
        requested.origins = TT_NEW(scratch, size_t, target->all.rows);
    if (result->arena.failed)
        return TOPOTIP_NO_MEMORY;
    TT_TRY(tt_problem_init(problem, solution.swapped ? target : source,
                           solution.swapped ? source : target, settings, NULL, scratch));
    if (settings->eps_points > 0)
        TT_TRY(tt_minimise(problem, settings->max_iterations, scratch, public));
    else
        TT_TRY(tt_minimise_exactly(problem, settings->max_iterations, scratch, public,
                                   &solution.exact));
    TT_TRY(tt_check_cancel(settings->cancel));
    TT_TRY(tt_read_coupling(&solution, requested));
    TT_TRY(tt_check_cancel(settings->cancel)); /* a cancelled reading is incomplete */
    public->geom = problem->geom;
    public->topo = problem->topo;
    public->hyper = problem->hyper;
    public->total = tt_total(problem);
    public->objective = tt_objective(problem);
    public->scale = source->scale;
    result->public.point_coupling = requested.coupling;
    public->cycle_coupling =
        outputs.couplings ? copy_cycle_coupling(&solution, &result->arena) : NULL;
    return localise(&solution, source->network, target->network, requested.origins, result);
}

topotip_status tt_solve_prepared(const topotip_reference *reference,
                                 const topotip_reference *target, tt_solve_outputs outputs,
                                 topotip_transport **result) {
    *result = NULL;
    tt_arena arena = {0}, scratch = {0};
    tt_transport *solved = TT_NEW(&arena, tt_transport, 1);
    if (!solved)
        return TOPOTIP_NO_MEMORY;
    solved->arena = arena;
    const topotip_status status = solve(reference, &target->features, outputs, &scratch, solved);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &solved->public;
    else
        tt_release(solved->arena);
    return status;
}

topotip_status tt_solve(const topotip_reference *reference, const topotip_network *target,
                        tt_solve_outputs outputs, topotip_transport **result,
                        topotip_error *error) {
    *result = NULL;
    topotip_reference *prepared;
    TT_TRY(topotip_reference_create(target, reference->features.scale, &reference->settings,
                                    &prepared, error));
    topotip_status status = tt_check_pair(&reference->features, &prepared->features,
                                          &reference->settings, outputs.couplings, error);
    if (status == TOPOTIP_OK)
        status = tt_solve_prepared(reference, prepared, outputs, result);
    topotip_reference_free(prepared);
    return tt_explain(status, error);
}

topotip_status topotip_transport_solve(const topotip_reference *reference,
                                       const topotip_network *target, bool keep_couplings,
                                       topotip_transport **result, topotip_error *error) {
    return tt_solve(reference, target, (tt_solve_outputs){.couplings = keep_couplings}, result,
                    error);
}

void topotip_transport_free(topotip_transport *result) {
    if (result)
        tt_release(((tt_transport *)result)->arena);
}
