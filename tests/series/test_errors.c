/* A failing call leaves its status in the error, even where a callback filled only the message. */
#include <stdio.h>

#include "support/clouds.h"

enum { FRAMES = 6 };

static sample ring;
static topotip_frame frames[FRAMES];
static topotip_error error;

static topotip_source start(void) {
    ring = polygon(9);
    for (size_t i = 0; i < FRAMES; i++)
        frames[i] = (topotip_frame){(double)i, view(&ring), NULL};
    return topotip_array_source(frames, FRAMES);
}

/* As an earlier failure would leave it. */
static topotip_error *stale_error(void) {
    error = (topotip_error){
        .message = "stale", .status = TOPOTIP_NUMERICAL, .remedy = TOPOTIP_GIVE_IDS};
    return &error;
}

static topotip_status fill_message_alone(topotip_error *cause) {
    snprintf(cause->message, sizeof cause->message, "the disk is full");
    return TOPOTIP_CALLBACK_FAILED;
}

static void assert_callback_failed(topotip_status status) {
    assert_int_equal(status, TOPOTIP_CALLBACK_FAILED);
    assert_int_equal(error.status, TOPOTIP_CALLBACK_FAILED);
    assert_int_equal(error.remedy, TOPOTIP_NO_REMEDY);
    assert_string_equal(error.message, "the disk is full");
}

static topotip_status fail_to_load(const void *context, size_t number, topotip_prepared **frame,
                                   topotip_error *cause) {
    (void)context, (void)number, (void)frame;
    return fill_message_alone(cause);
}

static topotip_status fail_to_take_row(void *context, const topotip_row *row,
                                       topotip_error *cause) {
    (void)context;
    return row->frame < 4 ? TOPOTIP_OK : fill_message_alone(cause);
}

static void *recall_nothing(void *context, topotip_key key, size_t *size) {
    (void)context, (void)key, (void)size;
    return NULL;
}

static topotip_status fail_to_remember(void *context, topotip_key key, topotip_bytes value,
                                       topotip_error *cause) {
    (void)context, (void)key, (void)value;
    return fill_message_alone(cause);
}

static const topotip_memo FULL_MEMO = {recall_nothing, fail_to_remember, NULL};
static const topotip_source BROKEN_SOURCE = {FRAMES, fail_to_load, NULL};

TEST(a_source_that_fails) {
    const topotip_settings settings = topotip_default_settings();
    const topotip_schedule schedule = {0}, memoised = {.memo = &FULL_MEMO};
    topotip_series *series, outline;
    topotip_band bands[FRAMES];
    double scale;
    assert_callback_failed(topotip_series_scale(BROKEN_SOURCE, 0, &scale, stale_error()));
    assert_callback_failed(
        topotip_check_series(BROKEN_SOURCE, &schedule, &settings, &outline, stale_error()));
    assert_callback_failed(
        topotip_series_run(BROKEN_SOURCE, &schedule, &settings, &series, stale_error()));
    assert_ok(topotip_series_run(start(), &schedule, &settings, &series, NULL));
    assert_callback_failed(
        topotip_bootstrap(series, BROKEN_SOURCE, &schedule, &settings, 2, bands, stale_error()));
    assert_callback_failed(
        topotip_bootstrap(series, BROKEN_SOURCE, &memoised, &settings, 2, bands, stale_error()));
    topotip_series_free(series);
    assert_int_equal(topotip_series_scale(BROKEN_SOURCE, 0, &scale, NULL), TOPOTIP_CALLBACK_FAILED);
}

TEST(a_sink_or_a_memo_that_fails_in_any_thread) {
    const topotip_source source = start();
    topotip_settings settings = topotip_default_settings();
    const topotip_schedule plain = {0}, sunk = {.sink = fail_to_take_row},
                           memoised = {.memo = &FULL_MEMO};
    for (settings.threads = 1; settings.threads <= 3; settings.threads++) {
        topotip_series *series;
        topotip_band bands[FRAMES];
        double values[FRAMES * FRAMES];
        size_t unconverged;
        assert_callback_failed(
            topotip_series_run(source, &sunk, &settings, &series, stale_error()));
        assert_callback_failed(
            topotip_series_run(source, &memoised, &settings, &series, stale_error()));
        assert_ok(topotip_series_run(source, &plain, &settings, &series, NULL));
        assert_callback_failed(
            topotip_bootstrap(series, source, &memoised, &settings, 2, bands, stale_error()));
        assert_callback_failed(
            topotip_all_pairs(series, &memoised, &settings, values, &unconverged, stale_error()));
        topotip_series_free(series);
    }
}

static topotip_status advise_a_sample(void *context, const topotip_row *row, topotip_error *cause) {
    (void)context, (void)row;
    cause->remedy = TOPOTIP_TAKE_SAMPLE;
    return TOPOTIP_TOO_LARGE;
}

TEST(a_remedy_reaches_the_caller) {
    const topotip_settings settings = topotip_default_settings();
    topotip_series *series;
    assert_int_equal(topotip_series_run(start(), &(topotip_schedule){.sink = advise_a_sample},
                                        &settings, &series, stale_error()),
                     TOPOTIP_TOO_LARGE);
    assert_int_equal(error.remedy, TOPOTIP_TAKE_SAMPLE);

    static const double line[TOPOTIP_MAX_POINTS + 1];
    const topotip_frame huge = {
        .cloud = {.coordinates = line, .count = LENGTH(line), .dimension = 1}};
    assert_int_equal(topotip_series_run(topotip_array_source(&huge, 1), &(topotip_schedule){0},
                                        &settings, &series, stale_error()),
                     TOPOTIP_TOO_LARGE);
    assert_int_equal(error.status, TOPOTIP_TOO_LARGE);
    assert_int_equal(error.remedy, TOPOTIP_TAKE_FEWER_POINTS);
}

RUN_TESTS(CASE(a_source_that_fails), CASE(a_sink_or_a_memo_that_fails_in_any_thread),
          CASE(a_remedy_reaches_the_caller))
