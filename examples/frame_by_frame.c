/* The C API, a frame at a time: watch the oscillator's ring collapse. */
#include <stdio.h>

#include <topotip/topotip.h>

static topotip_status report(topotip_monitor *monitor, const topotip_frame *frame,
                             topotip_error *error) {
    topotip_reading reading;
    const topotip_status status = topotip_monitor_push(monitor, frame, &reading, error);
    if (status == TOPOTIP_OK)
        printf("h = %4.1f  topo %.4f  pe %.2f  warning %.1f%s\n", frame->time,
               reading.row->values[TOPOTIP_TOPO], reading.row->values[TOPOTIP_PE], reading.warning,
               topotip_is_alarm(reading.warning) ? "  ALARM" : "");
    return status;
}

int main(void) {
    const topotip_settings settings = topotip_default_settings();
    topotip_experiment experiment = topotip_default_experiment(TOPOTIP_MODEL_RVP);
    experiment.frames = 21;

    topotip_error error;
    topotip_simulation *series = NULL;
    topotip_monitor *monitor = NULL;
    bool failed = topotip_simulate(&experiment, &series, &error) ||
                  topotip_monitor_create(&settings, (topotip_windowing){0}, NULL, &monitor, &error);
    for (size_t i = 0; !failed && i < series->frame_count; i++)
        failed = report(monitor, &series->frames[i], &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);

    topotip_monitor_free(monitor);
    topotip_simulation_free(series);
    return failed;
}
