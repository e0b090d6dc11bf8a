#include "transport/kernel.h"

#include "base/simd.h"
#include "base/work.h"
#include "cloud/chords.h"
#include "kernels/kernels.h"

/* Rows that are made and multiplied together, while they are in cache. */
enum { STRIP_ROWS = 12 * TT_ROW_BLOCK };

/* The points whose coordinates stay in cache while they meet a whole strip. */
enum { RUN_OF_POINTS = 64 };

tt_kernel tt_kernel_of(const tt_sorted_cloud *cloud, topotip_kernel kind, double scale,
                       tt_arena *arena) {
    tt_kernel kernel = {.kind = kind,
                        .space = tt_rolled_up(cloud, arena),
                        .unit = cloud->unit,
                        .scale = scale,
                        .masses = cloud->masses};
    if (kernel.space.is_distances)
        return kernel;
    const tt_matrix given = kernel.space.points;
    kernel.space.points = tt_new_matrix(arena, given.rows, given.columns);
    if (arena->failed)
        return kernel;
    for (size_t i = 0; i < given.rows * given.columns; i++)
        kernel.space.points.values[i] = tt_in_scales(given.values[i] * cloud->unit, scale);
    tt_transpose_points(&kernel.space, arena);
    return kernel;
}

TT_CLONED static void write_squares(const tt_kernel *kernel, size_t point, size_t first, size_t end,
                                    double *squares) {
    if (!kernel->space.is_distances) {
        tt_squared_distances_from(&kernel->space, point, first, end, squares);
        return;
    }
    const double *distances = tt_row(kernel->space.points, point), unit = kernel->unit,
                 scale = kernel->scale;
    for (size_t j = first; j < end; j++)
        squares[j] = tt_square(tt_in_scales(distances[j] * unit, scale));
}

void tt_kernel_squares(const tt_kernel *kernel, size_t point, double *squares) {
    write_squares(kernel, point, 0, kernel->space.points.rows, squares);
}

double tt_kernel_entry(const tt_kernel *kernel, size_t a, size_t b) {
    const tt_space *space = &kernel->space;
    const double square =
        space->is_distances
            ? tt_square(tt_in_scales(tt_row(space->points, a)[b] * kernel->unit, kernel->scale))
            : tt_squared_between(space, a, b);
    if (kernel->kind == TOPOTIP_KERNEL_GAUSSIAN)
        return exp(-square);
    return kernel->kind == TOPOTIP_KERNEL_EUCLIDEAN ? sqrt(square) : square;
}

/* The matrices are padded as the vector kernels need. */
typedef struct multiplication {
    const tt_kernel *kernel;
    const tt_kernels *kernels;
    const tt_row_moments *moments;
    tt_matrix factor, product;
    tt_matrix strips; /* STRIP_ROWS for each thread */
    const double *zeros;
} multiplication;

TT_CLONED static void fill_strip(const multiplication *work, size_t first, tt_matrix strip) {
    const tt_kernel *kernel = work->kernel;
    const size_t n = kernel->space.points.rows;
    const size_t run = kernel->space.is_distances ? n : RUN_OF_POINTS;
    for (size_t j = 0; j < n; j += run)
        for (size_t i = 0; i < strip.rows; i++)
            write_squares(kernel, tt_min(first + i, n - 1), j, tt_min(j + run, n),
                          tt_row(strip, i));
    for (size_t i = 0; i < strip.rows; i++) {
        double *row = tt_row(strip, i);
        if (kernel->kind == TOPOTIP_KERNEL_EUCLIDEAN)
            for (size_t j = 0; j < n; j++)
                row[j] = sqrt(row[j]);
        if (kernel->kind == TOPOTIP_KERNEL_GAUSSIAN)
            for (size_t j = 0; j < strip.columns; j++)
                row[j] = j < n ? -row[j] : 0;
    }
    double peaks[STRIP_ROWS]; /* all 0, from the diagonal */
    if (kernel->kind == TOPOTIP_KERNEL_GAUSSIAN)
        work->kernels->exponentiate(tt_block_of(strip), work->zeros, peaks);
}

/* Overwrites the row. */
TT_CLONED static void measure_row(const multiplication *work, size_t point, double *row) {
    const size_t n = work->kernel->space.points.rows;
    work->moments->means[point] = tt_dot(row, work->kernel->masses, n);
    for (size_t j = 0; j < n; j++)
        row[j] *= row[j];
    work->moments->mean_squares[point] = tt_dot(row, work->kernel->masses, n);
}

static void multiply_strip(const multiplication *work, size_t first, size_t thread) {
    const size_t n = work->kernel->space.points.rows,
                 rows = tt_min(STRIP_ROWS, work->product.rows - first);
    const tt_matrix strip = tt_rows(work->strips, thread * STRIP_ROWS, rows);
    fill_strip(work, first, strip);
    work->kernels->multiply(tt_block_of(tt_columns(strip, 0, n)), tt_block_of(work->factor),
                            tt_block_of(tt_rows(work->product, first, rows)));
    for (size_t i = 0; work->moments && i < rows && first + i < n; i++)
        measure_row(work, first + i, tt_row(strip, i));
}

/* Subtracts from each entry its row's share of the weighted sum of its column. NULL stands for
 * shares or weights of 1. `sums` has a value per column. */
static void copy_centred(tt_matrix from, const double *weights, const double *shares, double *sums,
                         tt_matrix to) {
    for (size_t k = 0; k < from.columns; k++)
        sums[k] = 0;
    for (size_t i = 0; i < from.rows; i++)
        for (size_t k = 0; k < from.columns; k++)
            sums[k] += (weights ? weights[i] : 1) * tt_row(from, i)[k];
    for (size_t i = 0; i < from.rows; i++)
        for (size_t k = 0; k < from.columns; k++)
            tt_row(to, i)[k] = tt_row(from, i)[k] - (shares ? shares[i] : 1) * sums[k];
}

topotip_status tt_centred_product(const tt_kernel *kernel, tt_matrix factor,
                                  const topotip_settings *settings, tt_matrix product,
                                  const tt_row_moments *moments) {
    const size_t n = factor.rows, width = tt_round_up(factor.columns, TT_COLUMN_BLOCK),
                 length = tt_round_up(n, TT_COLUMN_BLOCK), threads = tt_idle_threads(settings);
    tt_arena arena = {0};
    multiplication work = {
        .kernel = kernel, .kernels = tt_select_kernels(settings->cpu), .moments = moments};
    work.factor = tt_new_matrix(&arena, n, width);
    work.product = tt_new_matrix(&arena, tt_round_up(n, TT_ROW_BLOCK), width);
    work.strips = tt_new_matrix(&arena, threads * STRIP_ROWS, length);
    work.zeros = TT_NEW(&arena, double, length);
    double *sums = TT_NEW(&arena, double, width);
    const topotip_status status = arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
    if (status == TOPOTIP_OK) {
        copy_centred(factor, NULL, kernel->masses, sums, work.factor);
#pragma omp parallel for schedule(dynamic) num_threads((int)threads)
        for (size_t first = 0; first < n; first += STRIP_ROWS)
            if (!tt_is_cancelled(settings))
                multiply_strip(&work, first, (size_t)omp_get_thread_num());
        copy_centred(tt_rows(tt_columns(work.product, 0, factor.columns), 0, n), kernel->masses,
                     NULL, sums, product);
    }
    tt_release(arena);
    return status == TOPOTIP_OK ? tt_check_cancel(settings->cancel) : status;
}
