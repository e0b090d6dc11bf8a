#include "transport/point_plan.h"

#include <math.h>
#include <string.h>

#include "network/entropy.h"

/* Rows of scores made and exponentiated together, while they are in cache. */
enum { STRIP_ROWS = 6 * TT_ROW_BLOCK };

/* Past this logarithm, a scale could lift weights floored at TT_LEAST_EXPONENT into view. */
static const double LARGEST_SHIFT = 60, LONGEST_STEP = 20;

/* Where mass has yet to reach across a gap the dual is a plane, which would teach nothing. With
 * this much curvature assumed, it teaches that steps can be long. */
static const double LEAST_CURVATURE = 1e-6;

enum { SECANT_TRIES = 3 };

topotip_status tt_point_plan_init(tt_point_plan *plan, const tt_features *left,
                                  const tt_features *right, topotip_cpu cpu, tt_arena *arena) {
    const size_t rows = left->all.rows;
    const tt_matrix features = right->all;
    const size_t height = tt_round_up(rows, TT_ROW_BLOCK);
    const size_t length = tt_round_up(features.rows, TT_COLUMN_BLOCK);
    const size_t width = tt_round_up(features.columns, TT_COLUMN_BLOCK);
    *plan = (tt_point_plan){
        .kernels = tt_select_kernels(cpu), .features = features, .column_masses = right->masses};
    plan->loadings = tt_new_matrix(arena, height, features.columns);
    plan->projection = tt_new_matrix(arena, height, width);
    plan->features_transposed = tt_new_matrix(arena, features.columns, length);
    plan->scaled_features = tt_new_matrix(arena, length, width);
    plan->potentials = TT_NEW(arena, double, length);
    plan->shifts = TT_NEW(arena, double, features.rows);
    plan->residuals = TT_NEW(arena, double, features.rows);
    plan->step = TT_NEW(arena, double, features.rows);
    plan->change = TT_NEW(arena, double, features.rows);
    plan->secants = tt_new_secants(arena, right->masses, features.rows);
    plan->peaks = TT_NEW(arena, double, height);
    plan->scaling.rows = rows;
    plan->scaling.row_masses = left->masses;
    plan->scaling.weights = tt_new_matrix(arena, height, length);
    plan->scaling.row_scales = TT_NEW(arena, double, height);
    plan->scaling.column_scales = TT_NEW(arena, double, length);
    plan->scaling.column_sums = TT_NEW(arena, double, length);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    plan->loadings.rows = plan->projection.rows = rows;
    for (size_t j = 0; j < features.rows; j++)
        for (size_t k = 0; k < features.columns; k++)
            tt_row(plan->features_transposed, k)[j] = tt_row(features, j)[k];
    for (size_t j = 0; j < length; j++) /* padding never holds a row's peak */
        plan->potentials[j] = j < features.rows ? log(right->masses[j]) : -1e300;
    plan->mass_entropy =
        tt_entropy(left->masses, rows, 1) + tt_entropy(right->masses, features.rows, 1);
    return TOPOTIP_OK;
}

/* Rows may reach into the padding that tt_point_plan_init allocated. */
static tt_matrix strip_of(tt_matrix matrix, size_t first, size_t count) {
    return (tt_matrix){tt_row(matrix, first), count, matrix.columns, matrix.stride, false};
}

/* Each row's largest weight is 1, so nothing overflows and no row vanishes, at any cost. */
static void fill_weights(tt_point_plan *plan) {
    const tt_matrix weights = plan->scaling.weights;
    for (size_t first = 0; first < weights.rows; first += STRIP_ROWS) {
        const size_t count = tt_min(STRIP_ROWS, weights.rows - first);
        const tt_matrix strip = strip_of(weights, first, count);
        plan->kernels->multiply(strip_of(plan->loadings, first, count), plan->features_transposed,
                                strip);
        plan->kernels->exponentiate(strip, plan->potentials, plan->peaks + first);
    }
}

static void absorb_shifts(tt_point_plan *plan) {
    for (size_t j = 0; j < plan->features.rows; j++) {
        plan->potentials[j] += plan->shifts[j];
        plan->shifts[j] = 0;
    }
}

/* The mean logarithm of the rows' scales, two to a call where their masses allow. */
static double mean_logarithm(const tt_scaling *s) {
    double sum = 0;
    for (size_t i = 0; i < s->rows; i++) {
        const double mass = s->row_masses[i], scale = s->row_scales[i];
        const bool paired = i + 1 < s->rows && s->row_masses[i + 1] == mass;
        sum += mass * log(paired ? scale * s->row_scales[++i] : scale);
    }
    return sum;
}

/* One pass over the weights at the current shifts: makes the rows exact, and measures the rest. */
static void sweep(tt_point_plan *plan) {
    const tt_scaling *s = &plan->scaling;
    const size_t columns = plan->features.rows;
    for (size_t j = 0; j < columns; j++)
        s->column_scales[j] = exp(plan->shifts[j]);
    plan->kernels->scale_rows(s);
    plan->marginal_error = 0;
    for (size_t j = 0; j < columns; j++) {
        const double mass = s->column_scales[j] * s->column_sums[j];
        plan->residuals[j] = log(plan->column_masses[j] / mass);
        plan->marginal_error += fabs(mass - plan->column_masses[j]);
    }
    /* Shifting every column alike changes nothing, so no step should. */
    tt_centre_by_mass(tt_view(plan->residuals, columns, 1), plan->column_masses, NULL);
    plan->dual = tt_dot(plan->shifts, plan->column_masses, columns) + mean_logarithm(s);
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

/* Takes the secant step, cut short until it raises the dual. Sinkhorn's own step always does, and
 * is the last resort. Returns the sweeps spent. */
static size_t improve(tt_point_plan *plan) {
    const size_t columns = plan->features.rows, bytes = columns * sizeof(double);
    const double dual = plan->dual;
    memcpy(plan->change, plan->residuals, bytes);
    memcpy(plan->step, plan->residuals, bytes);
    tt_secant_step(&plan->secants, plan->step);
    double share = fmin(1, LONGEST_STEP / largest_magnitude(plan->step, columns));
    size_t sweeps = 1;
    shift_by(plan, share);
    sweep(plan);
    for (; plan->dual < dual && plan->secants.count > 0; sweeps++) {
        shift_by(plan, -share);
        share /= 4;
        if (sweeps == SECANT_TRIES) {
            plan->secants.count = 0;
            memcpy(plan->step, plan->change, bytes);
            share = fmin(1, LONGEST_STEP / largest_magnitude(plan->step, columns));
        }
        shift_by(plan, share);
        sweep(plan);
    }
    for (size_t j = 0; j < columns; j++) {
        plan->step[j] *= share;
        plan->change[j] += LEAST_CURVATURE * plan->step[j] - plan->residuals[j];
    }
    tt_remember_secant(&plan->secants, plan->step, plan->change);
    return sweeps;
}

static void project(tt_point_plan *plan) {
    const tt_scaling *s = &plan->scaling;
    for (size_t j = 0; j < plan->features.rows; j++)
        for (size_t k = 0; k < plan->features.columns; k++)
            tt_row(plan->scaled_features, j)[k] =
                s->column_scales[j] * tt_row(plan->features, j)[k];
    for (size_t first = 0; first < s->weights.rows; first += STRIP_ROWS) {
        const size_t count = tt_min(STRIP_ROWS, s->weights.rows - first);
        plan->kernels->multiply(strip_of(s->weights, first, count), plan->scaled_features,
                                strip_of(plan->projection, first, count));
    }
    for (size_t i = 0; i < s->rows; i++)
        for (size_t k = 0; k < plan->features.columns; k++)
            tt_row(plan->projection, i)[k] *= s->row_scales[i];
}

/* log coupling is score + potentials, so its mean needs no pass over the plan. */
static double divergence_of(const tt_point_plan *plan) {
    const tt_scaling *s = &plan->scaling;
    double sum = plan->mass_entropy + mean_logarithm(s) -
                 tt_dot(plan->peaks, s->row_masses, s->rows) +
                 tt_dot(plan->potentials, plan->column_masses, plan->features.rows);
    for (size_t i = 0; i < s->rows; i++)
        sum +=
            tt_dot(tt_row(plan->loadings, i), tt_row(plan->projection, i), plan->features.columns);
    return sum;
}

void tt_point_plan_balance(tt_point_plan *plan, tt_effort effort) {
    fill_weights(plan);
    sweep(plan);
    for (size_t sweeps = 1;
         plan->marginal_error > effort.tolerance && sweeps < effort.max_sweeps;) {
        sweeps += improve(plan);
        if (largest_magnitude(plan->shifts, plan->features.rows) > LARGEST_SHIFT) {
            absorb_shifts(plan);
            fill_weights(plan);
            sweep(plan);
        }
    }
    absorb_shifts(plan);
    project(plan);
    plan->divergence = divergence_of(plan);
}
