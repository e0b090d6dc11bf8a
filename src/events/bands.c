/* The Poisson bootstrap: each point is repeated a Poisson number of times, drawn from its id, so a
 * tracked point has the same weight in every frame. Repeats shift the indicators, since they add no
 * edges, so only the replicates' spread is used, and the band is centred on the estimate. */
#include "topotip/bands.h"

#include <math.h>
#include <string.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/random.h"
#include "base/statistics.h"
#include "cloud/cloud.h"
#include "cloud/prepared.h"
#include "network/network.h"
#include "series/cache.h"
#include "series/indicators.h"
#include "series/source.h"

typedef struct bootstrap_run {
    const topotip_series *series;
    topotip_source source;
    const topotip_settings *settings;
    uint64_t seed;          /* of this replicate */
    size_t row;             /* the next that it will make */
    uint64_t frames_hash;   /* of the frames */
    double *values;         /* per row and indicator, of this replicate */
    double *sums, *squares; /* per row and indicator, of the replicates' relative deviations */
} bootstrap_run;

/* With a mean of 1, by Knuth's product of uniform deviates. */
static size_t poisson(tt_random random) {
    size_t count = 0;
    double product = tt_uniform(&random);
    for (; product > exp(-1); count++)
        product *= tt_uniform(&random);
    return count;
}

/* `order` has the row of each sorted point, and `copies` how often that point was drawn. */
static bool has_mass(topotip_cloud cloud, const size_t *order, const size_t *copies) {
    for (size_t i = 0; i < cloud.count; i++)
        if (copies[i] > 0 && (!cloud.weights || cloud.weights[order[i]] > 0))
            return true;
    return false;
}

static size_t heaviest_point(topotip_cloud cloud, const size_t *order) {
    size_t heaviest = 0;
    for (size_t i = 1; cloud.weights && i < cloud.count; i++)
        if (cloud.weights[order[i]] > cloud.weights[order[heaviest]])
            heaviest = i;
    return heaviest;
}

/* Writes how often each sorted point is drawn, and returns the sum. */
static size_t draw_copies(const topotip_frame *frame, const size_t *order, size_t number,
                          uint64_t seed, size_t *copies) {
    size_t total = 0;
    for (size_t i = 0; i < frame->cloud.count; i++) {
        const uint64_t key = frame->ids ? frame->ids[order[i]] : number * TOPOTIP_MAX_POINTS + i;
        copies[i] = poisson(tt_random_stream(seed, key));
        total += copies[i];
    }
    if (has_mass(frame->cloud, order, copies))
        return total;
    copies[heaviest_point(frame->cloud, order)]++;
    return total + 1;
}

/* A copy's id is made from its original's, so that matching by id still works. */
static topotip_status resample_frame(const bootstrap_run *run, const topotip_frame *frame,
                                     size_t number, tt_arena *arena, topotip_prepared *drawn) {
    const size_t count = frame->cloud.count;
    tt_sorted_cloud sorted;
    TT_TRY(tt_sort_cloud(frame->cloud, NULL, arena, &sorted));
    const size_t *order = sorted.rows;
    size_t *copies = TT_NEW(arena, size_t, count);
    if (!copies)
        return TOPOTIP_NO_MEMORY;
    /* A frame that is just within its limit of points is drawn again until it stays so. */
    const tt_workload work = tt_network_workload(frame->cloud, TT_SERIES, run->settings);
    const size_t most = tt_max(tt_most_points(&work), count);
    size_t total = SIZE_MAX;
    for (uint64_t seed = run->seed; total > most; seed++)
        total = draw_copies(frame, order, number, seed, copies);
    size_t *rows = TT_NEW(arena, size_t, total);
    uint64_t *ids = TT_NEW(arena, uint64_t, total);
    if (arena->failed)
        return TOPOTIP_NO_MEMORY;
    size_t place = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t copy = 0; copy < copies[i]; copy++) {
            rows[place] = order[i];
            ids[place] = frame->ids ? tt_random_stream(copy, frame->ids[order[i]]).state : 0;
            place++;
        }
    const topotip_cloud cloud = tt_copy_rows(frame->cloud, rows, total, arena);
    *drawn =
        (topotip_prepared){.frame = {frame->time, cloud, frame->ids ? ids : NULL}, .rows = rows};
    return TOPOTIP_OK;
}

static topotip_status load_resampled(const void *context, size_t number, topotip_prepared **frame,
                                     topotip_error *error) {
    const bootstrap_run *run = context;
    topotip_prepared *original, drawn = {0};
    TT_TRY(tt_load_frame(run->source, number, &original, error));
    tt_arena arena = {0};
    const topotip_status status = resample_frame(run, &original->frame, number, &arena, &drawn);
    topotip_prepared_free(original);
    return tt_finish_prepared(status, drawn, arena, frame, error);
}

/* Lengths are measured in scales, so that their squares stay in range. */
static double unit_of(const bootstrap_run *run, topotip_indicator indicator) {
    return TT_INDICATORS[indicator].is_length ? run->series->scale : 1;
}

static topotip_status keep_row(void *context, const topotip_row *row, topotip_error *error) {
    (void)error;
    bootstrap_run *run = context;
    memcpy(run->values + run->row * TOPOTIP_INDICATORS, row->values, sizeof row->values);
    run->row++;
    return TOPOTIP_OK;
}

static void serialize(tt_serializer *serializer, void *context) {
    const bootstrap_run *run = context;
    tt_serialize(serializer, run->values,
                 run->series->row_count * TOPOTIP_INDICATORS * sizeof(double));
}

static topotip_status replicate(bootstrap_run *run, const topotip_schedule *schedule,
                                const topotip_settings *settings, topotip_error *error) {
    const uint64_t identity[] = {run->frames_hash, run->seed,           schedule->reference,
                                 schedule->steps,  schedule->keyframes, settings->geodesic,
                                 settings->match,  settings->pace};
    tt_cache_key key;
    tt_key_init(&key, schedule->memo, "replicate", settings, run->series->scale);
    tt_key_add_bytes(&key, identity, sizeof identity);
    if (tt_cache_lookup(&key, serialize, run, &(tt_arena){0}))
        return TOPOTIP_OK;
    const topotip_schedule quietly = {.reference = schedule->reference,
                                      .steps = schedule->steps,
                                      .keyframes = schedule->keyframes,
                                      .sink = keep_row,
                                      .sink_context = run};
    /* A replicate may have a few more rows than its series, and could be refused for them. It has
     * only 63% of the distinct points, and so fits where that did. */
    topotip_settings unchecked = *settings;
    unchecked.memory_limit = 0;
    unchecked.threads = run->series->threads;
    run->row = 0;
    topotip_series *again;
    TT_TRY(topotip_series_run((topotip_source){run->source.frame_count, load_resampled, run},
                              &quietly, &unchecked, &again, error));
    topotip_series_free(again);
    return tt_cache_store(&key, serialize, run, error);
}

static topotip_status resample(bootstrap_run *run, const topotip_schedule *schedule,
                               const topotip_settings *settings, size_t replicates,
                               topotip_error *error) {
    if (schedule->memo)
        TT_TRY(tt_hash_frames(run->source, settings->cancel, &run->frames_hash, error));
    for (size_t number = 0; number < replicates; number++) {
        run->seed = tt_random_stream(settings->seed, number).state;
        TT_TRY(replicate(run, schedule, settings, error));
        for (size_t i = 0; i < run->series->row_count * TOPOTIP_INDICATORS; i++) {
            const topotip_indicator k = (topotip_indicator)(i % TOPOTIP_INDICATORS);
            const double deviation =
                (run->values[i] - run->series->rows[i / TOPOTIP_INDICATORS].values[k]) /
                unit_of(run, k);
            run->sums[i] += deviation;
            run->squares[i] += deviation * deviation;
        }
        if (schedule->progress && !schedule->progress(schedule->context, number + 1, replicates))
            return TT_FAIL(error, TOPOTIP_CANCELLED, "cancelled");
    }
    return TOPOTIP_OK;
}

/* value +- Student's 97.5% point times the replicates' deviation, within the indicator's range. */
static void draw_bands(const bootstrap_run *run, double replicates, topotip_band *bands) {
    const double freedom = replicates - 1, quantile = tt_student_quantile(0.95, (size_t)freedom);
    for (size_t i = 0; i < run->series->row_count; i++)
        for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
            const size_t place = i * TOPOTIP_INDICATORS + k;
            const double scatter =
                fmax(run->squares[place] - tt_square(run->sums[place]) / replicates, 0);
            const double reach = quantile *
                                 sqrt(scatter / freedom * run->series->rows[i].profile.dependence) *
                                 unit_of(run, k);
            const double value = run->series->rows[i].values[k];
            const bool is_share = k == TOPOTIP_COMPACTNESS || k == TOPOTIP_CLUMPING ||
                                  (k >= TOPOTIP_ELONGATION && k <= TOPOTIP_ORDER) ||
                                  (k >= TOPOTIP_HE_V && k <= TOPOTIP_HE_SYM);
            bands[i].low[k] = fmax(value - reach, 0);
            bands[i].high[k] = is_share ? fmin(value + reach, 1) : value + reach;
        }
}

topotip_status topotip_bootstrap(const topotip_series *series, topotip_source source,
                                 const topotip_schedule *schedule, const topotip_settings *settings,
                                 size_t replicates, topotip_band *bands, topotip_error *error) {
    if (replicates < 2 || replicates > TOPOTIP_MOST_REPLICATES)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "bootstrap is %zu, but must be between 2 and %d",
                       replicates, TOPOTIP_MOST_REPLICATES);
    tt_arena arena = {0};
    bootstrap_run run = {.series = series, .source = source, .settings = settings};
    run.sums = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    run.squares = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    run.values = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    const topotip_status status =
        arena.failed ? TOPOTIP_NO_MEMORY : resample(&run, schedule, settings, replicates, error);
    if (status == TOPOTIP_OK)
        draw_bands(&run, (double)replicates, bands);
    tt_release(arena);
    return tt_explain(status, error);
}
