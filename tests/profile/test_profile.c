#include "support/clouds.h"

static topotip_profile profile_of(const sample *cloud) {
    topotip_settings settings = topotip_default_settings();
    settings.dimensions = TOPOTIP_H0 | TOPOTIP_H1 | (cloud->dimension > 2 ? TOPOTIP_H2 : 0);
    topotip_network *network = network_of(cloud, &settings);
    topotip_profile profile;
    assert_ok(topotip_network_profile(network, &profile, NULL));
    topotip_network_free(network);
    return profile;
}

/* The mean over distinct pairs of the squared distance if `sharpness` is 0, else of the affinity.
 */
static double pair_mean(const sample *cloud, double sharpness, double size) {
    double sum = 0;
    for (size_t i = 0; i < cloud->count; i++)
        for (size_t j = 0; j < i; j++) {
            const double square = pow(distance_between(view(cloud), i, j) / size, 2);
            sum += sharpness > 0 ? 1 / (1 + sharpness * square) : square;
        }
    return 2 * sum / (double)(cloud->count * (cloud->count - 1));
}

TEST(shape_follows_its_definition) {
    uint64_t seed = 1;
    for (size_t dimension = 1; dimension <= 5; dimension++) {
        const sample cloud = moved(scaled(box(&seed, 10 * dimension, dimension), 7), 1, 3);
        const topotip_profile profile = profile_of(&cloud);
        const double size = sqrt(pair_mean(&cloud, 0, 1));
        assert_near(profile.values[TOPOTIP_SIZE], size, 1e-12);
        assert_near(profile.values[TOPOTIP_COMPACTNESS], pair_mean(&cloud, 1, size), 1e-13);
        assert_near(profile.values[TOPOTIP_CLUMPING], pair_mean(&cloud, 32, size), 1e-13);
    }
}

static bool is_logarithmic(size_t k) {
    return k >= TOPOTIP_SIZE && k != TOPOTIP_COMPACTNESS && k != TOPOTIP_CLUMPING &&
           k != TOPOTIP_HOLLOWNESS;
}

/* A variance may overstate, most where a floor stands in for a first-order term that vanishes. That
 * of a count or of the persistence is only a bound, and 80 points give no closest spacing. */
static double least_share(size_t k) {
    const bool is_bound = k < TOPOTIP_SIZE || k == TOPOTIP_PERSISTENCE || k == TOPOTIP_SPACING_256;
    return is_bound ? -1e-9 : k == TOPOTIP_COMPACTNESS || k == TOPOTIP_HOLLOWNESS ? 0.15 : 0.25;
}

TEST(variances_are_those_between_samples) {
    enum { SAMPLES = 300 };
    uint64_t seed = 2;
    for (int is_ring = 0; is_ring < 2; is_ring++) {
        double sums[TOPOTIP_PROFILE_SIZE] = {0}, squares[TOPOTIP_PROFILE_SIZE] = {0},
               claimed[TOPOTIP_PROFILE_SIZE] = {0};
        for (int i = 0; i < SAMPLES; i++) {
            const sample cloud = is_ring ? noisy_ring(&seed, 80, 0.3) : box(&seed, 80, 2);
            const topotip_profile profile = profile_of(&cloud);
            for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++) {
                const double value = is_logarithmic(k) ? log(profile.values[k]) : profile.values[k];
                sums[k] += value / SAMPLES;
                squares[k] += value * value / SAMPLES;
                claimed[k] += profile.variances[k] / SAMPLES;
            }
        }
        for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++)
            assert_between((squares[k] - sums[k] * sums[k]) / claimed[k], least_share(k), 1.25);
    }
}

TEST(noise_has_no_features_at_any_size_or_dimension) {
    const size_t shapes[][2] = {{20, 2}, {60, 2}, {250, 2}, {60, 3}, {250, 4}, {100, 12}};
    uint64_t seed = 3;
    for (size_t k = 0; k < LENGTH(shapes); k++) {
        double means[TOPOTIP_DIMENSIONS] = {-1};
        for (int i = 0; i < 20; i++) {
            const sample cloud = box(&seed, shapes[k][0], shapes[k][1]);
            const topotip_profile profile = profile_of(&cloud);
            for (size_t count = 0; count < TOPOTIP_DIMENSIONS; count++)
                means[count] += profile.values[count] / 20;
        }
        for (size_t count = 0; count < TOPOTIP_DIMENSIONS; count++)
            assert_between(means[count], -1e-12, 0.3);
    }
}

TEST(clear_clusters_and_cavities_count_one_each) {
    uint64_t seed = 5;
    sample shells = {0, 3, {0}};
    for (int count = 1; count <= 2; count++) {
        const sample shell = moved(scaled(sphere(&seed, 150, 3), 1.0 / count), 0, 5 * count);
        memcpy(shells.x + 3 * shells.count, shell.x, 3 * shell.count * sizeof(double));
        shells.count += shell.count;
        const topotip_profile profile = profile_of(&shells);
        assert_near(profile.values[TOPOTIP_CLUSTERS], count, 0.01);
        assert_near(profile.values[TOPOTIP_CAVITIES], count, 0.01);
    }
}

TEST(clear_loops_count_one_each_at_any_size) {
    uint64_t seed = 4;
    sample rings = {0, 2, {0}};
    for (int count = 1; count <= 3; count++) {
        const sample ring = moved(scaled(noisy_ring(&seed, 100, 0.1), 1.0 / count), 0, 3 * count);
        memcpy(rings.x + 2 * rings.count, ring.x, 2 * ring.count * sizeof(double));
        rings.count += ring.count;
        assert_near(profile_of(&rings).values[TOPOTIP_LOOPS], count, 0.01);
    }
}

RUN_TESTS(CASE(clear_clusters_and_cavities_count_one_each), CASE(shape_follows_its_definition),
          CASE(variances_are_those_between_samples),
          CASE(noise_has_no_features_at_any_size_or_dimension),
          CASE(clear_loops_count_one_each_at_any_size))
