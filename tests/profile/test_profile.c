#include "support/clouds.h"

static topotip_profile profile_in(const sample *cloud, unsigned dimensions) {
    topotip_settings settings = topotip_default_settings();
    settings.dimensions = dimensions;
    topotip_network *network = network_of(cloud, &settings);
    topotip_profile profile;
    assert_ok(topotip_network_profile(network, &profile, NULL));
    topotip_network_free(network);
    return profile;
}

static topotip_profile profile_of(const sample *cloud) {
    return profile_in(cloud, TOPOTIP_H0 | TOPOTIP_H1 | (cloud->dimension > 2 ? TOPOTIP_H2 : 0));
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

/* Per measure: the variance between independent clouds, over the mean of the variances that their
 * profiles claim. With 300 clouds its standard error is about 8%, so 1.25 is three of those. */
typedef struct variance_ratios {
    double of[TOPOTIP_PROFILE_SIZE];
} variance_ratios;

static variance_ratios compare_variances(sample (*draw)(uint64_t *seed), unsigned dimensions,
                                         uint64_t *seed) {
    enum { SAMPLES = 300 };
    double means[TOPOTIP_PROFILE_SIZE] = {0}, squares[TOPOTIP_PROFILE_SIZE] = {0},
           claimed[TOPOTIP_PROFILE_SIZE] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const sample cloud = draw(seed);
        const topotip_profile profile = profile_in(&cloud, dimensions);
        for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++) {
            const double value = is_logarithmic(k) ? log(profile.values[k]) : profile.values[k];
            means[k] += value / SAMPLES;
            squares[k] += value * value / SAMPLES;
            claimed[k] += profile.variances[k] / SAMPLES;
        }
    }
    variance_ratios ratios;
    for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++)
        ratios.of[k] = (squares[k] - means[k] * means[k]) / claimed[k];
    return ratios;
}

static sample square_of_80(uint64_t *seed) {
    return box(seed, 80, 2);
}

static sample ring_of_80(uint64_t *seed) {
    return noisy_ring(seed, 80, 0.3);
}

TEST(variances_are_those_between_samples) {
    uint64_t seed = 2;
    for (int is_ring = 0; is_ring < 2; is_ring++) {
        const variance_ratios ratios =
            compare_variances(is_ring ? ring_of_80 : square_of_80, TOPOTIP_H0 | TOPOTIP_H1, &seed);
        for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++) {
            assert_true(ratios.of[k] <= 1.25);
            /* These have their lower bounds below, on clouds where they vary. */
            if (k < TOPOTIP_SIZE || k == TOPOTIP_PERSISTENCE || k == TOPOTIP_SPACING_256)
                continue;
            /* A claim overstates most where a floor stands in for a vanishing first-order term. */
            const bool has_floor = k == TOPOTIP_COMPACTNESS || k == TOPOTIP_HOLLOWNESS;
            assert_between(ratios.of[k], has_floor ? 0.15 : 0.25, 1.25);
        }
    }
}

static sample square_of_160(uint64_t *seed) {
    return box(seed, 160, 2);
}

/* The closest spacing needs 125 points. The persistence's claim is for loops, and is meant to be
 * about twice what they show. */
TEST(so_are_those_of_the_closest_spacing_and_the_persistence) {
    uint64_t seed = 6;
    const variance_ratios ratios = compare_variances(square_of_160, TOPOTIP_H1, &seed);
    assert_between(ratios.of[TOPOTIP_SPACING_256], 0.25, 1.25);
    assert_between(ratios.of[TOPOTIP_PERSISTENCE], 0.25, 1.25);
}

static sample sparse_ring(uint64_t *seed) {
    return noisy_ring(seed, 16, 0.5);
}

static sample sparse_sphere(uint64_t *seed) {
    return sphere(seed, 20, 3);
}

static sample two_close_squares(uint64_t *seed) {
    sample cloud = box(seed, 40, 2);
    for (size_t i = 0; i < cloud.count; i += 2)
        cloud.x[2 * i] += 1.4;
    return cloud;
}

/* A count varies most where its feature is found in about half of the samples, as in these clouds.
 * There the claim for holes is right. That for clusters is too low, by a factor of about 1.6. */
TEST(so_are_those_of_doubtful_counts) {
    uint64_t seed = 7;
    assert_between(compare_variances(sparse_ring, TOPOTIP_H1, &seed).of[TOPOTIP_LOOPS], 0.75, 1.25);
    assert_between(compare_variances(sparse_sphere, TOPOTIP_H2, &seed).of[TOPOTIP_CAVITIES], 0.75,
                   1.25);
    assert_between(compare_variances(two_close_squares, TOPOTIP_H1, &seed).of[TOPOTIP_CLUSTERS],
                   0.75, 2);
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
          CASE(so_are_those_of_the_closest_spacing_and_the_persistence),
          CASE(so_are_those_of_doubtful_counts),
          CASE(noise_has_no_features_at_any_size_or_dimension),
          CASE(clear_loops_count_one_each_at_any_size))
