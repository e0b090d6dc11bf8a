#include "support/check.h"
#include "topotip/topotip.h"

enum { FRAMES = 70, POINTS = 40, TIPS_AT = 55 };

typedef struct fixture {
    topotip_settings settings;
    topotip_simulation *simulation;
    topotip_frame frames[FRAMES];
} fixture;

/* A ring for longer than a warning looks back, and then a blob. One frame is too small to count. */
static fixture make_fixture(void) {
    fixture f = {.settings = topotip_default_settings()};
    f.settings.fixed_axes = true;
    topotip_experiment experiment = topotip_default_experiment(TOPOTIP_MODEL_RVP);
    experiment.frames = 400;
    experiment.points = POINTS;
    assert_ok(topotip_simulate(&experiment, &f.simulation, NULL));
    for (size_t i = 0; i < FRAMES; i++)
        f.frames[i] = f.simulation->frames[i < TIPS_AT ? i : 300 + i];
    f.frames[20].cloud.count = 2;
    return f;
}

TEST(a_monitor_gives_the_rows_and_warnings_of_a_series) {
    const fixture f = make_fixture();
    topotip_series *series;
    topotip_findings *findings;
    topotip_monitor *monitor;
    assert_ok(topotip_series_run(topotip_array_source(f.frames, FRAMES), &(topotip_schedule){0},
                                 &f.settings, &series, NULL));
    assert_ok(topotip_find_events(series, &f.settings, &findings, NULL));
    assert_true(topotip_is_alarm(findings->warnings[TIPS_AT + 2]));
    assert_ok(topotip_monitor_create(&f.settings, (topotip_windowing){0}, NULL, &monitor, NULL));
    for (size_t i = 0; i < FRAMES; i++) {
        topotip_reading reading;
        const topotip_row *expected = &series->rows[i];
        assert_ok(topotip_monitor_push(monitor, &f.frames[i], &reading, NULL));
        assert_true(reading.warning == findings->warnings[i]);
        assert_memory_equal(reading.row->values, expected->values, sizeof expected->values);
        assert_memory_equal(reading.row->tracks, expected->tracks,
                            expected->cycles * sizeof(size_t));
        assert_int_equal(reading.moment_count, series->moment_count);
        assert_memory_equal(reading.row->moments, expected->moments,
                            series->moment_count * sizeof *expected->moments);

        topotip_frame other = f.frames[i];
        assert_int_equal(topotip_monitor_push(monitor, &other, &reading, NULL), TOPOTIP_BAD_INPUT);
        other.time += 1e-6;
        other.cloud.dimension = 1;
        assert_int_equal(topotip_monitor_push(monitor, &other, &reading, NULL), TOPOTIP_BAD_INPUT);
    }
    topotip_monitor_free(monitor);
    topotip_findings_free(findings);
    topotip_series_free(series);
    topotip_simulation_free(f.simulation);
}

RUN_TESTS(CASE(a_monitor_gives_the_rows_and_warnings_of_a_series))
