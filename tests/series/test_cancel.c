/* No test here depends on timing: the flag is set beforehand, or at a known step of the work. */
#include <pthread.h>

#include "models/swarm.h"
#include "network/network.h"
#include "profile/profile.h"
#include "support/clouds.h"
#include "umap/layout.h"

enum { FRAMES = 40 };

static volatile int flag;
static topotip_settings settings;
static topotip_error error;
static sample ring;
static topotip_frame frames[FRAMES];

static void start(void) {
    uint64_t seed = 1;
    flag = 0;
    settings = topotip_default_settings();
    settings.cancel = &flag;
    ring = noisy_ring(&seed, 40, 0.2);
    for (size_t i = 0; i < FRAMES; i++)
        frames[i] = (topotip_frame){(double)i, view(&ring), NULL};
}

static void assert_cancelled(topotip_status status) {
    assert_int_equal(status, TOPOTIP_CANCELLED);
    assert_int_equal(error.status, TOPOTIP_CANCELLED);
    assert_string_equal(error.message, "cancelled");
    error = (topotip_error){0};
}

TEST(preparing_a_frame_stops) {
    start();
    topotip_cancel(&flag);
    const topotip_preparation preparations[] = {
        {.cancel = &flag}, {.max_points = 9, .cancel = &flag}, {.landmarks = 9, .cancel = &flag}};
    for (size_t i = 0; i < LENGTH(preparations); i++) {
        topotip_prepared *prepared;
        assert_cancelled(topotip_prepare_frame(frames, &preparations[i], &prepared, &error));
        assert_null(prepared);
    }
}

TEST(every_simulation_stops) {
    start();
    topotip_cancel(&flag);
    for (topotip_model model = 0; model <= TOPOTIP_MODEL_DORSOGNA; model++) {
        topotip_experiment experiment = topotip_default_experiment(model);
        experiment.cancel = &flag;
        topotip_simulation *simulation;
        assert_cancelled(topotip_simulate(&experiment, &simulation, &error));
        assert_null(simulation);
    }
}

TEST(the_swarm_stops_between_two_frames) {
    start();
    tt_arena arena = {0};
    tt_random random = tt_random_stream(0, 0);
    tt_swarm swarm;
    assert_ok(tt_swarm_start(&swarm, 10, &flag, &random, &arena));
    topotip_cancel(&flag);
    assert_int_equal(tt_swarm_advance(&swarm, 1), TOPOTIP_CANCELLED);
    tt_release(arena);
}

TEST(umap_stops_in_each_phase) {
    start();
    tt_arena arena = {0};
    tt_fuzzy_graph graph, other;
    const tt_matrix points = tt_view(ring.x, ring.count, 2),
                    places = tt_new_matrix(&arena, ring.count, 2);
    assert_ok(tt_build_fuzzy_graph(points, &settings, &arena, &graph));
    topotip_cancel(&flag);
    assert_cancelled(topotip_umap(view(&ring), &settings, places.values, &error));
    assert_int_equal(tt_build_fuzzy_graph(points, &settings, &arena, &other), TOPOTIP_CANCELLED);
    assert_int_equal(tt_optimise_layout(&graph, &settings, &arena, places), TOPOTIP_CANCELLED);
    tt_release(arena);
}

/* From a sorted cloud on, since a network would stop at the sorting. */
TEST(homology_and_the_profile_stop) {
    start();
    uint64_t seed = 2;
    const sample cloud = sphere(&seed, 150, 3);
    topotip_network *network = network_of(&cloud, &settings), *other;
    topotip_cancel(&flag);
    assert_cancelled(topotip_network_create(view(&cloud), &settings, &other, &error));
    assert_null(other);
    for (settings.dimensions = TOPOTIP_H0; settings.dimensions <= TOPOTIP_H2;
         settings.dimensions *= 2) {
        tt_arena arena = {0};
        tt_diagram diagram;
        assert_int_equal(
            tt_longest_bars(&tt_network_of(network)->sorted, &settings, &arena, &diagram),
            TOPOTIP_CANCELLED);
        tt_release(arena);
    }
    topotip_profile profile;
    assert_int_equal(tt_measure_profile(network, &flag, &profile, NULL), TOPOTIP_CANCELLED);
    topotip_network_free(network);
}

/* The squared kernel's factors read no flag, so it is the solver itself that stops. */
TEST(both_solvers_stop) {
    for (int exact = 0; exact <= 1; exact++) {
        start();
        settings.kernel = TOPOTIP_KERNEL_SQUARED;
        settings.eps_points = exact ? 0 : 0.003;
        topotip_network *network = network_of(&ring, &settings);
        topotip_reference *reference;
        topotip_transport *transport;
        assert_ok(topotip_reference_create(network, 1, &settings, &reference, NULL));
        topotip_cancel(&flag);
        assert_cancelled(topotip_transport_solve(reference, network, true, &transport, &error));
        assert_null(transport);
        topotip_reference_free(reference);
        topotip_network_free(network);
    }
}

TEST(events_bands_and_pairs_stop) {
    start();
    const topotip_source source = topotip_array_source(frames, 3);
    const topotip_schedule schedule = {0};
    topotip_series *series;
    assert_ok(topotip_series_run(source, &schedule, &settings, &series, NULL));
    topotip_cancel(&flag);
    topotip_findings *findings;
    topotip_band bands[3];
    double values[9];
    size_t unconverged;
    assert_cancelled(topotip_find_events(series, &settings, &findings, &error));
    assert_null(findings);
    assert_cancelled(topotip_bootstrap(series, source, &schedule, &settings, 2, bands, &error));
    assert_cancelled(topotip_all_pairs(series, &schedule, &settings, values, &unconverged, &error));
    topotip_series_free(series);
}

TEST(locating_an_event_stops) {
    start();
    const sample larger = scaled(ring, 3);
    frames[1].cloud = view(&larger);
    const topotip_source source = topotip_array_source(frames, 2);
    const topotip_schedule schedule = {0};
    topotip_series *series;
    topotip_findings *findings;
    topotip_location *location;
    assert_ok(topotip_series_run(source, &schedule, &settings, &series, NULL));
    assert_ok(topotip_find_events(series, &settings, &findings, NULL));
    assert_int_equal(topotip_locate_event(series, source, &schedule, &settings, findings,
                                          findings->event_count, &location, NULL),
                     TOPOTIP_BAD_SETTING);
    topotip_cancel(&flag);
    assert_cancelled(
        topotip_locate_event(series, source, &schedule, &settings, findings, 0, &location, &error));
    assert_null(location);
    topotip_findings_free(findings);
    topotip_series_free(series);
}

/* The third report of progress asks another thread to cancel, and waits until it has. */
typedef struct handshake {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool asked, cancelled;
    size_t reports;
} handshake;

static void *cancel_when_asked(void *context) {
    handshake *shared = context;
    pthread_mutex_lock(&shared->mutex);
    while (!shared->asked)
        pthread_cond_wait(&shared->changed, &shared->mutex);
    topotip_cancel(&flag);
    shared->cancelled = true;
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->mutex);
    return NULL;
}

static void ask_and_wait(handshake *shared) {
    pthread_mutex_lock(&shared->mutex);
    shared->asked = true;
    pthread_cond_broadcast(&shared->changed);
    while (!shared->cancelled)
        pthread_cond_wait(&shared->changed, &shared->mutex);
    pthread_mutex_unlock(&shared->mutex);
}

static bool ask_at_third_report(void *context, size_t done, size_t total) {
    (void)total;
    handshake *shared = context;
    shared->reports = done;
    if (done == 3)
        ask_and_wait(shared);
    return true;
}

TEST(another_thread_cancels_a_series) {
    for (size_t threads = 1; threads <= 3; threads++) {
        start();
        settings.threads = threads;
        handshake shared = {.mutex = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
        pthread_t canceller;
        assert_int_equal(pthread_create(&canceller, NULL, cancel_when_asked, &shared), 0);
        const topotip_schedule schedule = {.progress = ask_at_third_report, .context = &shared};
        topotip_series *series;
        const topotip_status status = topotip_series_run(topotip_array_source(frames, FRAMES),
                                                         &schedule, &settings, &series, &error);
        ask_and_wait(&shared); /* lets the thread end even if the run never asked */
        pthread_join(canceller, NULL);
        assert_cancelled(status);
        assert_null(series);
        /* Each of the other threads may finish the row that it had begun. */
        assert_in_range(shared.reports, 3, 3 + threads - 1);
    }
}

RUN_TESTS(CASE(preparing_a_frame_stops), CASE(every_simulation_stops),
          CASE(the_swarm_stops_between_two_frames), CASE(umap_stops_in_each_phase),
          CASE(homology_and_the_profile_stop), CASE(both_solvers_stop),
          CASE(events_bands_and_pairs_stop), CASE(locating_an_event_stops),
          CASE(another_thread_cancels_a_series))
