#include "app/fmri/alignment.h"

#include <math.h>
#include <stdlib.h>

#include "app/fmri/contrast.h"
#include "app/fmri/edges.h"
#include "app/fmri/movement.h"
#include "app/fmri/shifts.h"

/* Fewer show nothing. */
enum { LEAST_BLOCKS = 12 };

/* A movement counts if it is this sure, takes edges so many voxels across themselves, and changes
 * the labelled voxels by this share of their standard deviation. False events begin at about 0.4.
 */
static const double LEAST_EVIDENCE = 7, MOST_VOXELS_MOVED = 0.05, MOST_EFFECT = 0.3;

/* A scan whose voxels are longer than so many of the first's is too blurred beside it. */
static const double MOST_COARSENESS = 1.4;

/* By what it does to the first scan's labelled voxels. */
static bool matters(const study *s, const movement *m) {
    const nifti_dmat44 to_voxels = nifti_dmat44_inverse(s->grid->affine);
    double count = 0, mean = 0, scatter = 0, changes = 0, slopes = 0;
    for (size_t voxel = 0; voxel < count_voxels(s->grid); voxel++) {
        if (s->labels[voxel] == 0)
            continue;
        double rates[MOVES], change = 0;
        movement_rates(s->grid, &to_voxels, s->signals, voxel, rates);
        for (size_t k = 0; k < MOVES; k++)
            change += rates[k] * m->amounts[k];
        changes += change * change;
        slopes += rates[0] * rates[0] + rates[1] * rates[1] + rates[2] * rates[2];
        const double step = s->signals[voxel] - mean;
        mean += step / ++count;
        scatter += step * (s->signals[voxel] - mean);
    }
    const double side = cbrt(fabs(determinant_of(&s->grid->affine)));
    return sqrt(changes) >
           fmax(MOST_VOXELS_MOVED * side * sqrt(slopes), MOST_EFFECT * sqrt(scatter));
}

static bool judge(const study *s, const scan_pair *pair, verdict *found, topotip_error *error) {
    *found = MOVED;
    if (is_shifted(pair))
        return true;
    buffer held = {0};
    bool ok = compare_blocks(pair, &held, error);
    const block *blocks = (const block *)held.data;
    const size_t count = held.size / sizeof *blocks;
    *found = UNCLEAR;
    if (ok && count >= LEAST_BLOCKS) {
        const movement m = fit_movement(blocks, count);
        if (m.evidence > LEAST_EVIDENCE && matters(s, &m))
            *found = MOVED;
        else
            ok = judge_edges(blocks, count, found, error);
    }
    free(held.data);
    return ok;
}

static bool check_place(const study *s, const volume *scans, size_t scan, topotip_error *error) {
    const size_t count = count_voxels(s->grid);
    const double level = tissue_level(s->signals, count);
    scan_pair pair = {.grid = s->grid,
                      .signals = {s->signals, s->signals + scan * count},
                      .scales = {1 / level, 1 / (level * s->gains[scan])},
                      .without_zeros = true,
                      .cancel = s->options->settings.cancel};
    verdict found;
    if (!judge(s, &pair, &found, error))
        return false;
    /* The edge of a mask need not move with the head, so it is asked only if no other tells. */
    pair.without_zeros = false;
    if (found == UNCLEAR && !judge(s, &pair, &found, error))
        return false;
    if (found == ALIGNED || found == UNCLEAR)
        return true;
    return BAD_INPUT(error,
                     "%s is not aligned with %s: %s, and that would pass for change. Give scans of "
                     "one sequence and processing, register all their volumes to one by spline or "
                     "sinc interpolation, and drop any during which the head moved; or add " OPT(
                         "assume_aligned=True"),
                     scans[scan].name, scans->name,
                     found == MOVED ? "the head moved between them"
                                    : "their edges do not match, as when the head moved, only one "
                                      "was smoothed or their contrasts differ");
}

static bool check_contrast(const study *s, const volume *scans, size_t scan, topotip_error *error) {
    bool differs;
    return compare_contrast(s, scan, &differs, error) &&
           (!differs ||
            BAD_INPUT(error,
                      "%s has another contrast or zero than %s, as when one was z-scored, and "
                      "that would pass for change. Give scans of one sequence from before any "
                      "such step, or match their histograms; or add " OPT("assume_aligned=True"),
                      scans[scan].name, scans->name));
}

static bool check_sharpness(const volume *first, const volume *scan, topotip_error *error) {
    nifti_dmat44 map;
    if (!map_between(scan, first, NULL, &map, error))
        return false;
    for (size_t k = 0; k < 3; k++) {
        const double length = hypot(hypot(map.m[0][k], map.m[1][k]), map.m[2][k]);
        if (length > MOST_COARSENESS)
            return BAD_INPUT(
                error,
                "%s has voxels %.2g times as long as those of %s, and that blur would "
                "pass for change. Resample every scan onto the coarsest grid, or add " OPT(
                    "assume_aligned=True"),
                scan->name, length, first->name);
    }
    return true;
}

bool check_alignment(const study *s, const volume *scans, topotip_error *error) {
    for (size_t scan = 1; scan < s->scan_count; scan++)
        if (!check_sharpness(scans, &scans[scan], error) ||
            !check_contrast(s, scans, scan, error) || !check_place(s, scans, scan, error))
            return false;
    return true;
}
