#include "transport/weights.h"

#include <string.h>

#include "base/numbers.h"
#include "base/work.h"

/* Rows that are worked on together, while they are in cache. */
enum { STRIP_ROWS = 6 * TT_ROW_BLOCK };

enum { BANDS = 16, LEAST_SHARED = 1 << 19 };

topotip_status tt_weights_init(tt_weights *w, size_t rows, const double *row_masses,
                               tt_matrix features, const topotip_settings *settings,
                               tt_arena *arena) {
    const size_t height = tt_round_up(rows, TT_ROW_BLOCK);
    const size_t length = tt_round_up(features.rows, TT_COLUMN_BLOCK);
    const size_t width = tt_round_up(features.columns, TT_COLUMN_BLOCK);
    const size_t bands = height * length < LEAST_SHARED ? 1 : BANDS;
    *w = (tt_weights){.kernels = tt_select_kernels(settings->cpu),
                      .settings = settings,
                      .row_masses = row_masses,
                      .threads = omp_in_parallel() ? 1 : tt_min(tt_threads_of(settings), bands),
                      .stored = height * length <= TT_STORED_WEIGHTS};
    w->loadings = tt_new_matrix(arena, height, features.columns);
    w->potentials = TT_NEW(arena, double, length);
    w->column_scales = TT_NEW(arena, double, length);
    w->scaled_features = tt_new_matrix(arena, length, width);
    w->peaks = TT_NEW(arena, double, height);
    w->row_scales = TT_NEW(arena, double, height);
    w->sums = tt_new_matrix(arena, bands, length);
    w->projection = tt_new_matrix(arena, height, width);
    w->features_transposed = tt_new_matrix(arena, features.columns, length);
    w->entries = tt_new_matrix(arena, w->stored ? height : w->threads * STRIP_ROWS, length);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    w->loadings.rows = w->projection.rows = rows;
    for (size_t j = 0; j < features.rows; j++)
        for (size_t k = 0; k < features.columns; k++)
            tt_row(w->features_transposed, k)[j] = tt_row(features, j)[k];
    for (size_t j = 0; j < length; j++) /* padding never holds a row's peak */
        w->potentials[j] = -1e300;
    return TOPOTIP_OK;
}

/* Rows may reach into the padding. */
static tt_matrix strip_of(tt_matrix matrix, size_t first, size_t count) {
    return (tt_matrix){tt_row(matrix, first), count, matrix.columns, matrix.stride, false};
}

/* Each row's largest weight is 1, so nothing overflows and no row vanishes, at any cost. */
static void work_on_strip(const tt_weights *w, int work, size_t first, size_t thread,
                          double *sums) {
    const size_t rows = tt_min(STRIP_ROWS, w->loadings.rows - first),
                 count = tt_round_up(rows, TT_ROW_BLOCK);
    const tt_matrix strip = strip_of(w->entries, w->stored ? first : thread * STRIP_ROWS, count);
    if (!w->stored || (work & TT_FILL)) {
        w->kernels->multiply(strip_of(w->loadings, first, count), w->features_transposed, strip);
        w->kernels->exponentiate(strip, w->potentials, w->peaks + first);
    }
    if (work & TT_SCALE)
        w->kernels->scale_rows(&(tt_scaling){strip, rows, w->row_masses + first,
                                             w->row_scales + first, w->column_scales, sums});
    if (work & TT_PROJECT)
        w->kernels->multiply(strip, w->scaled_features, strip_of(w->projection, first, count));
}

static void work_on_band(const tt_weights *w, int work, size_t band, size_t thread) {
    const size_t strips = (w->loadings.rows + STRIP_ROWS - 1) / STRIP_ROWS, bands = w->sums.rows;
    if (work & TT_SCALE)
        memset(tt_row(w->sums, band), 0, w->sums.columns * sizeof(double));
    for (size_t strip = band * strips / bands; strip < (band + 1) * strips / bands; strip++)
        if (w->stored || !tt_is_cancelled(w->settings))
            work_on_strip(w, work, strip * STRIP_ROWS, thread, tt_row(w->sums, band));
}

void tt_pass(const tt_weights *w, int work) {
    if (w->threads == 1) {
        for (size_t band = 0; band < w->sums.rows; band++)
            work_on_band(w, work, band, 0);
    } else {
#pragma omp parallel for schedule(static) num_threads((int)w->threads)
        for (size_t band = 0; band < w->sums.rows; band++)
            work_on_band(w, work, band, (size_t)omp_get_thread_num());
    }
    for (size_t band = 1; band < w->sums.rows && (work & TT_SCALE); band++)
        for (size_t j = 0; j < w->sums.columns; j++)
            w->sums.values[j] += tt_row(w->sums, band)[j];
}

const double *tt_weights_row(const tt_weights *w, size_t row) {
    if (!w->stored && row % STRIP_ROWS == 0 && !tt_is_cancelled(w->settings))
        work_on_strip(w, TT_FILL, row, 0, NULL);
    return tt_row(w->entries, w->stored ? row : row % STRIP_ROWS);
}
