#include "app/fmri/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "app/base/numbers.h"
#include "app/fmri/masks.h"
#include "app/fmri/resample.h"
#include "app/frames/collect.h"
#include "topotip/preparation.h"

/* Of a voxel: x, y, z and its signal. */
enum { FEATURES = 4 };

/* So much of the atlas must have signal in some scan, and so much in each. A lesion may take some.
 */
static const double LEAST_OVERLAP = 0.85, LEAST_OVERLAP_OF_ANY = 0.4;

static void find_brightest(const study *s) {
    const size_t count = count_voxels(s->grid);
    for (size_t scan = 0; scan < s->scan_count; scan++) {
        const double *signal = signal_of(s, scan), level = tissue_level(signal, count);
        for (size_t voxel = 0; voxel < count; voxel++)
            s->brightest[voxel] = fmax(s->brightest[voxel], fabs(signal[voxel]) / level);
    }
}

static double rate_fit(atlas_fit fit) {
    return fit.covers ? fit.overlap : 0;
}

/* Writes the scan that the atlas fits best. */
static bool check_best_fit(const study *s, const volume *scans, const volume *atlas,
                           double whole_size, size_t *best_scan, topotip_error *error) {
    atlas_fit best = {0};
    for (size_t scan = 0; scan < s->scan_count; scan++) {
        const atlas_fit fit =
            measure_fit(s->labels, whole_size, signal_of(s, scan), count_voxels(s->grid));
        if (scan == 0 || rate_fit(fit) > rate_fit(best)) {
            best = fit;
            *best_scan = scan;
        }
    }
    /* Each scan's mask may lack a different part. */
    const atlas_fit together =
        measure_fit(s->labels, whole_size, s->brightest, count_voxels(s->grid));
    return fmax(rate_fit(best), rate_fit(together)) >= LEAST_OVERLAP ||
           BAD_INPUT(error,
                     "the atlas %s misses the brain in %s: %.0f%% of it lies within the scan, and "
                     "%.0f%% of that has signal. Register the two, and give the result as " OPT(
                         "atlas=") " or " OPT("transform="),
                     atlas->name, scans[*best_scan].name, 100 * best.inside, 100 * best.overlap);
}

static bool check_other_fits(study *s, const volume *scans, double whole_size, size_t best_scan,
                             topotip_error *error) {
    s->overlap = 1;
    for (size_t scan = 0; scan < s->scan_count; scan++) {
        const atlas_fit fit =
            measure_fit(s->labels, whole_size, signal_of(s, scan), count_voxels(s->grid));
        s->overlap = fmin(s->overlap, fit.overlap);
        if (scan != best_scan && rate_fit(fit) < LEAST_OVERLAP_OF_ANY)
            return BAD_INPUT(
                error,
                "%s is not aligned with %s: the atlas fits that, but misses the brain in this, "
                "where %.0f%% of it has signal. Register the scans to each other",
                scans[scan].name, scans[best_scan].name, 100 * fit.inside * fit.overlap);
    }
    return true;
}

typedef struct labelled_voxel {
    int32_t label;
    size_t voxel;
} labelled_voxel;

static int by_label(const void *left, const void *right) {
    const labelled_voxel *a = left, *b = right;
    if (a->label != b->label)
        return compare_numbers(a->label, b->label);
    return compare_counts(a->voxel, b->voxel);
}

/* Returns how many are labelled and in every scan. */
static size_t list_voxels(study *s, labelled_voxel *list) {
    size_t count = 0;
    for (size_t voxel = 0; voxel < count_voxels(s->grid); voxel++) {
        for (size_t scan = 0; scan < s->scan_count && s->labels[voxel] > 0; scan++)
            if (!(fabs(signal_of(s, scan)[voxel]) < LARGEST_SIGNAL)) {
                s->labels[voxel] = 0;
                s->left_out++;
            }
        if (s->labels[voxel] > 0)
            list[count++] = (labelled_voxel){s->labels[voxel], voxel};
    }
    qsort(list, count, sizeof *list, by_label);
    return count;
}

/* `list` is sorted by label, and each run of one label is a region. */
static bool split_into_regions(study *s, const labelled_voxel *list, size_t count,
                               const char *atlas, topotip_error *error) {
    s->voxels = calloc(count, sizeof *s->voxels);
    s->regions = calloc(MOST_REGIONS, sizeof *s->regions);
    if (!s->voxels || !s->regions)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        s->voxels[i] = list[i].voxel;
        if (i == 0 || list[i].label != list[i - 1].label) {
            if (s->region_count == MOST_REGIONS)
                return TOO_LARGE(error,
                                 "%s has more than %d labels, which is the limit; is it a scan and "
                                 "not an atlas?",
                                 atlas, MOST_REGIONS);
            s->regions[s->region_count++] =
                (region){.label = list[i].label, .voxels = s->voxels + i};
        }
        s->regions[s->region_count - 1].count++;
    }
    return true;
}

/* Writes how many voxels the regions have. */
static bool find_regions(study *s, const char *atlas, size_t *used, topotip_error *error) {
    labelled_voxel *list = calloc(count_voxels(s->grid), sizeof *list);
    if (!list)
        return OUT_OF_MEMORY(error);
    *used = list_voxels(s, list);
    const bool ok = *used > 0 ? split_into_regions(s, list, *used, atlas, error)
                              : BAD_INPUT(error, "no voxel of %s is in every scan", atlas);
    free(list);
    return ok;
}

static bool find_names(study *s, topotip_error *error) {
    int32_t labels[MOST_REGIONS];
    for (size_t i = 0; i < s->region_count; i++)
        labels[i] = s->regions[i].label;
    s->names = calloc(MOST_REGIONS, sizeof *s->names);
    if (!s->names)
        return OUT_OF_MEMORY(error);
    return name_regions(s->options->names, s->in_memory, labels, s->region_count, s->names, error);
}

/* A scanner's gain is arbitrary. The median ratio to the first scan finds it, whatever a lesion
 * does to a minority of the voxels. */
static bool find_gains(study *s, size_t used, topotip_error *error) {
    double *ratios = calloc(used, sizeof *ratios);
    if (!ratios)
        return OUT_OF_MEMORY(error);
    for (size_t scan = 0; scan < s->scan_count; scan++) {
        size_t count = 0;
        for (size_t i = 0; i < used; i++) {
            const double ratio = signal_of(s, scan)[s->voxels[i]] / signal_of(s, 0)[s->voxels[i]];
            if (isfinite(ratio) && ratio > 0)
                ratios[count++] = ratio;
        }
        s->gains[scan] = 1;
        if (count == 0)
            continue;
        qsort(ratios, count, sizeof *ratios, ascending);
        s->gains[scan] = ratios[count / 2];
    }
    free(ratios);
    return true;
}

bool make_study(const volume *scans, size_t scan_count, const volume *atlas, study *s,
                topotip_error *error) {
    s->grid = scans;
    s->scan_count = scan_count;
    s->signals = calloc(scan_count, count_voxels(scans) * sizeof *s->signals);
    s->brightest = calloc(count_voxels(scans), sizeof *s->brightest);
    s->gains = calloc(scan_count, sizeof *s->gains);
    s->labels = calloc(count_voxels(scans), sizeof *s->labels);
    if (!s->signals || !s->brightest || !s->gains || !s->labels)
        return OUT_OF_MEMORY(error);
    double whole_size;
    bool ok = resample_atlas(atlas, s->options, s->in_memory, scans, s->labels, &whole_size, error);
    for (size_t scan = 0; ok && scan < scan_count; scan++)
        ok = resample_scan(&scans[scan], s->grid, signal_of(s, scan), error);
    find_brightest(s);
    size_t best_scan = 0, used = 0;
    return ok && check_best_fit(s, scans, atlas, whole_size, &best_scan, error) &&
           leave_out_masked(s, error) && check_other_fits(s, scans, whole_size, best_scan, error) &&
           find_regions(s, atlas->name, &used, error) && find_names(s, error) &&
           find_gains(s, used, error);
}

void free_study(study *s) {
    free(s->signals);
    free(s->brightest);
    free(s->gains);
    free(s->labels);
    free(s->regions);
    free(s->names);
    free(s->voxels);
}

static void list_features(const study *s, size_t scan, size_t count, double *features) {
    for (size_t i = 0; i < count; i++, features += FEATURES) {
        map_voxel(s->grid, &s->grid->affine, s->voxels[i], features);
        features[3] = signal_of(s, scan)[s->voxels[i]] / s->gains[scan];
    }
}

/* `features` has a row for each of s->voxels. */
static bool collect_voxels(const study *s, size_t scan, const double *features,
                           input_series *series, topotip_error *error) {
    for (size_t r = 0; r < s->region_count; r++)
        for (size_t i = 0; i < s->regions[r].count; i++) {
            const number_text voxel = format_count(s->regions[r].voxels[i]);
            const input_row row = {.time = (double)scan,
                                   .weight = 1,
                                   .values = features,
                                   .width = FEATURES,
                                   .id = series->id_name ? voxel.text : NULL,
                                   .group = s->names[r].text};
            if (!collect_row(series, &row, NULL, error))
                return false;
            features += FEATURES;
        }
    return true;
}

/* The paper's way standardises each scan by itself. The others take the first scan's `moments`. */
static bool collect_scan(const study *s, size_t scan, double *moments, input_series *series,
                         topotip_error *error) {
    const size_t count = count_used(s);
    double *features = calloc(count, FEATURES * sizeof *features);
    if (!features)
        return OUT_OF_MEMORY(error);
    list_features(s, scan, count, features);
    const topotip_frame frame = {
        .cloud = {.coordinates = features, .count = count, .dimension = FEATURES}};
    const topotip_preparation how = {.means = moments, .deviations = moments + FEATURES};
    topotip_prepared *standard = NULL;
    bool ok = true;
    if (scan == 0 || series->options->embed == SEPARATE_UMAP)
        ok = topotip_cloud_moments(frame.cloud, moments, moments + FEATURES, error) == TOPOTIP_OK;
    ok = ok && topotip_prepare_frame(&frame, &how, &standard, error) == TOPOTIP_OK &&
         collect_voxels(s, scan, standard->frame.cloud.coordinates, series, error);
    topotip_prepared_free(standard);
    free(features);
    return ok;
}

bool collect_study(const study *s, const volume *scans, input_series *series,
                   topotip_error *error) {
    static char *const names[] = {"x", "y", "z", "signal", "voxel"};
    *series = (input_series){.options = s->options};
    const bool tracked = s->options->embed != SEPARATE_UMAP;
    const column_list columns = {
        .source = scans->name, .width = tracked ? FEATURES + 1 : FEATURES, .names = (char **)names};
    size_t coordinates[FEATURES] = {0, 1, 2, 3};
    column_roles roles = {.time = NO_COLUMN,
                          .id = tracked ? FEATURES : NO_COLUMN,
                          .weight = NO_COLUMN,
                          .date = NO_COLUMN,
                          .coordinates = coordinates,
                          .dimension = FEATURES};
    double moments[2 * FEATURES];
    bool ok = true;
    for (size_t scan = 0; ok && scan < s->scan_count; scan++)
        ok = add_path(&series->sources, scans[scan].name, error);
    for (; ok && series->source < s->scan_count; series->source++)
        ok = collect_columns(series, &columns, &roles, "scan", error) &&
             collect_scan(s, series->source, moments, series, error);
    series->source = 0;
    return ok;
}
