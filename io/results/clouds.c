#include "io/results/clouds.h"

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

topotip_status describe_cloud(const input_series *input, const described_cloud *reference,
                              const topotip_settings *settings, described_cloud *cloud,
                              topotip_error *error) {
    *cloud = (described_cloud){.group = group_from(input, 0, settings->seed)};
    topotip_status status = reference ? standardise_like(&reference->group, &cloud->group, error)
                                      : fit_group(&cloud->group, 0, error);
    if (status == TOPOTIP_OK)
        status = source_of(&cloud->group).load(&cloud->group, 0, &cloud->prepared, error);
    if (status == TOPOTIP_OK &&
        !name_points(&cloud->group, 0, cloud->prepared, &cloud->names, error))
        status = TOPOTIP_CALLBACK_FAILED;
    return status == TOPOTIP_OK ? topotip_network_create(cloud->prepared->frame.cloud, settings,
                                                         &cloud->network, error)
                                : status;
}

void free_cloud(described_cloud *cloud) {
    topotip_network_free(cloud->network);
    free_loaded(&cloud->names.loaded);
    topotip_prepared_free(cloud->prepared);
    free(cloud->group.moments);
}

topotip_status compare_clouds(const described_cloud clouds[2], const topotip_settings *settings,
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
