/* Limits of size, and work under a memory limit. */
#include "base/linalg.h"
#include "support/clouds.h"
#include "transport/cholesky.h"
#include "transport/rank.h"

static topotip_error error;

/* Free its coordinates. */
static topotip_cloud cube(uint64_t *seed, size_t count, size_t dimension) {
    double *values = calloc(count, dimension * sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < count * dimension; i++)
        values[i] = uniform(seed);
    return (topotip_cloud){.coordinates = values, .count = count, .dimension = dimension};
}

/* Evenly far from each other, so that it has very many loops and cavities. */
static topotip_cloud shell(uint64_t *seed, size_t count, size_t dimension) {
    const topotip_cloud cloud = cube(seed, count, dimension);
    for (size_t i = 0; i < count; i++) {
        double *point = (double *)cloud.coordinates + i * dimension, square = 0;
        for (size_t k = 0; k < dimension; k++)
            square += (point[k] - 0.5) * (point[k] - 0.5);
        for (size_t k = 0; k < dimension; k++)
            point[k] = (point[k] - 0.5) / sqrt(square);
    }
    return cloud;
}

TEST(lapack_is_not_given_a_workspace_that_overflows) {
    assert_true(tt_can_find_eigenvectors(TOPOTIP_MAX_RANK));
    assert_false(tt_can_find_eigenvectors(TOPOTIP_MAX_RANK + 1));
    assert_true(tt_can_decompose(TOPOTIP_MAX_UMAP_POINTS, 23169));
    assert_false(tt_can_decompose(23170, 23170));

    static double line[TOPOTIP_MAX_RANK + 1], places[TOPOTIP_MAX_RANK + 1];
    const topotip_cloud tall = {.coordinates = line, .count = LENGTH(line), .dimension = 1};
    assert_int_equal(topotip_classical_scaling(tall, 1, places, &error), TOPOTIP_TOO_LARGE);
    const topotip_cloud wide = {.coordinates = line, .count = 1, .dimension = LENGTH(line)};
    assert_int_equal(topotip_principal_axes(wide, LENGTH(line), places, &error), TOPOTIP_TOO_LARGE);
}

TEST(a_cloud_at_its_limit_of_points_is_taken) {
    static double line[TOPOTIP_MAX_POINTS + 1];
    static const double side = 1;
    const struct {
        size_t most;
        const double *box;
        topotip_ties ties;
        unsigned dimensions;
        bool exact;
    } limits[] = {{TOPOTIP_MAX_POINTS, NULL, TOPOTIP_TIES_GEOMETRIC, TOPOTIP_H1, false},
                  {TOPOTIP_MAX_DENSE_POINTS, NULL, TOPOTIP_TIES_INDEX, TOPOTIP_H1, false},
                  {TOPOTIP_MAX_DENSE_POINTS, &side, TOPOTIP_TIES_GEOMETRIC, TOPOTIP_H1, false},
                  {TOPOTIP_MAX_RANK, &side, TOPOTIP_TIES_GEOMETRIC, TOPOTIP_H1, true},
                  {TOPOTIP_MAX_H2_POINTS, NULL, TOPOTIP_TIES_GEOMETRIC, TOPOTIP_H2, false}};
    for (size_t i = 0; i < 2 * LENGTH(limits); i++) {
        topotip_settings settings = topotip_default_settings();
        settings.ties = limits[i / 2].ties;
        settings.dimensions = limits[i / 2].dimensions;
        if (limits[i / 2].exact)
            settings.eps_points = 0;
        const topotip_frame frame = {.cloud = {.coordinates = line,
                                               .count = limits[i / 2].most + i % 2,
                                               .dimension = 1,
                                               .box = limits[i / 2].box}};
        topotip_series outline;
        assert_int_equal(topotip_check_series(topotip_array_source(&frame, 1),
                                              &(topotip_schedule){0}, &settings, &outline, &error),
                         i % 2 == 0 ? TOPOTIP_OK : TOPOTIP_TOO_LARGE);
    }
}

TEST(the_forecast_of_a_rank_is_high_but_not_twice_as_high) {
    const struct {
        size_t dimension;
        double scale;
    } clouds[] = {{1, 0.4}, {2, 0.6}, {2, 0.1}, {3, 0.7}, {4, 0.8}, {30, 2.2}};
    uint64_t seed = 0;
    for (size_t i = 0; i < LENGTH(clouds); i++) {
        const topotip_cloud cloud = cube(&seed, 1200, clouds[i].dimension);
        tt_arena arena = {0};
        const tt_matrix points = tt_new_matrix(&arena, cloud.count, cloud.dimension);
        double *masses = TT_NEW(&arena, double, cloud.count);
        for (size_t k = 0; k < cloud.count * cloud.dimension; k++) {
            points.values[k] = cloud.coordinates[k] / clouds[i].scale;
            masses[k / cloud.dimension] = 1 / (double)cloud.count;
        }
        tt_cholesky whole;
        size_t forecast;
        const tt_cholesky_limits limits = {.most = cloud.count, .gives_up_from = cloud.count};
        assert_ok(tt_run_cholesky(points, masses, limits, &whole));
        assert_ok(tt_forecast_rank(cloud, clouds[i].scale, NULL, &forecast));
        assert_between((double)forecast / (double)whole.factors.rows, 1, 2);
        free(whole.factors.values);
        tt_release(arena);
        free((double *)cloud.coordinates);
    }
}

TEST(factoring_stops_at_a_rank_that_would_not_fit) {
    uint64_t seed = 0;
    const topotip_cloud cloud = cube(&seed, 400, 30);
    topotip_settings settings = topotip_default_settings();
    topotip_network *network;
    assert_ok(topotip_network_create(cloud, &settings, &network, NULL));
    settings.memory_limit = 8000000;
    tt_arena arena = {0};
    tt_features features;
    assert_int_equal(tt_extract_features(network, 2, &settings, &arena, &features),
                     TOPOTIP_TOO_LARGE);
    assert_ok(tt_extract_features(network, 2000, &settings, &arena, &features));
    tt_release(arena);
    topotip_network_free(network);
    free((double *)cloud.coordinates);
}

TEST(a_comparison_is_refused_by_its_rank_before_any_work) {
    uint64_t seed = 0;
    topotip_settings settings = topotip_default_settings();
    settings.memory_limit = 60000000;
    const size_t dimensions[] = {2, 30};
    topotip_prepared *frames[2];
    for (size_t i = 0; i < 2; i++) {
        const topotip_frame frame = {.cloud = cube(&seed, 1000, dimensions[i])};
        assert_ok(topotip_prepare_frame(&frame, &(topotip_preparation){0}, &frames[i], NULL));
        free((double *)frame.cloud.coordinates);
    }
    assert_ok(topotip_check_comparison(frames[0], frames[0], &settings, NULL));
    assert_int_equal(topotip_check_comparison(frames[0], frames[1], &settings, &error),
                     TOPOTIP_TOO_LARGE);
    assert_int_equal(error.remedy, TOPOTIP_TAKE_SAMPLE);
    topotip_prepared_free(frames[0]);
    topotip_prepared_free(frames[1]);
}

TEST(frames_that_outgrow_their_share_get_fewer_threads) {
    uint64_t seed = 0;
    topotip_frame frames[3];
    for (size_t i = 0; i < LENGTH(frames); i++)
        frames[i] = (topotip_frame){.time = (double)i, .cloud = shell(&seed, 150, 30)};
    const topotip_source source = topotip_array_source(frames, LENGTH(frames));
    const topotip_schedule schedule = {0};
    topotip_settings settings = topotip_default_settings();
    settings.dimensions = TOPOTIP_H2;
    settings.threads = 3;
    topotip_series outline, *roomy, *tight;
    assert_ok(topotip_series_run(source, &schedule, &settings, &roomy, NULL));

    settings.memory_limit = 18000000;
    assert_ok(topotip_check_series(source, &schedule, &settings, &outline, NULL));
    assert_int_equal(outline.threads, 3);
    assert_ok(topotip_series_run(source, &schedule, &settings, &tight, NULL));
    assert_int_equal(tight->threads, 1);
    for (size_t i = 0; i < LENGTH(frames); i++)
        assert_memory_equal(tight->rows[i].values, roomy->rows[i].values,
                            sizeof roomy->rows->values);
    topotip_series_free(tight);
    topotip_series_free(roomy);

    settings.memory_limit = 6000000;
    assert_int_equal(topotip_series_run(source, &schedule, &settings, &tight, &error),
                     TOPOTIP_TOO_LARGE);
    assert_contains(error.message, "so many, that they do not fit");
    for (size_t i = 0; i < LENGTH(frames); i++)
        free((double *)frames[i].cloud.coordinates);
}

RUN_TESTS(CASE(lapack_is_not_given_a_workspace_that_overflows),
          CASE(a_cloud_at_its_limit_of_points_is_taken),
          CASE(the_forecast_of_a_rank_is_high_but_not_twice_as_high),
          CASE(factoring_stops_at_a_rank_that_would_not_fit),
          CASE(a_comparison_is_refused_by_its_rank_before_any_work),
          CASE(frames_that_outgrow_their_share_get_fewer_threads))
