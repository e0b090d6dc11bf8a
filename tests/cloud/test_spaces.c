#include "support/clouds.h"

static void assert_same_bars(topotip_cloud a, topotip_cloud b) {
    topotip_settings settings = topotip_default_settings();
    settings.dimensions = TOPOTIP_H0 | TOPOTIP_H1;
    settings.cycles = TOPOTIP_ALL_CYCLES;
    topotip_network *x, *y;
    assert_ok(topotip_network_create(a, &settings, &x, NULL));
    assert_ok(topotip_network_create(b, &settings, &y, NULL));
    assert_int_equal(x->bar_count + x->box_bar_count, y->bar_count);
    const topotip_bar *own = x->bars, *of_box = x->box_bars;
    for (const topotip_bar *expected = y->bars; expected < y->bars + y->bar_count; expected++) {
        const bool is_of_box = of_box < x->box_bars + x->box_bar_count &&
                               fabs(of_box->birth - expected->birth) < 1e-12;
        const topotip_bar *bar = is_of_box ? of_box++ : own++;
        assert_near(bar->birth, expected->birth, 1e-12);
        assert_near(bar->death, expected->death, 1e-12);
        if (bar->dimension > 0) /* equal components are told apart by their order */
            assert_int_equal(bar->point_count, expected->point_count);
    }
    topotip_profile p, q;
    assert_ok(topotip_network_profile(x, &p, NULL));
    assert_ok(topotip_network_profile(y, &q, NULL));
    for (size_t k = TOPOTIP_SIZE; k <= TOPOTIP_SPACING_256; k++) /* those of distances alone */
        assert_near(p.values[k], q.values[k], 1e-12);
    topotip_network_free(x);
    topotip_network_free(y);
}

TEST(any_box_gives_the_distances_to_the_nearest_images) {
    const double boxes[][9] = {{1, 0, 0, 0, 0.7, 0, 0, 0, 0},
                               {1, 0, 0, 0.45, 0.8, 0, -0.4, 0.35, 0.9},
                               {1, 0, 0, 1.3, 0.9, 0, 0.9, -0.8, 0.8},
                               {0.8, 0.5, 0.1, 0, 0, 0, 0.9, -0.2, 0.4}};
    uint64_t seed = 1;
    for (size_t i = 0; i < LENGTH(boxes); i++) {
        const sample points = box(&seed, 22, 3);
        topotip_cloud periodic = view(&points);
        periodic.box = boxes[i];
        const sample distances = distances_of(periodic);
        assert_same_bars(periodic, matrix_view(&distances));
    }
}

/* The test above lets any bar be the box's own, or none. A torus has two loops. */
TEST(a_filled_box_has_two_loops_of_its_own) {
    const topotip_settings settings = topotip_default_settings();
    uint64_t seed = 6;
    const sample points = box(&seed, 100, 2);
    topotip_cloud periodic = view(&points);
    periodic.box = (const double[]){1, 0, 0, 1};
    topotip_network *network;
    assert_ok(topotip_network_create(periodic, &settings, &network, NULL));
    assert_int_equal(network->box_bar_count, 2);
    for (size_t i = 0; i < 2; i++) /* a circle's loop dies at a third of its length */
        assert_near(network->box_bars[i].death, 1.0 / 3, 0.03);
    topotip_network_free(network);
}

TEST(a_matrix_merges_its_repeated_points) {
    uint64_t seed = 2;
    sample points = noisy_ring(&seed, 20, 0.3);
    memcpy(points.x + 2 * points.count, points.x + 6, 16 * sizeof(double));
    points.count += 8;
    const sample distances = distances_of(view(&points));
    assert_same_bars(view(&points), matrix_view(&distances));
}

TEST(a_whole_weight_is_as_many_copies) {
    topotip_settings settings = topotip_default_settings();
    settings.beta = 0; /* with one minimum in reach, so that both solves find it */
    settings.eps_points = 0.05;
    uint64_t seed = 3;
    const sample points = noisy_ring(&seed, 20, 0.3), other = noisy_ring(&seed, 25, 0.3);
    sample copies = {0, 2, {0}};
    double weights[20];
    for (size_t i = 0; i < points.count; i++) {
        weights[i] = (double)(1 + i * i % 7);
        for (size_t copy = 0; copy < (size_t)weights[i]; copy++)
            memcpy(copies.x + 2 * copies.count++, points.x + 2 * i, 2 * sizeof(double));
    }
    topotip_cloud weighted = view(&points);
    weighted.weights = weights;
    const solved_pair a = solve_clouds(weighted, view(&other), &settings),
                      b = solve_pair(&copies, &other, &settings);
    assert_near(a.transport->scale, b.transport->scale, 1e-12);
    assert_near(a.transport->objective, b.transport->objective, 1e-6);
    free_pair(a);
    free_pair(b);
}

TEST(classical_scaling_recovers_euclidean_distances) {
    uint64_t seed = 4;
    const sample points = box(&seed, 30, 3), distances = distances_of(view(&points));
    sample places = {30, 4, {0}};
    assert_ok(topotip_classical_scaling(matrix_view(&distances), 4, places.x, NULL));
    const sample recovered = distances_of(view(&places));
    for (size_t i = 0; i < 900; i++)
        assert_near(recovered.x[i], distances.x[i], 1e-12);
}

TEST(frames_between_matrices_are_those_between_their_points) {
    topotip_settings settings = topotip_default_settings();
    uint64_t seed = 5;
    const sample points[] = {noisy_ring(&seed, 24, 0.4), box(&seed, 24, 2)};
    const sample matrices[] = {distances_of(view(&points[0])), distances_of(view(&points[1]))};
    for (settings.geodesic = 0; settings.geodesic <= TOPOTIP_EMBED_LIFTED; settings.geodesic++) {
        const solved_pair a = solve_pair(&points[0], &points[1], &settings),
                          b = solve_clouds(matrix_view(&matrices[0]), matrix_view(&matrices[1]),
                                           &settings);
        topotip_geodesic *g, *h;
        assert_ok(topotip_geodesic_create(a.source, a.target, &settings, &g, NULL));
        assert_ok(
            topotip_geodesic_from_pairs(b.source, b.target, g->pairs, 24, &settings, &h, NULL));
        sample frame = {24, g->dimension, {0}}, matrix = {24, 24, {0}};
        double dropped[2];
        assert_ok(topotip_geodesic_frame(g, 0.4, frame.x, &dropped[0], NULL));
        assert_ok(topotip_geodesic_frame(h, 0.4, matrix.x, &dropped[1], NULL));
        assert_near(dropped[0], dropped[1], 1e-12);
        const sample expected = distances_of(view(&frame));
        for (size_t i = 0; i < matrix.count * matrix.count; i++)
            assert_near(matrix.x[i], expected.x[i], 1e-10);
        topotip_geodesic_free(g);
        topotip_geodesic_free(h);
        free_pair(a);
        free_pair(b);
    }
}

RUN_TESTS(CASE(any_box_gives_the_distances_to_the_nearest_images),
          CASE(a_filled_box_has_two_loops_of_its_own), CASE(a_matrix_merges_its_repeated_points),
          CASE(a_whole_weight_is_as_many_copies),
          CASE(classical_scaling_recovers_euclidean_distances),
          CASE(frames_between_matrices_are_those_between_their_points))
