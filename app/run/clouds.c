#include "app/run/clouds.h"

#include <stdlib.h>

static topotip_status standardise_like(const input_group *reference, input_group *group,
                                       topotip_error *error) {
    group->preparation.means = reference->preparation.means;
    group->preparation.deviations = reference->preparation.deviations;
    if (!reference->moments || reference->input->axes.width == group->input->axes.width)
        return TOPOTIP_OK;
    describe_failure(error,
                     "--standardize fits one transform on the first cloud, which has %zu "
                     "coordinates, but the second has %zu",
                     reference->input->axes.width, group->input->axes.width);
    return TOPOTIP_BAD_INPUT;
}

static topotip_status load_cloud(const input_series *input, const measured_cloud *reference,
                                 const topotip_settings *settings, measured_cloud *cloud,
                                 topotip_error *error) {
    *cloud = (measured_cloud){.group = group_from(input, 0, settings->seed)};
    topotip_status status = reference ? standardise_like(&reference->group, &cloud->group, error)
                                      : fit_group(&cloud->group, 0, error);
    if (status == TOPOTIP_OK)
        status = source_of(&cloud->group).load(&cloud->group, 0, &cloud->prepared, error);
    if (status == TOPOTIP_OK &&
        !name_points(&cloud->group, 0, cloud->prepared, &cloud->names, error))
        status = TOPOTIP_CALLBACK_FAILED;
    return status;
}

topotip_status measure_clouds(const input_series *inputs, size_t count,
                              const topotip_settings *settings, measured_cloud *clouds,
                              topotip_error *error) {
    topotip_status status = TOPOTIP_OK;
    for (size_t i = 0; i < count && status == TOPOTIP_OK; i++)
        status = load_cloud(&inputs[i], i > 0 ? clouds : NULL, settings, &clouds[i], error);
    topotip_settings half = *settings;
    half.memory_limit /= 2;
    if (status == TOPOTIP_OK && count == 2 && settings->threads != 1) {
#pragma omp parallel for num_threads(2)
        for (size_t i = 0; i < count; i++)
            topotip_network_create(clouds[i].prepared->frame.cloud, &half, &clouds[i].network,
                                   NULL);
    }
    for (size_t i = 0; i < count && status == TOPOTIP_OK; i++)
        if (!clouds[i].network) /* what did not fit beside the other is tried alone */
            status = topotip_network_create(clouds[i].prepared->frame.cloud, settings,
                                            &clouds[i].network, error);
    return status;
}

void free_cloud(measured_cloud *cloud) {
    topotip_network_free(cloud->network);
    free_loaded(&cloud->names.loaded);
    topotip_prepared_free(cloud->prepared);
    free(cloud->group.moments);
}

topotip_status compare_clouds(const measured_cloud clouds[2], const topotip_settings *settings,
                              bool keep_couplings, topotip_transport **transport,
                              topotip_error *error) {
    const topotip_frame frames[2] = {clouds[0].prepared->frame, clouds[1].prepared->frame};
    topotip_reference *reference = NULL;
    double scale;
    topotip_status status = topotip_series_scale(topotip_array_source(frames, 2), 0, &scale, error);
    if (status == TOPOTIP_OK)
        status = topotip_reference_create(clouds[0].network, scale, settings, &reference, error);
    if (status == TOPOTIP_OK)
        status =
            topotip_transport_solve(reference, clouds[1].network, keep_couplings, transport, error);
    topotip_reference_free(reference);
    return status;
}
