#include "transport/cells.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "cloud/kd_tree.h"

/* The most that a mode is magnified. One that the cells barely resolve stays weak. */
static const double MOST_MAGNIFIED = 1.5;

static bool lie_on_the_same_cycles(const tt_features *features, size_t a, size_t b) {
    const tt_matrix incidence = tt_incidence(features, features->all);
    for (size_t k = 0; k < incidence.columns; k++)
        if (fabs(tt_row(incidence, a)[k] - tt_row(incidence, b)[k]) > 0.25)
            return false;
    return true;
}

/* The end of the tree's highest node that begins at `start` and has at most `largest` points. */
static size_t node_end(size_t point_count, size_t start, size_t largest) {
    size_t low = 0, high = point_count;
    while (high - low > largest) {
        const size_t middle = low + (high - low) / 2;
        if (start < middle)
            high = middle;
        else
            low = middle;
    }
    return high;
}

/* A cell is the points of a node that lie on the same cycles. Writes each cell's first point to
 * `representatives`, and returns how many cells there are. */
static size_t assign_cells(const tt_features *features, const tt_tree *tree, size_t largest,
                           size_t *representatives, size_t *of_point) {
    size_t count = 0, start = 0;
    while (start < features->all.rows) {
        const size_t end = node_end(features->all.rows, start, largest), first_cell = count;
        for (size_t i = start; i < end; i++) {
            const size_t point = tree->rows[i];
            size_t cell = first_cell;
            while (cell < count && !lie_on_the_same_cycles(features, representatives[cell], point))
                cell++;
            if (cell == count)
                representatives[count++] = point;
            of_point[point] = cell;
        }
        start = end;
    }
    return count;
}

static topotip_status take_means(const tt_features *features, size_t count, tt_arena *arena,
                                 tt_cells *cells) {
    const tt_matrix means = tt_new_matrix(arena, count, features->all.columns);
    double *masses = TT_NEW(arena, double, count);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < features->all.rows; i++)
        masses[cells->of_point[i]] += features->masses[i];
    for (size_t i = 0; i < features->all.rows; i++) {
        const size_t cell = cells->of_point[i];
        for (size_t k = 0; k < means.columns; k++)
            tt_row(means, cell)[k] +=
                features->masses[i] / masses[cell] * tt_row(features->all, i)[k];
    }
    cells->features.all = means;
    cells->features.masses = masses;
    for (size_t k = 0; k < features->anchor_count; k++)
        cells->features.anchors[k] = cells->of_point[features->anchors[k]];
    return TOPOTIP_OK;
}

/* Means vary less than their points, which would weaken the kernel. So each mode is given back its
 * mean square. */
static void restore_variances(const tt_features *cells) {
    const tt_matrix modes = tt_modes(cells, cells->all);
    for (size_t k = 0; k < modes.columns; k++) {
        double variance = 0;
        for (size_t i = 0; i < modes.rows; i++)
            variance += cells->masses[i] * tt_square(tt_row(modes, i)[k]);
        const double factor = fmin(sqrt(fabs(cells->eigenvalues[k]) / variance), MOST_MAGNIFIED);
        for (size_t i = 0; i < modes.rows; i++)
            tt_row(modes, i)[k] *= factor;
    }
}

static topotip_status merge(const tt_features *features, size_t largest, tt_arena *scratch,
                            tt_arena *arena, tt_cells *cells) {
    size_t *representatives = TT_NEW(scratch, size_t, features->all.rows);
    tt_tree tree;
    TT_TRY(tt_build_tree(tt_columns(features->all, 0, 1 + features->rank), largest, NULL, scratch,
                         &tree));
    const size_t count = assign_cells(features, &tree, largest, representatives, cells->of_point);
    TT_TRY(take_means(features, count, arena, cells));
    restore_variances(&cells->features);
    return TOPOTIP_OK;
}

topotip_status tt_keep_points(const tt_features *features, tt_arena *arena, tt_cells *cells) {
    *cells = (tt_cells){*features, TT_NEW(arena, size_t, features->all.rows)};
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < features->all.rows; i++)
        cells->of_point[i] = i;
    return TOPOTIP_OK;
}

topotip_status tt_merge_into_cells(const tt_features *features, size_t count, tt_arena *arena,
                                   tt_cells *cells) {
    const size_t n = features->all.rows;
    TT_TRY(tt_keep_points(features, arena, cells));
    if (count >= n)
        return TOPOTIP_OK;
    tt_arena scratch = {0};
    const topotip_status status =
        merge(features, (n - 1) / tt_max(count, 1) + 1, &scratch, arena, cells);
    tt_release(scratch);
    return status;
}

/* Eigenvalues ascend, so the weak modes are a run in the middle. */
size_t tt_mode_among(const tt_features *features, const tt_features *leading, size_t mode) {
    return leading->eigenvalues[mode] < 0 ? mode : mode + features->rank - leading->rank;
}

topotip_status tt_keep_leading_modes(const tt_features *features, double least, size_t most,
                                     tt_arena *arena, tt_features *leading) {
    const double *eigenvalues = features->eigenvalues;
    size_t low = 0, high = features->rank; /* the modes from low to before high are dropped */
    for (size_t kept = 0; kept < most && low < high; kept++) {
        if (kept > 0 && fmax(-eigenvalues[low], eigenvalues[high - 1]) < least)
            break;
        if (-eigenvalues[low] > eigenvalues[high - 1])
            low++;
        else
            high--;
    }
    *leading = *features;
    if (low == high)
        return TOPOTIP_OK;
    leading->rank -= high - low;
    leading->eigenvalues = TT_NEW(arena, double, leading->rank);
    leading->all = tt_new_matrix(arena, features->all.rows, features->all.columns - (high - low));
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    for (size_t k = 0; k < leading->rank; k++)
        leading->eigenvalues[k] = eigenvalues[k < low ? k : k + high - low];
    for (size_t i = 0; i < features->all.rows; i++) {
        const double *row = tt_row(features->all, i);
        memcpy(tt_row(leading->all, i), row, (1 + low) * sizeof *row);
        memcpy(tt_row(leading->all, i) + 1 + low, row + 1 + high,
               (features->all.columns - 1 - high) * sizeof *row);
    }
    return TOPOTIP_OK;
}
