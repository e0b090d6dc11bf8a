#include "support/clouds.h"

enum { FRAMES = 6 };
static sample clouds[FRAMES];
static topotip_frame frames[FRAMES];

/* Shrinking rings of unequal sizes, at the times 0, 1, 4, 9... */
static void make_frames(void) {
    const size_t sizes[FRAMES] = {40, 37, 45, 40, 30, 41};
    uint64_t seed = 1;
    for (size_t i = 0; i < FRAMES; i++) {
        clouds[i] = scaled(noisy_ring(&seed, sizes[i], 0.3), 1 - 0.1 * (double)i);
        frames[i] = (topotip_frame){(double)(i * i), view(&clouds[i]), NULL};
    }
}

static topotip_series *run(size_t count, topotip_schedule schedule, size_t threads) {
    topotip_settings settings = topotip_default_settings();
    settings.threads = threads;
    topotip_series *series;
    assert_ok(topotip_series_run(topotip_array_source(frames, count), &schedule, &settings, &series,
                                 NULL));
    return series;
}

static void assert_same_row(const topotip_row *a, const topotip_row *b) {
    const topotip_cloud cloud = a->network->cloud;
    assert_memory_equal(cloud.coordinates, b->network->cloud.coordinates,
                        cloud.count * 2 * sizeof(double));
    assert_memory_equal(a->transport->field, b->transport->field, cloud.count * sizeof(double));
    assert_near(a->transport->objective, b->transport->objective, 0);
    assert_near(a->network->entropies.he_spectral, b->network->entropies.he_spectral, 0);
}

TEST(threads_and_later_frames_change_no_bit) {
    make_frames();
    topotip_series *alone = run(4, (topotip_schedule){.steps = 2}, 1);
    topotip_series *shared = run(FRAMES, (topotip_schedule){.steps = 2}, 5);
    assert_int_equal(alone->row_count, 10);
    for (size_t i = 0; i < alone->row_count; i++) {
        const topotip_row *a = &alone->rows[i], *b = &shared->rows[i];
        assert_same_row(a, b);
        assert_memory_equal(a->values, b->values, sizeof a->values);
        assert_memory_equal(&a->profile, &b->profile, sizeof a->profile);
        assert_memory_equal(a->tracks, b->tracks, a->cycles * sizeof *a->tracks);
    }
    topotip_series_free(alone);
    topotip_series_free(shared);
}

TEST(a_row_is_one_solve_against_the_reference) {
    make_frames();
    const topotip_settings settings = topotip_default_settings();
    topotip_series *series = run(FRAMES, (topotip_schedule){.reference = 2}, 0);
    const solved_pair pair = solve_pair(&clouds[2], &clouds[4], &settings);
    assert_int_equal(series->reference_row, 2);
    assert_same_row(&series->rows[4],
                    &(topotip_row){.network = pair.target, .transport = pair.transport});
    free_pair(pair);
    topotip_series_free(series);
}

TEST(steps_fill_each_gap_between_unequal_frames) {
    make_frames();
    topotip_series *series = run(3, (topotip_schedule){.steps = 1}, 0);
    const double times[] = {0, 0.5, 1, 2.5, 4};
    const size_t sizes[] = {40, 40, 37, 45, 45};
    assert_int_equal(series->row_count, 5);
    for (size_t i = 0; i < 5; i++) {
        const topotip_row *row = &series->rows[i];
        assert_near(row->time, times[i], 0);
        assert_near(row->tau, (double)i / 4, 0);
        assert_int_equal(row->observed, i % 2 == 0);
        assert_int_equal(row->dropped_variance > 0, !row->observed);
        assert_int_equal(row->network->cloud.count, sizes[i]);
        assert_true(topotip_row_converged(row));
    }
    topotip_series_free(series);
}

TEST(keyframes_hide_the_other_frames_but_keep_their_times) {
    make_frames();
    topotip_series *series = run(FRAMES, (topotip_schedule){.keyframes = 3}, 0);
    clouds[1] = clouds[2] = clouds[4] = grid(9, 9);
    topotip_series *blind = run(FRAMES, (topotip_schedule){.keyframes = 3}, 0);
    const double taus[FRAMES] = {0, 1.0 / 18, 4.0 / 18, 0.5, 0.5 + 7.0 / 32, 1};
    for (size_t i = 0; i < FRAMES; i++) {
        assert_near(series->rows[i].time, frames[i].time, 0);
        assert_near(series->rows[i].tau, taus[i], 1e-15);
        assert_int_equal(series->rows[i].observed, i == 0 || i == 3 || i == 5);
        assert_same_row(&series->rows[i], &blind->rows[i]);
    }
    topotip_series_free(series);
    topotip_series_free(blind);
}

TEST(a_reference_without_spread_borrows_the_first_scale) {
    const sample point = {3, 2, {0.1, 0.7, 0.1, 0.7, 0.1, 0.7}}, two = {2, 2, {0, 0, 3, 4}};
    const topotip_frame series[] = {{0, view(&point), NULL}, {1, view(&two), NULL}};
    double scale;
    assert_ok(topotip_series_scale(topotip_array_source(series, 2), 0, &scale, NULL));
    assert_near(scale, 5 / sqrt(2), 1e-15);
    assert_ok(topotip_series_scale(topotip_array_source(series, 1), 0, &scale, NULL));
    assert_near(scale, 1, 0);
}

static bool stop_after_three(void *calls, size_t done, size_t total) {
    return ++*(size_t *)calls == done && total == FRAMES && done < 3;
}

static void assert_refused(topotip_schedule schedule, topotip_status status, const char *cause) {
    const topotip_settings settings = topotip_default_settings();
    topotip_series *series;
    topotip_error error;
    assert_int_equal(topotip_series_run(topotip_array_source(frames, FRAMES), &schedule, &settings,
                                        &series, &error),
                     status);
    assert_contains(error.message, cause);
    assert_null(series);
}

TEST(progress_counts_frames_and_can_cancel) {
    make_frames();
    size_t calls = 0;
    assert_refused((topotip_schedule){.progress = stop_after_three, .context = &calls},
                   TOPOTIP_CANCELLED, "cancelled");
    assert_int_equal(calls, 3);
}

TEST(impossible_schedules_are_refused) {
    make_frames();
    assert_refused((topotip_schedule){.keyframes = 7}, TOPOTIP_BAD_SETTING, "keyframes is 7");
    assert_refused((topotip_schedule){.keyframes = 3, .steps = 1}, TOPOTIP_BAD_SETTING,
                   "one of them");
    assert_refused((topotip_schedule){.keyframes = 3, .reference = 1}, TOPOTIP_BAD_SETTING,
                   "reference");
    assert_refused((topotip_schedule){.steps = SIZE_MAX}, TOPOTIP_TOO_LARGE, "limit");
    frames[3].time = frames[2].time;
    assert_refused((topotip_schedule){0}, TOPOTIP_BAD_INPUT, "frame 3");
}

RUN_TESTS(CASE(threads_and_later_frames_change_no_bit),
          CASE(a_row_is_one_solve_against_the_reference),
          CASE(steps_fill_each_gap_between_unequal_frames),
          CASE(keyframes_hide_the_other_frames_but_keep_their_times),
          CASE(a_reference_without_spread_borrows_the_first_scale),
          CASE(progress_counts_frames_and_can_cancel), CASE(impossible_schedules_are_refused))
