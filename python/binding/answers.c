#include "python/binding/answers.h"

#include <math.h>
#include <stdlib.h>

bool add_numbers(buffer *answer, const double *values, size_t count, topotip_error *error) {
    return extend(answer, values, count * sizeof *values, error);
}

static bool add_rows(buffer *answer, const measured_cloud *cloud, const size_t *points,
                     size_t count, topotip_error *error) {
    for (size_t i = 0; i < count; i++) {
        const size_t row = number_of(&cloud->names, points[i]);
        if (!extend(answer, &row, sizeof row, error))
            return false;
    }
    return true;
}

static bool add_by_row(buffer *answer, const measured_cloud *cloud, const double *values,
                       topotip_error *error) {
    size_t count;
    double *by_row = values_by_row(cloud, values, &count);
    const bool ok = by_row ? add_numbers(answer, by_row, count, error) : OUT_OF_MEMORY(error);
    free(by_row);
    return ok;
}

static bool add_bar(buffer *answers, const measured_cloud *cloud, const topotip_bar *bar,
                    bool is_of_box, topotip_error *error) {
    const double numbers[] = {bar->dimension,
                              bar->birth,
                              bar->cut_off ? INFINITY : bar->death,
                              bar->prominence,
                              is_of_box,
                              (double)bar->point_count,
                              (double)bar->simplex_count};
    const size_t vertices = bar->simplex_count * ((size_t)bar->dimension + 1);
    return extend(&answers[1], numbers, sizeof numbers, error) &&
           add_rows(&answers[2], cloud, bar->points, bar->point_count, error) &&
           add_rows(&answers[2], cloud, bar->simplices, vertices, error) &&
           (!bar->weights || add_by_row(&answers[3], cloud, bar->weights, error));
}

bool take_homology(void *context, const measured_cloud *cloud, topotip_error *error) {
    python_call *call = context;
    const topotip_entropies *e = &cloud->network->entropies;
    const double numbers[] = {
        cloud->prepared->covering_radius, e->pe, e->he_v, e->he_e, e->he_sym, e->he_spectral};
    bar_iterator bars = {.network = cloud->network};
    for (const topotip_bar *bar = next_bar(&bars); bar; bar = next_bar(&bars))
        if (!add_bar(call->answers, cloud, bar, bars.is_of_box, error))
            return false;
    return extend(&call->answers[0], numbers, sizeof numbers, error);
}

static bool add_matrix(buffer *answer, matrix_view matrix, topotip_error *error) {
    bool ok = reserve(answer, matrix.rows * matrix.columns * sizeof(double), error);
    for (size_t row = 0; ok && row < matrix.rows; row++)
        ok = add_numbers(answer, matrix.values + row * matrix.stride, matrix.columns, error);
    return ok;
}

bool take_comparison(void *context, const comparison *pair, topotip_error *error) {
    python_call *call = context;
    const topotip_transport *t = pair->transport;
    const matrix_view points = point_coupling_of(pair), cycles = cycle_coupling_of(pair);
    const double numbers[] = {t->geom,
                              t->topo,
                              t->hyper,
                              t->total,
                              t->objective,
                              t->scale,
                              t->marginal_error,
                              covering_radius_of(pair),
                              t->stop,
                              (double)t->iterations,
                              (double)points.rows,
                              (double)points.columns,
                              (double)cycles.rows,
                              (double)cycles.columns};
    const size_t partner_bytes = pair->target.network->bar_count * sizeof *t->partners;
    if (!extend(&call->answers[0], numbers, sizeof numbers, error) ||
        !extend(&call->answers[1], t->partners, partner_bytes, error) ||
        !add_by_row(&call->answers[2], &pair->target, t->field, error))
        return false;
    return !call->keeps_couplings || (add_matrix(&call->answers[3], points, error) &&
                                      add_matrix(&call->answers[4], cycles, error));
}

bool take_simulation(void *context, const topotip_simulation *simulation, topotip_error *error) {
    python_call *call = context;
    const size_t d = simulation->frames[0].cloud.dimension;
    for (size_t number = 0; number < simulation->frame_count; number++) {
        const topotip_frame *frame = &simulation->frames[number];
        for (size_t i = 0; i < frame->cloud.count; i++)
            if (!add_numbers(&call->answers[1], &frame->time, 1, error) ||
                !add_numbers(&call->answers[1], frame->cloud.coordinates + i * d, d, error))
                return false;
    }
    const double dimension = (double)d;
    return add_numbers(&call->answers[0], &dimension, 1, error);
}
