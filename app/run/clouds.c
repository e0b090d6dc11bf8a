#include "app/run/clouds.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "app/prepare/matrices.h"

#define USE_RUN "use " EITHER("`topotip run`", "topotip.run") " for a series"

bool check_is_one_cloud(const input_series *input, topotip_error *error) {
    const size_t frames = input->store.frame_count;
    const char *name =
        input->sources.folders ? input->sources.folders->paths[0] : input->sources.paths[0];
    if (frames == 1)
        return true;
    if (!input->time_name || !input->is_table)
        return BAD_INPUT(error, "%s holds %zu %s, not one cloud; " USE_RUN, name, frames,
                         input->sources.count > 1 ? "files" : "frames");
    return BAD_INPUT(error,
                     "%s holds %zu frames by its column \"%s\", not one cloud; " USE_RUN
                     ", or name that column in " OPT("columns=") " if it is a coordinate",
                     name, frames, input->time_name);
}

static bool standardise_like(const input_group *reference, input_group *group,
                             topotip_error *error) {
    group->preparation.means = reference->preparation.means;
    group->preparation.deviations = reference->preparation.deviations;
    if (!reference->moments || reference->input->axes.width == group->input->axes.width)
        return true;
    return BAD_INPUT(error,
                     OPT("standardize=True") " fits one transform on the first cloud, which has "
                                             "%zu coordinates, but the second has %zu",
                     reference->input->axes.width, group->input->axes.width);
}

/* It is standardised like `reference`, or by itself if that is NULL. */
static bool load_cloud(const input_series *input, const measured_cloud *reference,
                       measured_cloud *cloud, topotip_error *error) {
    cloud->group = group_from(input, 0);
    const bool fitted = reference ? standardise_like(&reference->group, &cloud->group, error)
                                  : fit_standardising(&cloud->group, 0, error);
    return fitted && load_prepared(&cloud->group, 0, &cloud->prepared, error) &&
           name_points(&cloud->group, 0, cloud->prepared, &cloud->names, error);
}

static bool make_network(measured_cloud *cloud, const topotip_settings *settings,
                         topotip_error *error) {
    return topotip_network_create_borrowing(cloud->prepared->frame.cloud, settings, &cloud->network,
                                            error) == TOPOTIP_OK;
}

bool measure_cloud(const input_series *input, measured_cloud *cloud, topotip_error *error) {
    topotip_settings settings = input->options->settings;
    /* A bar that only an infinite distance would end is then marked as cut off. */
    settings.threshold = fmin(settings.threshold, beyond_finite_distances(input->store.frames[0]));
    return load_cloud(input, NULL, cloud, error) && make_network(cloud, &settings, error);
}

void free_cloud(measured_cloud *cloud) {
    topotip_network_free(cloud->network);
    free_loaded(&cloud->names.loaded);
    topotip_prepared_free(cloud->prepared);
    free(cloud->group.moments);
}

static double length_of(const topotip_bar *bar) {
    return bar->death - bar->birth;
}

const topotip_bar *next_bar(bar_iterator *bars) {
    const topotip_network *network = bars->network;
    const topotip_bar *own = NULL, *box = NULL;
    if (bars->own_taken < network->bar_count)
        own = &network->bars[bars->own_taken];
    if (bars->box_taken < network->box_bar_count)
        box = &network->box_bars[bars->box_taken];
    bars->is_of_box = box && (!own || length_of(box) >= length_of(own));
    if (bars->is_of_box) {
        bars->box_taken++;
        return box;
    }
    bars->own_taken++;
    return own;
}

double *values_by_row(const measured_cloud *cloud, const double *values, size_t *row_count) {
    const point_names *names = &cloud->names;
    const size_t *landmarks = names->landmark_of_row;
    const size_t count = landmarks ? names->source_rows : cloud->network->cloud.count;
    const input_frame *frame = cloud->group.frames[0];
    const size_t stored_rows = names->loaded.numbers[frame->count - 1] + 1;
    *row_count = frame->seen > stored_rows ? frame->seen : stored_rows;
    double *by_row = calloc(*row_count, sizeof *by_row);
    if (!by_row)
        return NULL;
    for (size_t row = 0; row < *row_count; row++)
        by_row[row] = NAN;
    for (size_t i = 0; i < count; i++)
        if (landmarks)
            by_row[names->loaded.numbers[i]] = values[landmarks[i]];
        else
            by_row[number_of(names, i)] = values[i];
    return by_row;
}

/* Side by side, with half of the memory each. What fails so is tried alone. */
static bool make_both_networks(comparison *pair, const topotip_settings *settings,
                               topotip_error *error) {
    measured_cloud *clouds[] = {&pair->reference, &pair->target};
    topotip_settings half = *settings;
    half.memory_limit /= 2;
    if (settings->threads != 1) {
#pragma omp parallel for num_threads(2)
        for (size_t i = 0; i < 2; i++)
            make_network(clouds[i], &half, NULL);
    }
    for (size_t i = 0; i < 2; i++)
        if (!clouds[i]->network && !make_network(clouds[i], settings, error))
            return false;
    return true;
}

/* Whether the second has the first's coordinates, by name, in another order. */
static bool are_reordered(const column_list *first, const column_list *second) {
    bool moved = false;
    for (size_t k = 0; k < first->width && first->width == second->width; k++) {
        size_t place = 0;
        while (place < second->width && strcasecmp(first->names[k], second->names[place]) != 0)
            place++;
        if (place == second->width)
            return false;
        moved = moved || strcasecmp(first->names[k], second->names[k]) != 0;
    }
    return moved;
}

static bool check_are_comparable(const input_series *a, const input_series *b,
                                 topotip_error *error) {
    const length_unit *first = a->conversion.unit, *second = b->conversion.unit;
    if (first && second && first->metres != second->metres)
        return BAD_INPUT(error, "%s is in %s, but %s is in %s; convert one of them",
                         a->sources.paths[0], first->name, b->sources.paths[0], second->name);
    /* Otherwise their order changes no distance. */
    const bool goes_by_place = a->options->standardize || has_box_sides(a->options);
    if (goes_by_place && are_reordered(&a->axes, &b->axes))
        return BAD_INPUT(
            error, "%s has the coordinates of %s in another order; name them with " OPT("columns="),
            b->sources.paths[0], a->sources.paths[0]);
    return true;
}

/* As topotip_series_scale, which would copy the frames. */
static bool find_scale(const comparison *pair, double *scale, topotip_error *error) {
    const topotip_network *networks[] = {pair->reference.network, pair->target.network};
    *scale = 0;
    for (size_t i = 0; i < 2 && *scale == 0; i++)
        if (topotip_cloud_scale(networks[i]->cloud, scale, error) != TOPOTIP_OK)
            return false;
    if (*scale == 0)
        *scale = 1;
    return true;
}

bool compare_clouds(const input_series inputs[2], bool keep_couplings, comparison *pair,
                    topotip_error *error) {
    const topotip_settings *settings = &inputs[0].options->settings;
    if (!check_are_comparable(&inputs[0], &inputs[1], error) ||
        !load_cloud(&inputs[0], NULL, &pair->reference, error) ||
        !load_cloud(&inputs[1], &pair->reference, &pair->target, error) ||
        topotip_check_comparison(pair->reference.prepared, pair->target.prepared, settings,
                                 error) != TOPOTIP_OK ||
        !make_both_networks(pair, settings, error))
        return false;
    topotip_reference *reference = NULL;
    double scale;
    const bool ok = find_scale(pair, &scale, error) &&
                    topotip_reference_create(pair->reference.network, scale, settings, &reference,
                                             error) == TOPOTIP_OK &&
                    topotip_transport_solve(reference, pair->target.network, keep_couplings,
                                            &pair->transport, error) == TOPOTIP_OK;
    topotip_reference_free(reference);
    return ok;
}

void free_comparison(comparison *pair) {
    topotip_transport_free(pair->transport);
    free_cloud(&pair->reference);
    free_cloud(&pair->target);
}

double covering_radius_of(const comparison *pair) {
    return fmax(pair->reference.prepared->covering_radius, pair->target.prepared->covering_radius);
}

matrix_view point_coupling_of(const comparison *pair) {
    const size_t columns = pair->target.network->cloud.count;
    return (matrix_view){.values = pair->transport->point_coupling,
                         .rows = pair->reference.network->cloud.count,
                         .columns = columns,
                         .stride = columns};
}

matrix_view cycle_coupling_of(const comparison *pair) {
    const size_t rows = pair->reference.network->bar_count;
    const size_t columns = pair->target.network->bar_count;
    return (matrix_view){.values = pair->transport->cycle_coupling,
                         .rows = columns > 0 ? rows + 1 : rows,
                         .columns = rows > 0 ? columns + 1 : columns,
                         .stride = columns + 1};
}
