#include "support/clouds.h"

static topotip_geodesic *geodesic_between(const sample *a, const sample *b,
                                          topotip_embedding embedding) {
    topotip_settings settings = topotip_default_settings();
    settings.geodesic = embedding;
    topotip_network *from = network_of(a, &settings), *to = network_of(b, &settings);
    topotip_geodesic *geodesic;
    assert_ok(topotip_geodesic_create(from, to, &settings, &geodesic, NULL));
    topotip_network_free(from);
    topotip_network_free(to);
    return geodesic;
}

static sample frame_at(const topotip_geodesic *geodesic, double tau, double *dropped) {
    sample frame = {geodesic->count, geodesic->dimension, {0}};
    assert_ok(topotip_geodesic_frame(geodesic, tau, frame.x, dropped, NULL));
    return frame;
}

static double blended_square(const topotip_geodesic *g, const sample *a, const sample *b,
                             double tau, size_t i, size_t j) {
    return (1 - tau) * pow(distance_between(view(a), g->pairs[2 * i], g->pairs[2 * j]), 2) +
           tau * pow(distance_between(view(b), g->pairs[2 * i + 1], g->pairs[2 * j + 1]), 2);
}

TEST(lifted_frames_have_the_interpolated_distances) {
    uint64_t seed = 1;
    const size_t sizes[][3] = {{40, 37, 2}, {37, 45, 3}, {3, 4, 5}, {1, 6, 2}, {1, 1, 2}};
    for (size_t k = 0; k < LENGTH(sizes); k++) {
        const sample a = box(&seed, sizes[k][0], sizes[k][2]),
                     b = box(&seed, sizes[k][1], sizes[k][2]);
        topotip_geodesic *g = geodesic_between(&a, &b, TOPOTIP_EMBED_LIFTED);
        double dropped;
        const sample frame = frame_at(g, 0.3, &dropped);
        assert_near(dropped, 0, 0);
        for (size_t i = 0; i < g->count; i++)
            for (size_t j = 0; j < i; j++)
                assert_near(pow(distance_between(view(&frame), i, j), 2),
                            blended_square(g, &a, &b, 0.3, i, j), 1e-12);
        topotip_geodesic_free(g);
    }
}

enum { N = 30 };

/* Classical scaling by the book, in place: removes the leading eigenvector of the Gram matrix, by
 * power iteration, and adds its share of each squared distance to `squares`. */
static double take_component(double gram[N][N], double squares[N][N]) {
    double vector[N], value = 0;
    for (size_t i = 0; i < N; i++)
        vector[i] = sin((double)(i * i + 1));
    for (int step = 0; step < 3000; step++) {
        double next[N] = {0};
        value = 0;
        for (size_t i = 0; i < N; i++) {
            for (size_t j = 0; j < N; j++)
                next[i] += gram[i][j] * vector[j];
            value = hypot(value, next[i]);
        }
        for (size_t i = 0; i < N; i++)
            vector[i] = next[i] / value;
    }
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++) {
            gram[i][j] -= value * vector[i] * vector[j];
            squares[i][j] += value * pow(vector[i] - vector[j], 2);
        }
    return value;
}

TEST(mds_frames_are_those_of_classical_scaling) {
    uint64_t seed = 2;
    const sample a = noisy_ring(&seed, N, 0.2), b = box(&seed, N, 2);
    topotip_geodesic *g = geodesic_between(&a, &b, TOPOTIP_EMBED_MDS);
    double dropped, means[N] = {0}, mean = 0, gram[N][N], squares[N][N] = {{0}};
    const sample frame = frame_at(g, 0.7, &dropped);
    for (size_t i = 0; i < N; i++) {
        for (size_t j = 0; j < N; j++)
            means[i] += blended_square(g, &a, &b, 0.7, i, j) / N;
        mean += means[i] / N;
    }
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++)
            gram[i][j] = (means[i] + means[j] - mean - blended_square(g, &a, &b, 0.7, i, j)) / 2;
    double kept = take_component(gram, squares);
    kept += take_component(gram, squares);
    assert_near(dropped, 1 - kept / (N * mean / 2), 1e-10);
    assert_between(dropped, 1e-3, 0.5);
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < i; j++)
            assert_near(pow(distance_between(view(&frame), i, j), 2), squares[i][j], 1e-10);
    topotip_geodesic_free(g);
}

/* The mass captured where large point i goes to small point `partners[i]`; 0 if that is uneven. */
static double captured(const double *coupling, const size_t *partners, size_t large, size_t small) {
    double mass = 0;
    size_t uses[8] = {0};
    for (size_t i = 0; i < large; i++) {
        mass += coupling[i * small + partners[i]];
        uses[partners[i]]++;
    }
    for (size_t j = 0; j < small; j++)
        if (uses[j] < large / small || uses[j] > (large + small - 1) / small)
            return 0;
    return mass;
}

TEST(the_matching_is_the_best_even_one) {
    const topotip_settings settings = topotip_default_settings();
    const size_t large = 7;
    uint64_t seed = 3;
    for (size_t small = 1; small <= large; small++) {
        const sample a = scaled(box(&seed, large, 2), 2), b = box(&seed, small, 2);
        const solved_pair pair = solve_pair(&a, &b, &settings); /* a has the larger scale */
        topotip_geodesic *g = geodesic_between(&a, &b, TOPOTIP_EMBED_MDS);
        size_t partners[8] = {0};
        double best = 0;
        while (partners[large] == 0) { /* every map, counted in base `small` */
            best = fmax(best, captured(pair.transport->point_coupling, partners, large, small));
            for (size_t i = 0; ++partners[i] == small && i < large; i++)
                partners[i] = 0;
        }
        for (size_t i = 0; i < large; i++)
            partners[g->pairs[2 * i]] = g->pairs[2 * i + 1];
        assert_near(captured(pair.transport->point_coupling, partners, large, small), best, 1e-14);
        topotip_geodesic_free(g);
        free_pair(pair);
    }
}

static double largest_gap(const sample *frame, const sample *other, const size_t *rows) {
    double gap = 0;
    for (size_t i = 0; i < frame->count; i++)
        for (size_t k = 0; k < frame->dimension; k++)
            gap = fmax(gap, fabs(frame->x[i * frame->dimension + k] -
                                 other->x[(rows ? rows[2 * i] : i) * frame->dimension + k]));
    return gap;
}

/* Returns the last frame. */
static sample assert_smooth_from(const sample *start, const topotip_geodesic *g) {
    double dropped;
    sample previous = frame_at(g, 0, &dropped);
    assert_between(largest_gap(&previous, start, g->pairs), 0, 1e-12);
    for (int step = 1; step <= 100; step++) {
        const sample frame = frame_at(g, step / 100.0, &dropped);
        assert_between(largest_gap(&frame, &previous, NULL), 0, 0.1);
        previous = frame;
    }
    return previous;
}

TEST(a_turned_copy_is_reached_by_turning) {
    const double angles[] = {0, 1, PI, -2.5};
    uint64_t seed = 4;
    for (size_t trial = 0; trial < 12; trial++) {
        const sample a = box(&seed, 25, 2 + trial % 3),
                     b = shuffled(&seed, moved(a, angles[trial % 4], 1));
        topotip_geodesic *g = geodesic_between(&a, &b, TOPOTIP_EMBED_MDS);
        const sample last = assert_smooth_from(&a, g);
        assert_between(largest_gap(&last, &b, g->pairs + 1), 0, 1e-12);
        topotip_geodesic_free(g);
    }
}

TEST(a_mirrored_match_does_not_flip_on_the_way) {
    uint64_t seed = 5;
    const sample a = box(&seed, 25, 2), b = mirrored(a);
    topotip_geodesic *g = geodesic_between(&a, &b, TOPOTIP_EMBED_MDS);
    assert_smooth_from(&a, g);
    topotip_geodesic_free(g);
}

RUN_TESTS(CASE(lifted_frames_have_the_interpolated_distances),
          CASE(mds_frames_are_those_of_classical_scaling), CASE(the_matching_is_the_best_even_one),
          CASE(a_turned_copy_is_reached_by_turning),
          CASE(a_mirrored_match_does_not_flip_on_the_way))
