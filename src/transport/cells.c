#include "transport/cells.h"

#include "base/error.h"
#include "cloud/kd_tree.h"

/* Clouds of fewer points are not merged. The first try has an eighth as many cells as points,
 * within MIN_CELLS and MAX_WANTED. Cells are then halved until they keep enough variance. */
enum { MIN_POINTS = 400, MIN_CELLS = 128, MAX_WANTED = 2048, LEAF = 2 };

/* The share of the modes' variance that the cells' means must have. */
static const double KEPT_VARIANCE = 0.99;

/* A mode changes the exponent of the Gibbs kernel by about its eigenvalue / eps. */
static const double MIN_EIGENVALUE_PER_EPS = 0.3;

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

static double variance_of(const tt_features *features) {
    const tt_matrix modes = tt_modes(features, features->all);
    double sum = 0;
    for (size_t i = 0; i < modes.rows; i++)
        sum += features->masses[i] * tt_dot(tt_row(modes, i), tt_row(modes, i), modes.columns);
    return sum;
}

/* Halves the cells until they keep enough variance. */
static topotip_status refine_cells(const tt_features *features, tt_arena *scratch, tt_arena *arena,
                                   tt_cells *cells) {
    const size_t n = features->all.rows;
    /* Steps on the whole cloud cost n^2, so the larger it is, the more a close start is worth. */
    const size_t fewest = tt_max(MIN_CELLS, tt_min(n / 8, MAX_WANTED));
    size_t *representatives = TT_NEW(scratch, size_t, n);
    tt_tree tree;
    TT_TRY(tt_build_tree(tt_columns(features->all, 0, 1 + features->rank),
                         tt_max(LEAF, n / fewest / 16), NULL, scratch, &tree));
    for (size_t largest = (n - 1) / fewest + 1;; largest = (largest + 1) / 2) {
        const size_t count =
            assign_cells(features, &tree, largest, representatives, cells->of_point);
        TT_TRY(take_means(features, count, arena, cells));
        if (variance_of(&cells->features) >= KEPT_VARIANCE * variance_of(features) ||
            largest < 2 * tree.leaf)
            return TOPOTIP_OK;
    }
}

topotip_status tt_merge_into_cells(const tt_features *features, tt_arena *arena, tt_cells *cells) {
    const size_t n = features->all.rows;
    *cells = (tt_cells){*features, TT_NEW(arena, size_t, n)};
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    if (n < MIN_POINTS || 8 * features->rank >= n) {
        for (size_t i = 0; i < n; i++)
            cells->of_point[i] = i;
        return TOPOTIP_OK;
    }
    tt_arena scratch = {0};
    const topotip_status status = refine_cells(features, &scratch, arena, cells);
    tt_release(scratch);
    return status;
}

topotip_status tt_keep_leading_modes(const tt_features *features, double eps, tt_arena *arena,
                                     tt_features *leading) {
    size_t dropped = 0;
    while (dropped + 1 < features->rank && features->eigenvalues[dropped] > 0 &&
           features->eigenvalues[dropped] < MIN_EIGENVALUE_PER_EPS * eps)
        dropped++;
    *leading = *features;
    if (dropped == 0)
        return TOPOTIP_OK;
    leading->rank -= dropped;
    leading->eigenvalues += dropped;
    leading->all = tt_new_matrix(arena, features->all.rows, features->all.columns - dropped);
    for (size_t i = 0; i < features->all.rows && !arena->failed; i++)
        for (size_t k = 0; k < leading->all.columns; k++)
            tt_row(leading->all, i)[k] = tt_row(features->all, i)[k > 0 ? k + dropped : 0];
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}
