#include "transport/gibbs.h"

#include <string.h>

#include "base/footprint.h"
#include "base/numbers.h"
#include "base/work.h"

/* Rows that are worked on together, while they are in cache. */
enum { STRIP_ROWS = 6 * TT_ROW_BLOCK };

/* A kernel of at least MIN_SHARED entries is cut into BANDS, for the threads to share. */
enum { BANDS = 16, MIN_SHARED = 1 << 19 };

topotip_status tt_gibbs_init(tt_gibbs *gibbs, size_t rows, const double *row_masses,
                             tt_matrix features, const topotip_settings *settings,
                             tt_arena *arena) {
    const size_t height = tt_round_up(rows, TT_ROW_BLOCK);
    const size_t length = tt_round_up(features.rows, TT_COLUMN_BLOCK);
    const size_t width = tt_round_up(features.columns, TT_COLUMN_BLOCK);
    const size_t bands = height * length < MIN_SHARED ? 1 : BANDS;
    *gibbs = (tt_gibbs){.kernels = tt_select_kernels(settings->cpu),
                        .settings = settings,
                        .row_masses = row_masses,
                        .threads = tt_min(tt_idle_threads(settings), bands),
                        .stored = tt_stores_plan(height, length)};
    gibbs->loadings = tt_new_matrix(arena, height, features.columns);
    gibbs->potentials = TT_NEW(arena, double, length);
    gibbs->column_scales = TT_NEW(arena, double, length);
    gibbs->scaled_features = tt_new_matrix(arena, length, width);
    gibbs->peaks = TT_NEW(arena, double, height);
    gibbs->row_scales = TT_NEW(arena, double, height);
    gibbs->sums = tt_new_matrix(arena, bands, length);
    gibbs->projection = tt_new_matrix(arena, height, width);
    gibbs->features_transposed = tt_new_matrix(arena, features.columns, length);
    gibbs->entries =
        tt_new_matrix(arena, gibbs->stored ? height : gibbs->threads * STRIP_ROWS, length);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    gibbs->loadings.rows = gibbs->projection.rows = rows;
    for (size_t j = 0; j < features.rows; j++)
        for (size_t k = 0; k < features.columns; k++)
            tt_row(gibbs->features_transposed, k)[j] = tt_row(features, j)[k];
    for (size_t j = 0; j < length; j++) /* padding never holds a row's peak */
        gibbs->potentials[j] = -1e300;
    return TOPOTIP_OK;
}

/* Each row is divided by its largest entry, so however large the cost, none overflows
 * or vanishes. */
static void work_on_strip(const tt_gibbs *gibbs, int work, size_t first, size_t thread,
                          double *sums) {
    const size_t rows = tt_min(STRIP_ROWS, gibbs->loadings.rows - first),
                 count = tt_round_up(rows, TT_ROW_BLOCK);
    const tt_matrix strip =
        tt_rows(gibbs->entries, gibbs->stored ? first : thread * STRIP_ROWS, count);
    if (!gibbs->stored || (work & TT_FILL)) {
        gibbs->kernels->multiply(tt_rows(gibbs->loadings, first, count), gibbs->features_transposed,
                                 strip);
        gibbs->kernels->exponentiate(strip, gibbs->potentials, gibbs->peaks + first);
    }
    if (work & TT_SCALE)
        gibbs->kernels->scale_rows(&(tt_scaling){.weights = strip,
                                                 .rows = rows,
                                                 .row_masses = gibbs->row_masses + first,
                                                 .row_scales = gibbs->row_scales + first,
                                                 .column_scales = gibbs->column_scales,
                                                 .column_sums = sums});
    if (work & TT_PROJECT)
        gibbs->kernels->multiply(strip, gibbs->scaled_features,
                                 tt_rows(gibbs->projection, first, count));
}

static void work_on_band(const tt_gibbs *gibbs, int work, size_t band, size_t thread) {
    const size_t strips = (gibbs->loadings.rows + STRIP_ROWS - 1) / STRIP_ROWS,
                 bands = gibbs->sums.rows;
    if (work & TT_SCALE)
        memset(tt_row(gibbs->sums, band), 0, gibbs->sums.columns * sizeof(double));
    for (size_t strip = band * strips / bands; strip < (band + 1) * strips / bands; strip++)
        if (gibbs->stored || !tt_is_cancelled(gibbs->settings))
            work_on_strip(gibbs, work, strip * STRIP_ROWS, thread, tt_row(gibbs->sums, band));
}

void tt_gibbs_pass(const tt_gibbs *gibbs, int work) {
    if (gibbs->threads == 1) {
        for (size_t band = 0; band < gibbs->sums.rows; band++)
            work_on_band(gibbs, work, band, 0);
    } else {
#pragma omp parallel for schedule(static) num_threads((int)gibbs->threads)
        for (size_t band = 0; band < gibbs->sums.rows; band++)
            work_on_band(gibbs, work, band, (size_t)omp_get_thread_num());
    }
    if (!(work & TT_SCALE))
        return;
    for (size_t band = 1; band < gibbs->sums.rows; band++)
        for (size_t j = 0; j < gibbs->sums.columns; j++)
            gibbs->sums.values[j] += tt_row(gibbs->sums, band)[j];
}

const double *tt_gibbs_row(const tt_gibbs *gibbs, size_t row) {
    if (!gibbs->stored && row % STRIP_ROWS == 0 && !tt_is_cancelled(gibbs->settings))
        work_on_strip(gibbs, TT_FILL, row, 0, NULL);
    return tt_row(gibbs->entries, gibbs->stored ? row : row % STRIP_ROWS);
}
