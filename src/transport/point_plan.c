#include "transport/point_plan.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/work.h"
#include "network/entropy.h"

/* A shift is the logarithm of a column's scale. Past the largest, entries that were clamped at the
 * least exponent could matter, so the kernel is rebuilt. One step moves a shift by at most
 * LONGEST_STEP. */
static const double LARGEST_SHIFT = 60, LARGEST_SINGLE_SHIFT = 12, LONGEST_STEP = 20;

/* In single precision, a fall of the dual by less than this is rounding error. */
static const double SINGLE_DUAL_ERROR = 1e-7;

/* Single precision puts twice as many entries in a vector, and leaves the objective within the
 * tolerance of convergence. It needs
 * exponents and masses of a bounded range, as the default settings give. A small plan would gain
 * little time. */
static const double MOST_SINGLE_EXPONENT = 2000, LEAST_SINGLE_MASS = 1e-9;
enum { FEWEST_SINGLE_ENTRIES = 400 * 400 };

/* A plan past tt_stores_plan is stored after all if it takes no more than this many bytes, and half
 * of the memory that is spare. Its bits are the same either way. */
static const double MOST_STORED_BYTES = 2e9;

/* Before any mass crosses a gap between clusters the dual is linear, and L-BFGS would reject the
 * pair. With this much curvature added, it learns to take long steps there. */
static const double MIN_CURVATURE = 1e-6;

enum { MAX_BACKTRACKS = 3 };

static bool has_tiny_mass(const tt_sorted_cloud *cloud) {
    for (size_t i = 0; i < cloud->count; i++)
        if (cloud->masses[i] < LEAST_SINGLE_MASS)
            return true;
    return false;
}

static double spare_bytes(const tt_features *side, const topotip_settings *settings) {
    tt_workload work = tt_comparison_of(side->network, settings);
    work.rank = side->rank;
    return tt_memory_share(settings) - tt_peak_bytes(&work, 1);
}

/* It goes by the whole clouds, so that every level of a problem has one precision. */
static tt_gibbs_form form_of(const tt_features *left, const tt_features *right,
                             const topotip_settings *settings) {
    const tt_sorted_cloud *rows = &tt_network_of(left->network)->sorted,
                          *columns = &tt_network_of(right->network)->sorted;
    const bool is_bounded =
        settings->kernel == TOPOTIP_KERNEL_GAUSSIAN &&
        4 * settings->alpha + settings->beta < MOST_SINGLE_EXPONENT * settings->eps_points &&
        !has_tiny_mass(rows) && !has_tiny_mass(columns);
    const double spare = fmin(spare_bytes(left, settings), spare_bytes(right, settings));
    return (tt_gibbs_form){.is_single =
                               is_bounded && rows->count * columns->count >= FEWEST_SINGLE_ENTRIES,
                           .room = fmin(spare / 2, MOST_STORED_BYTES)};
}

topotip_status tt_point_plan_init(tt_point_plan *plan, const tt_features *left,
                                  const tt_features *right, const topotip_settings *settings,
                                  const tt_point_plan *lender, tt_arena *arena) {
    const tt_matrix features = right->all;
    tt_gibbs_form form = form_of(left, right, settings);
    form.lender = lender ? &lender->gibbs : NULL;
    *plan = (tt_point_plan){.features = features, .column_masses = right->masses};
    plan->shifts = TT_NEW(arena, double, features.rows);
    plan->residuals = TT_NEW(arena, double, features.rows);
    plan->step = TT_NEW(arena, double, features.rows);
    plan->change = TT_NEW(arena, double, features.rows);
    plan->lbfgs = tt_lbfgs_create(arena, right->masses, features.rows);
    TT_TRY(
        tt_gibbs_init(&plan->gibbs, left->all.rows, left->masses, features, form, settings, arena));
    for (size_t j = 0; j < features.rows; j++)
        plan->gibbs.potentials[j] = log(right->masses[j]);
    plan->mass_entropy =
        tt_entropy(left->masses, left->all.rows, 1) + tt_entropy(right->masses, features.rows, 1);
    return TOPOTIP_OK;
}

void tt_absorb_shifts(tt_point_plan *plan) {
    for (size_t j = 0; j < plan->features.rows; j++) {
        plan->gibbs.potentials[j] += plan->shifts[j];
        plan->shifts[j] = 0;
    }
}

/* The sum of mass times log(scale) over the rows. Two rows of equal mass share one call of log. */
static double mean_logarithm(const tt_gibbs *gibbs) {
    const double *masses = gibbs->row_masses, *scales = gibbs->row_scales;
    const size_t rows = gibbs->loadings.rows;
    double sum = 0;
    size_t i = 0;
    while (i < rows) {
        if (i + 1 < rows && masses[i + 1] == masses[i]) {
            sum += masses[i] * log(scales[i] * scales[i + 1]);
            i += 2;
        } else {
            sum += masses[i] * log(scales[i]);
            i++;
        }
    }
    return sum;
}

/* log(a / b), to 0.1% where they are near, which is close enough for a step and much faster. */
static double log_ratio(double a, double b) {
    const double rough = 2 * (a - b) / (a + b);
    return fabs(rough) < 0.1 ? rough : log(a / b);
}

/* One pass over the kernel at the current shifts: makes the rows exact, and measures the rest.
 * Before a fill the shifts must be absorbed. */
static void sweep(tt_point_plan *plan, bool fill) {
    const tt_gibbs *gibbs = &plan->gibbs;
    const size_t columns = plan->features.rows;
    for (size_t j = 0; j < columns; j++)
        gibbs->column_scales[j] = fill ? 1 : exp(plan->shifts[j]);
    tt_gibbs_pass(gibbs, TT_SCALE | (fill ? TT_FILL : 0));
    plan->marginal_error = 0;
    for (size_t j = 0; j < columns; j++) {
        const double mass = gibbs->column_scales[j] * gibbs->sums[j];
        plan->residuals[j] = log_ratio(plan->column_masses[j], mass + DBL_MIN);
        plan->marginal_error += fabs(mass - plan->column_masses[j]);
    }
    /* Shifting every column alike changes nothing, so no step should. */
    tt_centre_by_mass(tt_view(plan->residuals, columns, 1), plan->column_masses, NULL);
    plan->dual = tt_dot(plan->shifts, plan->column_masses, columns) + mean_logarithm(gibbs);
}

static double largest_magnitude(const double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    return largest;
}

static void shift_by(tt_point_plan *plan, double share) {
    for (size_t j = 0; j < plan->features.rows; j++)
        plan->shifts[j] += share * plan->step[j];
}

/* Takes the L-BFGS step, backtracking until it raises the dual. Sinkhorn's own step always does,
 * and is the fallback. Returns the sweeps spent. */
static size_t take_quasi_newton_step(tt_point_plan *plan) {
    const size_t columns = plan->features.rows, bytes = columns * sizeof(double);
    const double dual = plan->dual - (tt_is_single(&plan->gibbs) ? SINGLE_DUAL_ERROR : 0);
    memcpy(plan->change, plan->residuals, bytes);
    memcpy(plan->step, plan->residuals, bytes);
    tt_lbfgs_direction(&plan->lbfgs, plan->step);
    double share = fmin(1, LONGEST_STEP / largest_magnitude(plan->step, columns));
    size_t sweeps = 1;
    shift_by(plan, share);
    sweep(plan, false);
    for (; plan->dual < dual && plan->lbfgs.count > 0; sweeps++) {
        shift_by(plan, -share);
        share /= 4;
        if (sweeps == MAX_BACKTRACKS) {
            plan->lbfgs.count = 0;
            memcpy(plan->step, plan->change, bytes);
            share = fmin(1, LONGEST_STEP / largest_magnitude(plan->step, columns));
        }
        shift_by(plan, share);
        sweep(plan, false);
    }
    for (size_t j = 0; j < columns; j++) {
        plan->step[j] *= share;
        plan->change[j] += MIN_CURVATURE * plan->step[j] - plan->residuals[j];
    }
    tt_lbfgs_update(&plan->lbfgs, plan->step, plan->change);
    return sweeps;
}

/* KL(coupling | product). The coupling's logarithm is a score plus terms for the row and the
 * column, so its mean follows from the projection and the marginals, with no pass over the plan. */
static double divergence_of(const tt_point_plan *plan) {
    const tt_gibbs *gibbs = &plan->gibbs;
    double sum = plan->mass_entropy + mean_logarithm(gibbs) -
                 tt_dot(gibbs->peaks, gibbs->row_masses, gibbs->loadings.rows) +
                 tt_dot(gibbs->potentials, plan->column_masses, plan->features.rows) +
                 tt_dot(plan->shifts, plan->column_masses, plan->features.rows);
    for (size_t i = 0; i < gibbs->loadings.rows; i++)
        sum += tt_dot(tt_row(gibbs->loadings, i), tt_row(gibbs->projection, i),
                      plan->features.columns);
    return sum;
}

void tt_point_plan_solve(tt_point_plan *plan, tt_sinkhorn_limits limits) {
    tt_absorb_shifts(plan);
    sweep(plan, true);
    const double largest_shift = tt_is_single(&plan->gibbs) ? LARGEST_SINGLE_SHIFT : LARGEST_SHIFT;
    size_t sweeps = 1;
    while (plan->marginal_error > limits.tolerance && sweeps < limits.max_sweeps &&
           !tt_is_cancelled(plan->gibbs.settings)) {
        sweeps += take_quasi_newton_step(plan);
        if (largest_magnitude(plan->shifts, plan->features.rows) > largest_shift) {
            tt_absorb_shifts(plan);
            sweep(plan, true);
        }
    }
    if (tt_is_cancelled(plan->gibbs.settings))
        return;
    tt_gibbs_pass(&plan->gibbs, TT_PROJECT);
    plan->divergence = divergence_of(plan);
}

void tt_coupling_row(const tt_point_plan *plan, size_t row, double *masses) {
    const tt_gibbs *gibbs = &plan->gibbs;
    tt_gibbs_row(gibbs, row, masses);
    for (size_t j = 0; j < plan->features.rows; j++)
        masses[j] *= gibbs->row_scales[row] * gibbs->column_scales[j];
}

double tt_point_mass(const tt_point_plan *plan, size_t row, size_t column) {
    const tt_gibbs *gibbs = &plan->gibbs;
    const double score = tt_dot(tt_row(gibbs->loadings, row), tt_row(plan->features, column),
                                plan->features.columns);
    return gibbs->row_scales[row] * exp(score + gibbs->potentials[column] - gibbs->peaks[row]) *
           gibbs->column_scales[column];
}
