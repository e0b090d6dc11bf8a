#include "app/fmri/blocks.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 4, CUBE = SIDE * SIDE * SIDE, LEAST_VOXELS = 16 };

/* The columns of a cube: an offset, and a gain that may slope along each axis; what each movement
 * does; and what differs. */
enum { OFFSET, GAIN, FIRST_SLOPE, FIRST_MOVE = FIRST_SLOPE + 3, DIFFERENCE = FIRST_MOVE + MOVES };

/* Air is below the first, and plain tissue above the second. */
static const double AIR = 0.2, PLAIN_TISSUE = 0.6;

/* A variance below this is rounding, where the level of tissue is 1. */
static const double NO_VARIANCE = 1e-20;

typedef struct cube {
    size_t count, voxels[CUBE];
    double values[2][CUBE]; /* less their mean */
    double means[2], variances[2];
} cube;

/* Writes the values before and after a voxel, with its own in place of any that is missing. Returns
 * how many there were. */
static int find_neighbours(const volume *grid, const double *signal, size_t voxel, size_t axis,
                           double values[2]) {
    const size_t stride = stride_of(grid, axis), index = index_along(grid, voxel, axis);
    const bool has_before = index > 0 && !isnan(signal[voxel - stride]);
    const bool has_after = index + 1 < grid->size[axis] && !isnan(signal[voxel + stride]);
    values[0] = signal[has_before ? voxel - stride : voxel];
    values[1] = signal[has_after ? voxel + stride : voxel];
    return has_before + has_after;
}

void movement_rates(const volume *grid, const nifti_dmat44 *to_voxels, const double *signal,
                    size_t voxel, double rates[MOVES]) {
    double place[3] = {0}; /* from the grid's centre, about which it turns */
    rates[0] = rates[1] = rates[2] = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double around[2];
        const int steps = find_neighbours(grid, signal, voxel, axis, around);
        const double slope = steps > 0 ? (around[1] - around[0]) / steps : 0;
        const double index = (double)index_along(grid, voxel, axis) - (double)grid->size[axis] / 2;
        for (size_t k = 0; k < 3; k++) {
            rates[k] += slope * to_voxels->m[axis][k];
            place[k] += grid->affine.m[k][axis] * index;
        }
    }
    for (size_t k = 0; k < 3; k++)
        rates[3 + k] =
            place[(k + 1) % 3] * rates[(k + 2) % 3] - place[(k + 2) % 3] * rates[(k + 1) % 3];
}

/* By 1 2 1 along each axis, which makes slopes hold for a voxel or two and hides how the scan was
 * interpolated. */
static void smooth_scan(const scan_pair *pair, size_t scan, double *smooth, double *spare) {
    const size_t count = count_voxels(pair->grid);
    for (size_t i = 0; i < count; i++)
        spare[i] = paired_signal(pair, scan, i);
    for (size_t axis = 0; axis < 3; axis++) {
        const double *from = axis == 1 ? smooth : spare;
        double *to = axis == 1 ? spare : smooth;
        for (size_t i = 0; i < count; i++) {
            double around[2];
            find_neighbours(pair->grid, from, i, axis, around);
            to[i] = (around[0] + 2 * from[i] + around[1]) / 4;
        }
    }
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Returns false if too few of its voxels are there. */
static bool cut_cube(const scan_pair *pair, const size_t corner[3], cube *c) {
    const size_t *size = pair->grid->size;
    *c = (cube){0};
    for (size_t i = 0; i < CUBE; i++) {
        const size_t x = corner[0] + i % SIDE, y = corner[1] + i / SIDE % SIDE,
                     z = corner[2] + i / SIDE / SIDE, voxel = (z * size[1] + y) * size[0] + x;
        if (x < size[0] && y < size[1] && z < size[2] && !isnan(pair->signals[0][voxel]))
            c->voxels[c->count++] = voxel;
    }
    if (c->count < LEAST_VOXELS)
        return false;
    for (size_t scan = 0; scan < 2; scan++) {
        for (size_t i = 0; i < c->count; i++)
            c->means[scan] += pair->signals[scan][c->voxels[i]] / (double)c->count;
        for (size_t i = 0; i < c->count; i++)
            c->values[scan][i] = pair->signals[scan][c->voxels[i]] - c->means[scan];
        c->variances[scan] = dot(c->values[scan], c->values[scan], c->count) / (double)c->count;
    }
    return true;
}

/* With each scan scaled to a sum of squares of 1 about its mean. The two count alike, so that the
 * noise of neither pulls the answer. */
static void fill_columns(const scan_pair *pair, const nifti_dmat44 *to_voxels, const cube *c,
                         double columns[][CUBE]) {
    for (size_t scan = 0; scan < 2; scan++) {
        const double scale = 1 / sqrt(c->variances[scan] * (double)c->count);
        for (size_t i = 0; i < c->count; i++) {
            const double half = scale * pair->signals[scan][c->voxels[i]] / 2;
            columns[OFFSET][i] = 1;
            columns[GAIN][i] += half;
            for (size_t axis = 0; axis < 3; axis++)
                columns[FIRST_SLOPE + axis][i] +=
                    half * (double)(index_along(pair->grid, c->voxels[i], axis) % SIDE);
            double rates[MOVES];
            movement_rates(pair->grid, to_voxels, pair->signals[scan], c->voxels[i], rates);
            for (size_t k = 0; k < MOVES; k++)
                columns[FIRST_MOVE + k][i] += scale * rates[k] / 2;
            columns[DIFFERENCE][i] += (scan == 0 ? -scale : scale) * c->values[scan][i];
        }
    }
}

/* Gram-Schmidt takes the offset and the gain out of the other columns. */
static void find_products(const scan_pair *pair, const nifti_dmat44 *to_voxels, const cube *c,
                          block *b) {
    double columns[DIFFERENCE + 1][CUBE] = {{0}};
    fill_columns(pair, to_voxels, c, columns);
    for (size_t k = 0; k < FIRST_MOVE; k++) {
        const double square = dot(columns[k], columns[k], c->count);
        for (size_t other = k + 1; square > NO_VARIANCE && other <= DIFFERENCE; other++) {
            const double share = dot(columns[k], columns[other], c->count) / square;
            for (size_t i = 0; i < c->count; i++)
                columns[other][i] -= share * columns[k][i];
        }
    }
    for (size_t i = 0; i <= MOVES; i++)
        for (size_t j = i; j <= MOVES; j++)
            b->products[i][j] = b->products[j][i] =
                dot(columns[FIRST_MOVE + i], columns[FIRST_MOVE + j], c->count);
}

static void count_tissue(const cube *c, block *b) {
    for (size_t i = 0; i < c->count; i++) {
        const double first = c->means[0] + c->values[0][i], second = c->means[1] + c->values[1][i];
        b->tissue += first > PLAIN_TISSUE;
        b->alone[0] += first > PLAIN_TISSUE && second < AIR;
        b->alone[1] += second > PLAIN_TISSUE && first < AIR;
        b->below_air += fmin(first, second) < -AIR;
    }
}

/* All but the products. Returns false if neither scan has tissue. */
static bool describe_cube(const cube *c, block *b) {
    const double covariance = dot(c->values[0], c->values[1], c->count) / (double)c->count;
    const double first = c->means[0] * c->means[0] + c->variances[0] + NO_VARIANCE;
    const double second = c->means[1] * c->means[1] + c->variances[1] + NO_VARIANCE;
    const double own = c->variances[0] / first + c->variances[1] / second;
    const double differing = fmax(own - 2 * covariance / sqrt(first * second), 0);
    *b = (block){.contrasts = {c->variances[0], c->variances[1],
                               c->variances[0] + c->variances[1] + 2 * covariance},
                 .difference = differing * (first + second) / 2,
                 .mismatch = differing / (own + NO_VARIANCE),
                 .is_brighter = c->means[1] > c->means[0],
                 .in_both = sqrt(fmin(first, second)) > LEAST_TISSUE};
    count_tissue(c, b);
    return sqrt(fmax(first, second)) > LEAST_TISSUE;
}

static bool add_blocks(const scan_pair *pair, buffer *blocks, topotip_error *error) {
    const size_t *size = pair->grid->size;
    const nifti_dmat44 to_voxels = nifti_dmat44_inverse(pair->grid->affine);
    for (size_t z = 0; z < size[2]; z += SIDE)
        for (size_t y = 0; y < size[1]; y += SIDE)
            for (size_t x = 0; x < size[0]; x += SIDE) {
                cube c;
                block b;
                if (!cut_cube(pair, (const size_t[]){x, y, z}, &c) || !describe_cube(&c, &b))
                    continue;
                if (fmin(c.variances[0], c.variances[1]) > NO_VARIANCE)
                    find_products(pair, &to_voxels, &c, &b);
                if (!check_not_cancelled(pair->cancel, error) ||
                    !extend(blocks, &b, sizeof b, error))
                    return false;
            }
    return true;
}

bool compare_blocks(const scan_pair *pair, buffer *blocks, topotip_error *error) {
    const size_t count = count_voxels(pair->grid);
    double *images = calloc(count, 3 * sizeof *images);
    if (!images)
        return OUT_OF_MEMORY(error);
    scan_pair smoothed = *pair;
    for (size_t scan = 0; scan < 2; scan++) {
        smooth_scan(pair, scan, images + scan * count, images + 2 * count);
        smoothed.signals[scan] = images + scan * count;
    }
    const bool ok = add_blocks(&smoothed, blocks, error);
    free(images);
    return ok;
}
