#include <limits.h>
#include <math.h>

#include "support/clouds.h"
#include "support/scarcity.h"

typedef struct job {
    topotip_frame frames[16];
    size_t count;
    topotip_schedule schedule;
    topotip_settings settings;
    topotip_series *series;
} job;

static job job_for(topotip_cloud first, topotip_cloud last, size_t count) {
    job j = {.count = count, .settings = topotip_default_settings()};
    j.settings.threads = 1;
    j.settings.max_iterations = 6;
    for (size_t i = 0; i < count; i++)
        j.frames[i] = (topotip_frame){(double)i, i < count / 2 ? first : last, NULL};
    return j;
}

/* The only failure allowed is one of memory, and the error must have that status too. */
static bool succeeded(topotip_status status, const topotip_error *error) {
    if (status == TOPOTIP_OK)
        return true;
    assert_int_equal(status, TOPOTIP_NO_MEMORY);
    assert_int_equal(error->status, status);
    return false;
}

static bool run_series(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_series *series;
    const topotip_status status = topotip_series_run(topotip_array_source(j->frames, j->count),
                                                     &j->schedule, &j->settings, &series, error);
    topotip_series_free(series);
    return succeeded(status, error);
}

TEST(a_series_reports_every_failed_allocation) {
    uint64_t seed = 1;
    const sample a = sphere(&seed, 16, 3), b = mirrored(a), matrix = distances_of(view(&a));
    job jobs[] = {job_for(view(&a), view(&b), 2), job_for(view(&a), view(&b), 1),
                  job_for(view(&a), view(&b), 1),
                  job_for(matrix_view(&matrix), matrix_view(&matrix), 2)};
    jobs[0].schedule.steps = jobs[3].schedule.steps = 1;
    jobs[1].settings.dimensions = TOPOTIP_H0 | TOPOTIP_H1 | TOPOTIP_H2;
    jobs[1].settings.threshold = 1.7;
    jobs[1].settings.kernel = TOPOTIP_KERNEL_SQUARED;
    jobs[2].settings.incidence = TOPOTIP_INCIDENCE_HARMONIC;
    jobs[2].settings.threshold = 1.2;
    jobs[2].settings.eps_points = jobs[2].settings.eps_cycles = 0;
    jobs[2].frames[0].cloud.box = (const double[]){3, 0, 0, 1, 3, 0, 0, 0, 3};
    for (size_t i = 0; i < LENGTH(jobs); i++)
        assert_int_equal(fail_each_allocation(run_series, &jobs[i], LONG_MAX), 0);
}

static bool find_events(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_findings *findings;
    const topotip_status status = topotip_find_events(j->series, &j->settings, &findings, error);
    topotip_findings_free(findings);
    return succeeded(status, error);
}

static bool draw_bands(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_band bands[6];
    const topotip_status status =
        topotip_bootstrap(j->series, topotip_array_source(j->frames, j->count), &j->schedule,
                          &j->settings, 2, bands, error);
    return succeeded(status, error);
}

static bool pair_all(const void *context, topotip_error *error) {
    const job *j = context;
    double values[36];
    const topotip_status status =
        topotip_all_pairs(j->series, &j->schedule, &j->settings, values, &(size_t){0}, error);
    return succeeded(status, error);
}

TEST(so_do_events_bands_and_pairs) {
    const sample loop = polygon(12), line = grid(12, 1);
    for (size_t count = 2; count <= 6; count += 4) {
        job j = job_for(view(&loop), view(&line), count);
        assert_ok(topotip_series_run(topotip_array_source(j.frames, count), &j.schedule,
                                     &j.settings, &j.series, NULL));
        assert_int_equal(fail_each_allocation(find_events, &j, 300) +
                             fail_each_allocation(draw_bands, &j, 100) +
                             fail_each_allocation(pair_all, &j, 200),
                         0);
        topotip_series_free(j.series);
    }
}

TEST(so_do_a_long_series_fixed_axes_and_paired_points) {
    const sample loop = polygon(12), line = grid(12, 1);
    const uint64_t ids[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (size_t count = 2; count <= 16; count += 14) {
        job j = job_for(view(&loop), view(&line), count);
        j.settings.fixed_axes = true;
        for (size_t i = 0; i < count; i++)
            j.frames[i].ids = ids;
        assert_ok(topotip_series_run(topotip_array_source(j.frames, count), &j.schedule,
                                     &j.settings, &j.series, NULL));
        assert_int_equal(fail_each_allocation(run_series, &j, 300) +
                             fail_each_allocation(find_events, &j, 300),
                         0);
        topotip_series_free(j.series);
    }
}

static bool monitor_frames(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_monitor *monitor;
    topotip_reading reading;
    topotip_status status = topotip_monitor_create(&j->settings, (topotip_windowing){.channels = 1},
                                                   NULL, &monitor, error);
    for (size_t i = 0; i < j->count && status == TOPOTIP_OK; i++)
        status = topotip_monitor_push(monitor, &j->frames[i], &reading, error);
    topotip_monitor_free(monitor);
    return succeeded(status, error);
}

static bool plan_signal(const void *context, topotip_error *error) {
    const job *j = context;
    double samples[240];
    for (size_t i = 0; i < LENGTH(samples); i++) /* a harmonic turns over, in noise */
        samples[i] = sin((double)i) + (i < 60 ? 0.6 : -0.6) * sin(2 * (double)i) +
                     0.1 * sin((double)(i * i * i));
    const topotip_signal signal = {.values = samples, .length = j->count, .channels = 1};
    topotip_signal_plan *plan;
    const topotip_status status =
        topotip_plan_signal(signal, &(topotip_signal_request){0}, &j->settings, &plan, error);
    assert_true(status != TOPOTIP_OK || plan->change_count > 0);
    topotip_signal_plan_free(plan);
    return succeeded(status, error);
}

TEST(so_do_a_monitor_and_the_plan_of_a_signal) {
    const sample loop = polygon(12), line = grid(12, 1);
    job j = job_for(view(&loop), view(&line), 2);
    assert_int_equal(fail_each_allocation(monitor_frames, &j, LONG_MAX), 0);
    j.count = 120; /* samples, which make one length of window */
    assert_int_equal(fail_each_allocation(plan_signal, &j, LONG_MAX), 0);
    j.count = 240; /* and two, which are tried */
    assert_int_equal(fail_each_allocation(plan_signal, &j, 300), 0);
}

typedef struct located_job {
    job run;
    topotip_findings *findings;
} located_job;

static bool locate(const void *context, topotip_error *error) {
    const located_job *located = context;
    const job *j = &located->run;
    topotip_location *location;
    const topotip_status status =
        topotip_locate_event(j->series, topotip_array_source(j->frames, j->count), &j->schedule,
                             &j->settings, located->findings, 0, &location, error);
    topotip_location_free(location);
    return succeeded(status, error);
}

static void assert_locating_reports_each(job j) {
    located_job located = {.run = j};
    assert_ok(topotip_series_run(topotip_array_source(j.frames, j.count), &j.schedule, &j.settings,
                                 &located.run.series, NULL));
    assert_ok(topotip_find_events(located.run.series, &j.settings, &located.findings, NULL));
    assert_true(located.findings->event_count > 0);
    assert_int_equal(fail_each_allocation(locate, &located, LONG_MAX), 0);
    topotip_findings_free(located.findings);
    topotip_series_free(located.run.series);
}

/* In open space, with ids, in a box and from distances. */
TEST(so_does_locating_an_event) {
    const sample loop = polygon(30), line = grid(30, 1);
    const sample matrices[] = {distances_of(view(&loop)), distances_of(view(&line))};
    const double box[] = {70, 0, 0, 70};
    uint64_t ids[30];
    for (size_t i = 0; i < LENGTH(ids); i++)
        ids[i] = i;
    job plain = job_for(view(&loop), view(&line), 2), tracked = plain, boxed = plain;
    for (size_t i = 0; i < plain.count; i++) {
        tracked.frames[i].ids = ids;
        boxed.frames[i].cloud.box = box;
    }
    assert_locating_reports_each(plain);
    assert_locating_reports_each(tracked);
    assert_locating_reports_each(boxed);
    assert_locating_reports_each(job_for(matrix_view(&matrices[0]), matrix_view(&matrices[1]), 2));
}

static bool describe(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_network *network;
    const topotip_status status =
        topotip_network_create(j->frames->cloud, &j->settings, &network, error);
    topotip_network_free(network);
    return succeeded(status, error);
}

static bool cover_and_embed(const void *context, topotip_error *error) {
    const job *j = context;
    topotip_prepared *covered;
    double places[2 * 20];
    topotip_status status =
        topotip_prepare_frame(j->frames, &(topotip_preparation){.landmarks = 20}, &covered, error);
    if (status == TOPOTIP_OK)
        status = topotip_umap(covered->frame.cloud, &j->settings, places, error);
    topotip_prepared_free(covered);
    return succeeded(status, error);
}

static topotip_cloud large_ring(void) {
    static double points[300][2];
    uint64_t seed = 2;
    for (size_t i = 0; i < LENGTH(points); i++) {
        points[i][0] = cos((double)i) + 0.1 * uniform(&seed);
        points[i][1] = sin((double)i);
    }
    return (topotip_cloud){.coordinates = *points, .count = LENGTH(points), .dimension = 2};
}

TEST(so_do_a_growing_filtration_landmarks_and_umap) {
    const job j = job_for(large_ring(), large_ring(), 2);
    assert_int_equal(fail_each_allocation(describe, &j, 1500) +
                         fail_each_allocation(cover_and_embed, &j, LONG_MAX),
                     0);
}

RUN_TESTS(CASE(a_series_reports_every_failed_allocation), CASE(so_do_events_bands_and_pairs),
          CASE(so_do_a_long_series_fixed_axes_and_paired_points),
          CASE(so_do_a_monitor_and_the_plan_of_a_signal), CASE(so_does_locating_an_event),
          CASE(so_do_a_growing_filtration_landmarks_and_umap))
