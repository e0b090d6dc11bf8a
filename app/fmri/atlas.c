#include "app/fmri/atlas.h"

#include <math.h>

#include "app/fmri/transform.h"

/* A voxel has signal above this share of the level of tissue. */
static const double LEAST_SIGNAL = 0.125;

/* Of the atlas or of the brain, whichever is smaller. */
static const double LEAST_COVER = 0.1;

/* How far from a whole number a label may be, after being stored as a scaled float. */
static const double LABEL_TOLERANCE = 1e-2;

bool resample_atlas(const volume *atlas, const command_options *options,
                    const atlas_in_memory *in_memory, const volume *scan, int32_t *labels,
                    double *whole_size, topotip_error *error) {
    double labelled = 0;
    for (size_t i = 0; i < count_voxels(atlas); i++) {
        const double value = atlas->values[i];
        if (fabs(value - round(value)) > LABEL_TOLERANCE || fabs(value) > INT32_MAX)
            return BAD_INPUT(
                error,
                "%s has the value %g, but an atlas has whole numbers. Resample labels by "
                "nearest neighbour, and turn probabilities into labels",
                atlas->name, value);
        if (value > 0.5)
            labelled++;
    }
    if (labelled == 0)
        return BAD_INPUT(error, "%s has no regions, whose labels are whole numbers from 1",
                         atlas->name);
    nifti_dmat44 map;
    if (!map_to_atlas(options, in_memory->transform, scan, atlas, &map, error))
        return false;
    *whole_size = labelled / fabs(determinant_of(&map));
    for (size_t voxel = 0; voxel < count_voxels(scan); voxel++) {
        const size_t nearest = nearest_voxel(scan, &map, voxel, atlas);
        const bool is_labelled = nearest != NO_VOXEL && atlas->values[nearest] > 0;
        labels[voxel] = is_labelled ? (int32_t)lround(atlas->values[nearest]) : 0;
    }
    return true;
}

atlas_fit measure_fit(const int32_t *labels, double whole_size, const double *signal,
                      size_t count) {
    const double level = LEAST_SIGNAL * tissue_level(signal, count);
    double brain = 0, labelled = 0, both = 0;
    for (size_t i = 0; i < count; i++) {
        const bool has_signal = fabs(signal[i]) > level;
        const bool is_labelled = labels[i] > 0 && isfinite(signal[i]);
        if (has_signal)
            brain++;
        if (is_labelled)
            labelled++;
        if (has_signal && is_labelled)
            both++;
    }
    return (atlas_fit){.inside = fmin(labelled / fmax(whole_size, 1), 1),
                       .overlap = both / fmax(labelled, 1),
                       .covers = both >= LEAST_COVER * fmin(whole_size, brain)};
}
