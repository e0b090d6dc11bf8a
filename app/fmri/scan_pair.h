/* The first scan and a later one, on one grid and at one gain. */
#ifndef APP_FMRI_SCAN_PAIR_H
#define APP_FMRI_SCAN_PAIR_H

#include <math.h>

#include "app/fmri/volume.h"

/* A signal above this is tissue. */
#define LEAST_TISSUE 0.25

typedef struct scan_pair {
    const volume *grid;
    const double *signals[2];
    double scales[2];   /* that make the level of tissue 1 */
    bool without_zeros; /* a voxel that is 0 in either counts as missing */
    const volatile int *cancel;
} scan_pair;

/* Scaled, and NaN where either scan is missing. */
static inline double paired_signal(const scan_pair *pair, size_t scan, size_t voxel) {
    const double first = pair->signals[0][voxel], second = pair->signals[1][voxel];
    if (isnan(first + second) || (pair->without_zeros && (first == 0 || second == 0)))
        return NAN;
    return pair->scales[scan] * pair->signals[scan][voxel];
}

#endif
