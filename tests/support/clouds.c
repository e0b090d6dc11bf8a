#include "support/clouds.h"

double uniform(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (double)((*seed ^ *seed >> 29) * 0xd1342543de82ef95U >> 11) * 0x1p-53;
}

size_t below(uint64_t *seed, size_t bound) {
    return (size_t)(uniform(seed) * (double)bound);
}

sample box(uint64_t *seed, size_t count, size_t dimension) {
    sample s = {count, dimension, {0}};
    assert_true(count * dimension <= MOST_COORDINATES);
    for (size_t i = 0; i < count * dimension; i++)
        s.x[i] = uniform(seed);
    return s;
}

sample noisy_ring(uint64_t *seed, size_t count, double noise) {
    sample s = scaled(box(seed, count, 2), noise);
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * PI * uniform(seed);
        s.x[2 * i] += cos(angle);
        s.x[2 * i + 1] += sin(angle);
    }
    return s;
}

sample sphere(uint64_t *seed, size_t count, size_t dimension) {
    sample s = box(seed, count, dimension);
    for (double *point = s.x; point < s.x + count * dimension; point += dimension) {
        double radius = 0;
        for (size_t k = 0; k < dimension; k++)
            radius = hypot(radius, point[k] -= 0.5);
        for (size_t k = 0; k < dimension; k++)
            point[k] /= radius;
    }
    return s;
}

sample polygon(size_t sides) {
    sample s = {sides, 2, {0}};
    for (size_t i = 0; i < sides; i++) {
        s.x[2 * i] = cos(2 * PI * (double)i / (double)sides);
        s.x[2 * i + 1] = sin(2 * PI * (double)i / (double)sides);
    }
    return s;
}

sample grid(size_t columns, size_t rows) {
    sample s = {0, 2, {0}};
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            s.x[2 * s.count] = (double)column;
            s.x[2 * s.count++ + 1] = (double)row;
        }
    return s;
}

sample lattice_points(uint64_t *seed, size_t count, size_t dimension, size_t side) {
    sample s = box(seed, count, dimension);
    for (size_t i = 0; i < count * dimension; i++)
        s.x[i] = floor(s.x[i] * (double)side);
    return s;
}

sample shuffled(uint64_t *seed, sample s) {
    for (size_t i = s.count; i > 1; i--) {
        double *last = s.x + (i - 1) * s.dimension, *other = s.x + below(seed, i) * s.dimension;
        for (size_t k = 0; k < s.dimension; k++) {
            const double kept = last[k];
            last[k] = other[k];
            other[k] = kept;
        }
    }
    return s;
}

sample scaled(sample s, double factor) {
    for (size_t i = 0; i < s.count * s.dimension; i++)
        s.x[i] *= factor;
    return s;
}

sample moved(sample s, double angle, double shift) {
    for (double *point = s.x; point < s.x + s.count * s.dimension; point += s.dimension) {
        for (size_t k = 0; k + 1 < s.dimension; k++) {
            const double along = point[k], across = point[k + 1];
            point[k] = cos(angle) * along - sin(angle) * across;
            point[k + 1] = sin(angle) * along + cos(angle) * across;
        }
        for (size_t k = 0; k < s.dimension; k++)
            point[k] += shift;
    }
    return s;
}

sample mirrored(sample s) {
    for (size_t i = 0; i < s.count; i++)
        s.x[i * s.dimension] *= -1;
    return s;
}

/* In a box, by trying every image up to six boxes away. */
double distance_between(topotip_cloud cloud, size_t a, size_t b) {
    const size_t d = cloud.dimension, images = cloud.box ? (size_t)pow(13, (double)d) : 1;
    if (cloud.is_distances)
        return cloud.coordinates[a * d + b];
    double least = INFINITY;
    for (size_t image = 0; image < images; image++) {
        double sum = 0;
        for (size_t k = 0; k < d; k++) {
            double step = cloud.coordinates[a * d + k] - cloud.coordinates[b * d + k];
            for (size_t edge = 0, rest = image; cloud.box && edge < d; edge++, rest /= 13)
                step += ((double)(rest % 13) - 6) * cloud.box[edge * d + k];
            sum += step * step;
        }
        least = fmin(least, sum);
    }
    return sqrt(least);
}

sample distances_of(topotip_cloud cloud) {
    sample s = {cloud.count, cloud.count, {0}};
    assert_true(cloud.count * cloud.count <= MOST_COORDINATES);
    for (size_t i = 0; i < s.count; i++)
        for (size_t j = 0; j < i; j++)
            s.x[i * s.count + j] = s.x[j * s.count + i] = distance_between(cloud, i, j);
    return s;
}

topotip_network *network_of(const sample *s, const topotip_settings *settings) {
    topotip_network *network;
    assert_ok(topotip_network_create(view(s), settings, &network, NULL));
    return network;
}

solved_pair solve_pair(const sample *source, const sample *target,
                       const topotip_settings *settings) {
    return solve_clouds(view(source), view(target), settings);
}

solved_pair solve_clouds(topotip_cloud source, topotip_cloud target,
                         const topotip_settings *settings) {
    solved_pair pair = {0};
    assert_ok(topotip_network_create(source, settings, &pair.source, NULL));
    assert_ok(topotip_network_create(target, settings, &pair.target, NULL));
    const topotip_frame frames[] = {{0, source, NULL}, {1, target, NULL}};
    double scale;
    topotip_reference *reference;
    assert_ok(topotip_series_scale(topotip_array_source(frames, 2), 0, &scale, NULL));
    assert_ok(topotip_reference_create(pair.source, scale, settings, &reference, NULL));
    assert_ok(topotip_transport_solve(reference, pair.target, true, &pair.transport, NULL));
    topotip_reference_free(reference);
    return pair;
}

void free_pair(solved_pair pair) {
    topotip_transport_free(pair.transport);
    topotip_network_free(pair.source);
    topotip_network_free(pair.target);
}
