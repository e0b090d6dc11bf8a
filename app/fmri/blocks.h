/* Two scans on one grid, compared in small cubes. Each cube has a gain of its own, so a bias field
 * changes none of them much, and a lesion only those on its rim. */
#ifndef APP_FMRI_BLOCKS_H
#define APP_FMRI_BLOCKS_H

#include "app/base/buffer.h"
#include "app/fmri/scan_pair.h"

/* A rigid movement is a shift along each of the world's axes, and then a turn about each. */
enum { MOVES = 6 };

enum { IN_FIRST, IN_SECOND, IN_SUM, CONTRASTS };

typedef struct block {
    double contrasts[CONTRASTS]; /* the signal's variance */
    double difference;           /* the variance of one scan less the other, at equal gain */
    double mismatch;             /* the same, over the sum of their own variances */
    bool is_brighter;            /* in the second scan */
    bool in_both;                /* whether both have tissue here */
    /* How many of its voxels are plainly tissue in the first scan; are so in one scan and air in
     * the other; and are far below air in either, as only noise is. */
    int tissue, alone[2], below_air;
    /* The inner products among what each small movement does to the cube, and last what differs.
     * They are 0 where a scan is flat. */
    double products[MOVES + 1][MOVES + 1];
} block;

/* Appends a block for each cube that has tissue in either scan. */
bool compare_blocks(const scan_pair *pair, buffer *blocks, topotip_error *error);

/* Writes the rate at which each movement changes the signal at a voxel. */
void movement_rates(const volume *grid, const nifti_dmat44 *to_voxels, const double *signal,
                    size_t voxel, double rates[MOVES]);

#endif
