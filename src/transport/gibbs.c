#include "transport/gibbs.h"

#include <string.h>

#include "base/footprint.h"
#include "base/numbers.h"
#include "base/work.h"

/* Rows that are worked on together, while they are in cache. */
enum { STRIP_ROWS = 6 * TT_ROW_BLOCK };

/* A kernel of at least MIN_SHARED entries is cut into BANDS, for the threads to share. */
enum { BANDS = 16, MIN_SHARED = 1 << 19 };

static tt_block new_block(const tt_gibbs *gibbs, size_t rows, size_t columns, tt_arena *arena) {
    return (tt_block){tt_allocate(arena, rows * columns, gibbs->kernels->entry_size), rows, columns,
                      columns};
}

static void *row_in(const tt_gibbs *gibbs, tt_block block, size_t row) {
    return (char *)block.values + row * block.stride * gibbs->kernels->entry_size;
}

static tt_block rows_in(const tt_gibbs *gibbs, tt_block block, size_t first, size_t count) {
    return (tt_block){row_in(gibbs, block, first), count, block.columns, block.stride};
}

static void allocate_packed(tt_gibbs *gibbs, size_t height, size_t length, size_t bands,
                            tt_arena *arena) {
    const size_t width = gibbs->features.columns,
                 padded = tt_round_up(width, gibbs->kernels->column_block);
    gibbs->packed.loadings = new_block(gibbs, height, width, arena);
    gibbs->packed.features_transposed = new_block(gibbs, width, length, arena);
    gibbs->packed.scaled_features = new_block(gibbs, length, padded, arena);
    gibbs->packed.projection = new_block(gibbs, height, padded, arena);
    gibbs->packed.potentials = new_block(gibbs, 1, length, arena);
    gibbs->packed.column_scales = new_block(gibbs, 1, length, arena);
    gibbs->packed.sums = new_block(gibbs, bands, length, arena);
}

static void pack_features(const tt_gibbs *gibbs) {
    const tt_matrix features = gibbs->features;
    for (size_t k = 0; k < features.columns; k++) {
        for (size_t j = 0; j < features.rows; j++)
            gibbs->workspace[j] = tt_row(features, j)[k];
        gibbs->kernels->pack(gibbs->workspace, features.rows,
                             row_in(gibbs, gibbs->packed.features_transposed, k));
    }
}

topotip_status tt_gibbs_init(tt_gibbs *gibbs, size_t rows, const double *row_masses,
                             tt_matrix features, tt_gibbs_form form,
                             const topotip_settings *settings, tt_arena *arena) {
    const tt_kernels *kernels = tt_select_kernels(settings->cpu);
    if (form.is_single && kernels->single)
        kernels = kernels->single;
    const size_t height = tt_round_up(rows, TT_ROW_BLOCK),
                 length = tt_round_up(features.rows, kernels->column_block);
    const size_t bands = height * length < MIN_SHARED ? 1 : BANDS;
    const double bytes = (double)height * (double)(length * kernels->entry_size);
    *gibbs = (tt_gibbs){.kernels = kernels,
                        .settings = settings,
                        .row_masses = row_masses,
                        .features = features,
                        .threads = tt_min(tt_idle_threads(settings), bands),
                        .stored = tt_stores_plan(height, length) || bytes <= form.room};
    gibbs->loadings = tt_new_matrix(arena, rows, features.columns);
    gibbs->potentials = TT_NEW(arena, double, length);
    gibbs->column_scales = TT_NEW(arena, double, features.rows);
    gibbs->peaks = TT_NEW(arena, double, height);
    gibbs->row_scales = TT_NEW(arena, double, height);
    gibbs->sums = TT_NEW(arena, double, features.rows);
    gibbs->projection = tt_new_matrix(arena, rows, features.columns);
    gibbs->workspace = TT_NEW(arena, double, tt_max(features.rows, features.columns));
    allocate_packed(gibbs, height, length, bands, arena);
    if (gibbs->stored && form.lender && form.lender->stored)
        gibbs->packed.entries =
            (tt_block){form.lender->packed.entries.values, height, length, length};
    else
        gibbs->packed.entries =
            new_block(gibbs, gibbs->stored ? height : gibbs->threads * STRIP_ROWS, length, arena);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    pack_features(gibbs);
    for (size_t j = features.rows; j < length; j++) /* padding never holds a row's peak */
        gibbs->potentials[j] = tt_is_single(gibbs) ? -1e30 : -1e300;
    return TOPOTIP_OK;
}

/* Rows of the kernel, with those of the padding. */
typedef struct strip {
    size_t first, rows;
    tt_block entries;
} strip;

static strip strip_at(const tt_gibbs *gibbs, size_t first, size_t thread) {
    const size_t rows = tt_min(STRIP_ROWS, gibbs->loadings.rows - first);
    return (strip){first, rows,
                   rows_in(gibbs, gibbs->packed.entries,
                           gibbs->stored ? first : thread * STRIP_ROWS,
                           tt_round_up(rows, TT_ROW_BLOCK))};
}

/* Each row is divided by its largest entry, so however large the cost, none overflows or
 * vanishes. */
static void fill_strip(const tt_gibbs *gibbs, strip s) {
    const tt_block loadings = rows_in(gibbs, gibbs->packed.loadings, s.first, s.entries.rows);
    gibbs->kernels->pack(tt_row(gibbs->loadings, s.first), s.rows * loadings.columns,
                         loadings.values);
    gibbs->kernels->multiply(loadings, gibbs->packed.features_transposed, s.entries);
    gibbs->kernels->exponentiate(s.entries, gibbs->packed.potentials.values,
                                 gibbs->peaks + s.first);
}

static void project_strip(const tt_gibbs *gibbs, strip s) {
    const tt_block projection = rows_in(gibbs, gibbs->packed.projection, s.first, s.entries.rows);
    gibbs->kernels->multiply(s.entries, gibbs->packed.scaled_features, projection);
    for (size_t i = 0; i < s.rows; i++) {
        double *row = tt_row(gibbs->projection, s.first + i);
        const double scale = gibbs->row_scales[s.first + i];
        gibbs->kernels->unpack(row_in(gibbs, projection, i), gibbs->projection.columns, row);
        for (size_t k = 0; k < gibbs->projection.columns; k++)
            row[k] *= scale;
    }
}

static void work_on_strip(const tt_gibbs *gibbs, int work, strip s, void *sums) {
    if (!gibbs->stored || (work & TT_FILL))
        fill_strip(gibbs, s);
    if (work & TT_SCALE)
        gibbs->kernels->scale_rows(
            &(tt_scaling){.weights = s.entries,
                          .rows = s.rows,
                          .row_masses = gibbs->row_masses + s.first,
                          .row_scales = gibbs->row_scales + s.first,
                          .column_scales = gibbs->packed.column_scales.values,
                          .column_sums = sums});
    if (work & TT_PROJECT)
        project_strip(gibbs, s);
}

static void work_on_band(const tt_gibbs *gibbs, int work, size_t band, size_t thread) {
    const size_t strips = (gibbs->loadings.rows + STRIP_ROWS - 1) / STRIP_ROWS,
                 bands = gibbs->packed.sums.rows;
    void *sums = row_in(gibbs, gibbs->packed.sums, band);
    if (work & TT_SCALE)
        memset(sums, 0, gibbs->packed.sums.columns * gibbs->kernels->entry_size);
    for (size_t number = band * strips / bands; number < (band + 1) * strips / bands; number++)
        if (gibbs->stored || !tt_is_cancelled(gibbs->settings))
            work_on_strip(gibbs, work, strip_at(gibbs, number * STRIP_ROWS, thread), sums);
}

static void pack_columns(const tt_gibbs *gibbs, int work) {
    const tt_kernels *kernels = gibbs->kernels;
    const tt_matrix features = gibbs->features;
    if (work & TT_FILL)
        kernels->pack(gibbs->potentials, gibbs->packed.potentials.columns,
                      gibbs->packed.potentials.values);
    if (work & TT_SCALE)
        kernels->pack(gibbs->column_scales, features.rows, gibbs->packed.column_scales.values);
    for (size_t j = 0; (work & TT_PROJECT) && j < features.rows; j++) {
        const double scale = gibbs->column_scales[j];
        for (size_t k = 0; k < features.columns; k++)
            gibbs->workspace[k] = scale * tt_row(features, j)[k];
        kernels->pack(gibbs->workspace, features.columns,
                      row_in(gibbs, gibbs->packed.scaled_features, j));
    }
}

static void add_bands(const tt_gibbs *gibbs) {
    const size_t columns = gibbs->features.rows;
    gibbs->kernels->unpack(gibbs->packed.sums.values, columns, gibbs->sums);
    for (size_t band = 1; band < gibbs->packed.sums.rows; band++) {
        gibbs->kernels->unpack(row_in(gibbs, gibbs->packed.sums, band), columns, gibbs->workspace);
        for (size_t j = 0; j < columns; j++)
            gibbs->sums[j] += gibbs->workspace[j];
    }
}

void tt_gibbs_pass(const tt_gibbs *gibbs, int work) {
    const size_t bands = gibbs->packed.sums.rows;
    pack_columns(gibbs, work);
    if (gibbs->threads == 1) {
        for (size_t band = 0; band < bands; band++)
            work_on_band(gibbs, work, band, 0);
    } else {
#pragma omp parallel for schedule(dynamic) num_threads((int)gibbs->threads)
        for (size_t band = 0; band < bands; band++)
            work_on_band(gibbs, work, band, (size_t)omp_get_thread_num());
    }
    if (work & TT_SCALE)
        add_bands(gibbs);
}

void tt_gibbs_row(const tt_gibbs *gibbs, size_t row, double *entries) {
    const strip s = strip_at(gibbs, row - row % STRIP_ROWS, 0);
    if (!gibbs->stored && row == s.first && !tt_is_cancelled(gibbs->settings))
        fill_strip(gibbs, s);
    gibbs->kernels->unpack(row_in(gibbs, s.entries, row - s.first), gibbs->features.rows, entries);
}
