/* By Lanczos's windowed sinc. The nearest voxel may be half a voxel away, and a linear blend
 * smooths one scan and not the other. Both pass for change. */
#include "app/fmri/resample.h"

#include <math.h>

enum { LOBES = 3, MOST_TAPS = 2 * LOBES };

/* So near to a voxel's centre is on it, since headers are rounded. */
static const double ON_CENTRE = 1e-3;

/* The voxels along one axis that a value is made from. */
typedef struct axis_taps {
    size_t count, indices[MOST_TAPS];
    double weights[MOST_TAPS];
} axis_taps;

static double sinc(double x) {
    return sin(M_PI * x) / (M_PI * x);
}

/* The voxel at each end stands for those beyond it. */
static size_t within(double index, size_t size) {
    return (size_t)fmin(fmax(index, 0), (double)(size - 1));
}

static axis_taps taps_at(double place, size_t size) {
    if (fabs(place - round(place)) < ON_CENTRE)
        return (axis_taps){.count = 1, .indices = {within(round(place), size)}, .weights = {1}};
    axis_taps taps = {.count = MOST_TAPS};
    double sum = 0;
    for (size_t i = 0; i < MOST_TAPS; i++) {
        const double index = floor(place) + 1 - LOBES + (double)i;
        taps.indices[i] = within(index, size);
        taps.weights[i] = sinc(place - index) * sinc((place - index) / LOBES);
        sum += taps.weights[i];
    }
    for (size_t i = 0; i < MOST_TAPS; i++)
        taps.weights[i] /= sum;
    return taps;
}

/* The nearest voxel stands for any that is missing or 0, so that a mask keeps its edge. */
static double interpolate(const volume *scan, const double place[3], double nearest) {
    if (nearest == 0)
        return 0;
    const axis_taps x = taps_at(place[0], scan->size[0]), y = taps_at(place[1], scan->size[1]),
                    z = taps_at(place[2], scan->size[2]);
    double sum = 0;
    for (size_t k = 0; k < z.count; k++)
        for (size_t j = 0; j < y.count; j++) {
            const double *row =
                scan->values + (z.indices[k] * scan->size[1] + y.indices[j]) * scan->size[0];
            for (size_t i = 0; i < x.count; i++) {
                const double value = row[x.indices[i]];
                sum += z.weights[k] * y.weights[j] * x.weights[i] *
                       (value != 0 && fabs(value) < LARGEST_SIGNAL ? value : nearest);
            }
        }
    return sum;
}

bool resample_scan(const volume *scan, const volume *grid, double *signal, topotip_error *error) {
    nifti_dmat44 map;
    if (!map_between(grid, scan, NULL, &map, error))
        return false;
    for (size_t voxel = 0; voxel < count_voxels(grid); voxel++) {
        const size_t nearest = nearest_voxel(grid, &map, voxel, scan);
        double place[3];
        map_voxel(grid, &map, voxel, place);
        const bool is_there = nearest != NO_VOXEL && fabs(scan->values[nearest]) < LARGEST_SIGNAL;
        signal[voxel] = is_there ? interpolate(scan, place, scan->values[nearest]) : NAN;
    }
    return true;
}
