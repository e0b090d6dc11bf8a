#include "app/fmri/atlas.h"

#include <math.h>

#include "app/fmri/transform.h"

/* A voxel has signal above this share of the mean of those above the mean. */
static const double LEAST_SIGNAL = 0.125;

/* An atlas fits if so many of its voxels in the scan have signal, and those are so much of the
 * atlas or of the brain. */
static const double LEAST_OVERLAP = 0.85, LEAST_COVER = 0.1;

/* How far from a whole number a label may be, after being stored as a scaled float. */
static const double LABEL_TOLERANCE = 1e-2;

bool resample_atlas(const volume *atlas, const command_options *options,
                    const atlas_in_memory *in_memory, const volume *scan, int32_t *labels,
                    topotip_error *error) {
    for (size_t i = 0; i < count_voxels(atlas); i++) {
        const double value = atlas->values[i];
        if (fabs(value - round(value)) > LABEL_TOLERANCE || fabs(value) > INT32_MAX)
            return BAD_INPUT(
                error,
                "%s has the value %g, but an atlas has whole numbers. Resample labels by "
                "nearest neighbour, and turn probabilities into labels",
                atlas->name, value);
    }
    nifti_dmat44 world = {{{0}}}, map;
    if (options->transform &&
        !read_transform(options, in_memory->transform, atlas, scan, &world, error))
        return false;
    if (!map_between(scan, atlas, options->transform ? &world : NULL, &map, error))
        return false;
    for (size_t voxel = 0; voxel < count_voxels(scan); voxel++) {
        const size_t nearest = nearest_voxel(scan, &map, voxel, atlas);
        const bool is_labelled = nearest != NO_VOXEL && atlas->values[nearest] > 0;
        labels[voxel] = is_labelled ? (int32_t)lround(atlas->values[nearest]) : 0;
    }
    return true;
}

static double mean_above(const double *signal, size_t count, double level) {
    double sum = 0, taken = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(signal[i]) && fabs(signal[i]) >= level) {
            sum += fabs(signal[i]);
            taken++;
        }
    return sum / fmax(taken, 1);
}

/* How many of the scan's voxels the atlas's labelled ones would fill. */
static double labelled_size(const volume *atlas, const volume *scan) {
    double labelled = 0;
    for (size_t i = 0; i < count_voxels(atlas); i++)
        if (atlas->values[i] > 0)
            labelled++;
    return labelled * fabs(determinant_of(&atlas->affine) / determinant_of(&scan->affine));
}

bool check_overlap(const volume *atlas, const volume *scan, const int32_t *labels,
                   const double *signal, const char *name, double *overlap, topotip_error *error) {
    const size_t count = count_voxels(scan);
    const double level = LEAST_SIGNAL * mean_above(signal, count, mean_above(signal, count, 0));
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
    const double whole_atlas = labelled_size(atlas, scan);
    *overlap = both / fmax(labelled, 1);
    if (*overlap >= LEAST_OVERLAP && both >= LEAST_COVER * fmin(whole_atlas, brain))
        return true;
    return BAD_INPUT(error,
                     "the atlas %s misses the brain in %s: %.0f%% of it lies within the scan, and "
                     "%.0f%% of that has signal. Register the two, and give the result as " OPT(
                         "atlas=") " or " OPT("transform="),
                     atlas->name, name, 100 * fmin(labelled / fmax(whole_atlas, 1), 1),
                     100 * *overlap);
}
