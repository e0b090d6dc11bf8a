/* Scans and an atlas, as the voxels of each region. */
#ifndef APP_FMRI_STUDY_H
#define APP_FMRI_STUDY_H

#include "app/fmri/region_names.h"
#include "app/frames/input.h"

enum { MOST_REGIONS = 5000 };

typedef struct region {
    int32_t label;
    size_t count;
    const size_t *voxels; /* ascending; a row of its frames each */
} region;

/* Everything is on the first scan's grid. */
typedef struct study {
    const command_options *options;
    const atlas_in_memory *in_memory;
    const volume *grid;
    size_t scan_count;
    double *signals;   /* scans x voxels */
    double *brightest; /* per voxel, of all scans, where the level of tissue is 1 */
    double *gains;     /* per scan, that it was divided by */
    int32_t *labels;   /* per voxel; 0 where it is not used */
    size_t left_out;   /* labelled voxels that a scan lacks */
    double overlap;    /* the least share of labelled voxels with signal */
    size_t region_count;
    region *regions;
    region_name *names;
    size_t *voxels;
} study;

static inline double *signal_of(const study *s, size_t scan) {
    return s->signals + scan * count_voxels(s->grid);
}

/* The voxels of all regions. */
static inline size_t count_used(const study *s) {
    const region *last = &s->regions[s->region_count - 1];
    return (size_t)(last->voxels - s->voxels) + last->count;
}

/* Start from all zeros but the first two members. It borrows those and the first scan. Free the
 * study on failure too. */
bool make_study(const volume *scans, size_t scan_count, const volume *atlas, study *s,
                topotip_error *error);

void free_study(study *s);

/* A group per region and a frame per scan, with each voxel's position and signal, standardised.
 * Free the series on failure too. */
bool collect_study(const study *s, const volume *scans, input_series *series, topotip_error *error);

#endif
