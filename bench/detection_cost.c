/* What finding events adds to a run: the frames' profiles, and the search. One thread, in memory,
 * so that reading and writing do not flatter the share. */
#include <omp.h>
#include <stdio.h>

#include <topotip/topotip.h>

static const double TARGET = 0.2;

/* Negative on failure. */
static double added_share(size_t frames, size_t points) {
    topotip_settings settings = topotip_default_settings();
    topotip_experiment experiment = topotip_default_experiment(TOPOTIP_MODEL_RVP);
    settings.threads = 1;
    experiment.frames = frames;
    experiment.points = points;
    topotip_simulation *input = NULL;
    topotip_series *series = NULL;
    topotip_findings *findings = NULL;
    topotip_profile profile;

    bool failed = topotip_simulate(&experiment, &input, NULL);
    const double start = omp_get_wtime();
    failed = failed || topotip_series_run(topotip_array_source(input->frames, frames),
                                          &(topotip_schedule){0}, &settings, &series, NULL);
    const double measured = omp_get_wtime();
    for (size_t i = 0; i < frames && !failed; i++) /* again, since the run includes them */
        failed = topotip_network_profile(series->rows[i].network, &profile, NULL);
    const double profiled = omp_get_wtime();
    failed = failed || topotip_find_events(series, &settings, &findings, NULL);
    const double added = omp_get_wtime() - measured;

    topotip_findings_free(findings);
    topotip_series_free(series);
    topotip_simulation_free(input);
    return failed ? -1 : added / ((measured - start) - (profiled - measured));
}

int main(void) {
    const size_t sizes[][2] = {{20, 50}, {51, 200}, {51, 500}, {2000, 50}};
    bool met = true;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const double share = added_share(sizes[i][0], sizes[i][1]);
        printf("detection, %zu oscillator frames of %zu points: +%.1f%% (at most %.0f%%)\n",
               sizes[i][0], sizes[i][1], 100 * share, 100 * TARGET);
        met &= share >= 0 && share <= TARGET;
    }
    return !met;
}
