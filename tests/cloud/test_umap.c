#include <math.h>

#include "support/check.h"
#include "topotip/umap.h"

enum { COUNT = 600, WIDTH = 5, CLUSTERS = 3 };

static double points[COUNT][WIDTH];

/* Clusters far apart, on a coarse grid so that distances tie. */
static topotip_cloud clusters(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < COUNT; i++)
        for (size_t k = 0; k < WIDTH; k++) {
            state = state * 1664525 + 1013904223;
            points[i][k] = (state >> 28) + (k == i % CLUSTERS ? 100 : 0);
        }
    return (topotip_cloud){.coordinates = *points, .count = COUNT, .dimension = WIDTH};
}

static size_t nearest_by_search(const double *rows, size_t width, const double *place, size_t but) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < COUNT; i++) {
        double square = i == but ? INFINITY : 0;
        for (size_t k = 0; k < width; k++)
            square += pow(rows[i * width + k] - place[k], 2);
        nearest = square < least ? i : nearest;
        least = fmin(square, least);
    }
    return nearest;
}

static void the_tree_finds_what_a_search_finds(void **state) {
    (void)state;
    const topotip_cloud cloud = clusters();
    for (size_t i = 0; i < COUNT; i++) {
        double place[WIDTH];
        for (size_t k = 0; k < WIDTH; k++)
            place[k] = points[(i + 3 * k) % COUNT][k];
        size_t row;
        assert_int_equal(topotip_nearest_rows(cloud, place, 1, &row, NULL), TOPOTIP_OK);
        assert_int_equal(row, nearest_by_search(*points, WIDTH, place, COUNT));
    }
}

static void clusters_stay_apart_and_the_seed_decides_the_rest(void **state) {
    (void)state;
    static double places[3][COUNT][2];
    topotip_settings settings = topotip_default_settings();
    for (size_t run = 0; run < 3; run++) {
        settings.threads = 1 + run;
        settings.seed = run / 2;
        assert_int_equal(topotip_umap(clusters(), &settings, *places[run], NULL), TOPOTIP_OK);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(nearest_by_search(*places[0], 2, places[0][i], i) % CLUSTERS,
                         i % CLUSTERS);
    assert_memory_equal(places[0], places[1], sizeof *places);
    assert_memory_not_equal(places[0], places[2], sizeof *places);
}

static double squared_distance(const double *a, const double *b, size_t width) {
    double square = 0;
    for (size_t k = 0; k < width; k++)
        square += pow(a[k] - b[k], 2);
    return square;
}

/* The starting layout parts the clusters too, but leaves each as a speck. A point has 199 others in
 * its cluster, so by chance the nearest in the plane is among its 15 nearest in 8% of cases. */
static void neighbours_stay_neighbours_about_the_least_distance_apart(void **state) {
    (void)state;
    static double places[COUNT][2];
    const topotip_settings settings = topotip_default_settings();
    assert_ok(topotip_umap(clusters(), &settings, *places, NULL));
    double spacing = 0, kept = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const size_t nearest = nearest_by_search(*places, 2, places[i], i);
        spacing += sqrt(squared_distance(places[i], places[nearest], 2)) / COUNT;
        const double square = squared_distance(points[i], points[nearest], WIDTH);
        size_t nearer = 0;
        for (size_t j = 0; j < COUNT; j++)
            if (j != i && squared_distance(points[i], points[j], WIDTH) < square)
                nearer++;
        if (nearer < 15)
            kept += 1.0 / COUNT;
    }
    assert_between(spacing, 0.05, 0.2);
    assert_between(kept, 0.75, 1);
}

static void few_or_identical_points_get_finite_places(void **state) {
    (void)state;
    const topotip_settings settings = topotip_default_settings();
    static const double zeros[40];
    double places[40];
    for (size_t count = 2; count <= 20; count++)
        for (size_t same = 0; same < 2; same++) {
            const topotip_cloud cloud = {.coordinates = same ? zeros : clusters().coordinates,
                                         .count = count,
                                         .dimension = 2};
            assert_int_equal(topotip_umap(cloud, &settings, places, NULL), TOPOTIP_OK);
            for (size_t i = 0; i < 2 * count; i++)
                assert_true(isfinite(places[i]));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_finds_what_a_search_finds),
        cmocka_unit_test(clusters_stay_apart_and_the_seed_decides_the_rest),
        cmocka_unit_test(neighbours_stay_neighbours_about_the_least_distance_apart),
        cmocka_unit_test(few_or_identical_points_get_finite_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
