/* It goes by medians over the labelled voxels, which a lesion in a minority of them moves little.
 */
#include "app/fmri/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "app/base/compare.h"

/* Matching the histograms must bring the scans so many times nearer: from over the first share of
 * the first scan's median deviation to under the second. */
static const double LEAST_GAIN = 1.5, LEAST_AS_GIVEN = 0.1, MOST_MATCHED = 0.25;

typedef struct voxel_signals {
    double later, first; /* in this order, for `ascending` */
} voxel_signals;

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

/* `sorted` and `gaps` are room for a number per voxel. */
static bool contrast_differs(voxel_signals *voxels, size_t count, double *sorted, double *gaps) {
    for (size_t i = 0; i < count; i++) {
        sorted[i] = voxels[i].first;
        gaps[i] = fabs(voxels[i].later - voxels[i].first);
    }
    const double middle = median(sorted, count), as_given = median(gaps, count);
    for (size_t i = 0; i < count; i++)
        gaps[i] = fabs(sorted[i] - middle);
    const double deviation = median(gaps, count);
    qsort(voxels, count, sizeof *voxels, ascending);
    for (size_t i = 0; i < count; i++)
        gaps[i] = fabs(sorted[i] - voxels[i].first);
    const double matched = median(gaps, count);
    return as_given > LEAST_AS_GIVEN * deviation && matched < MOST_MATCHED * deviation &&
           LEAST_GAIN * matched < as_given;
}

bool compare_contrast(const study *s, size_t scan, bool *differs, topotip_error *error) {
    const size_t count = count_used(s);
    voxel_signals *voxels = calloc(count, sizeof *voxels);
    double *room = calloc(count, 2 * sizeof *room);
    const bool ok = (voxels && room) || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++)
        voxels[i] = (voxel_signals){signal_of(s, scan)[s->voxels[i]] / s->gains[scan],
                                    signal_of(s, 0)[s->voxels[i]]};
    *differs = ok && contrast_differs(voxels, count, room, room + count);
    free(voxels);
    free(room);
    return ok;
}
