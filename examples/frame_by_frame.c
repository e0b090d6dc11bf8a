/* The C API, a frame at a time: watch the oscillator's ring collapse. */
#include <stdio.h>

#include <topotip/topotip.h>

static topotip_status report(const topotip_reference *reference, topotip_frame frame,
                             const topotip_settings *settings, topotip_error *error) {
    topotip_network *network = NULL;
    topotip_transport *transport = NULL;
    topotip_status status = topotip_network_create(frame.cloud, settings, &network, error);
    if (status == TOPOTIP_OK)
        status = topotip_transport_solve(reference, network, false, &transport, error);
    if (status == TOPOTIP_OK)
        printf("h = %4.1f  topo %.4f  pe %.2f  %s\n", frame.time, transport->topo,
               network->entropies.pe, topotip_stop_name(transport->stop));
    topotip_transport_free(transport);
    topotip_network_free(network);
    return status;
}

int main(void) {
    const topotip_settings settings = topotip_default_settings();
    topotip_experiment experiment = topotip_default_experiment(TOPOTIP_MODEL_RVP);
    experiment.frames = 11;

    topotip_error error;
    topotip_simulation *series = NULL;
    topotip_network *first = NULL;
    topotip_reference *reference = NULL;
    double scale;
    bool failed = topotip_simulate(&experiment, &series, &error) ||
                  topotip_cloud_scale(series->frames[0].cloud, &scale, &error) ||
                  topotip_network_create(series->frames[0].cloud, &settings, &first, &error) ||
                  topotip_reference_create(first, scale, &settings, &reference, &error);
    for (size_t i = 0; !failed && i < series->frame_count; i++)
        failed = report(reference, series->frames[i], &settings, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    topotip_reference_free(reference);
    topotip_network_free(first);
    topotip_simulation_free(series);
    return failed;
}
