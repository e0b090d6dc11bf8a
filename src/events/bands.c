/* The Poisson bootstrap: each point is repeated a Poisson number of times, drawn from its id, so a
 * tracked point has the same weight in every frame. Repeats shift the indicators, since they add no
 * edges, so only the replicates' spread is used, and the band is centred on the estimate. */
#include "topotip/bands.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/random.h"
#include "base/statistics.h"
#include "cloud/cloud.h"
#include "cloud/prepared.h"
#include "series/indicators.h"
#include "series/recall.h"

typedef struct bootstrap {
    const topotip_series *series;
    topotip_source source;
    uint64_t seed;          /* of this replicate */
    size_t row;             /* the next that it will make */
    uint64_t fingerprint;   /* of the frames */
    double *values;         /* per row and indicator, of this replicate */
    double *sums, *squares; /* per row and indicator, of the replicates' relative deviations */
} bootstrap;

static size_t poisson(tt_random random) {
    size_t count = 0;
    double product = tt_uniform(&random);
    for (; product > exp(-1); count++)
        product *= tt_uniform(&random);
    return count;
}

/* A copy's id is made from its original's, so that matching by id still works. */
static topotip_status redraw(const topotip_frame *frame, size_t number, uint64_t seed,
                             tt_arena *arena, topotip_prepared *drawn) {
    const size_t count = frame->cloud.count;
    tt_sorted_cloud sorted;
    TT_TRY(tt_sort_cloud(frame->cloud, arena, &sorted));
    const size_t *order = sorted.rows;
    size_t *copies = TT_NEW(arena, size_t, count), total = 0;
    if (!copies)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = frame->ids ? frame->ids[order[i]] : number * TOPOTIP_MAX_POINTS + i;
        total += copies[i] = poisson(tt_random_stream(seed, key));
    }
    size_t heaviest = 0;
    bool massless = true;
    for (size_t i = 0; i < count; i++) {
        const double *weights = frame->cloud.weights;
        massless &= copies[i] == 0 || (weights && weights[order[i]] == 0);
        heaviest = weights && weights[order[i]] > weights[order[heaviest]] ? i : heaviest;
    }
    total += massless;
    copies[heaviest] += massless;
    size_t *rows = TT_NEW(arena, size_t, total);
    uint64_t *ids = TT_NEW(arena, uint64_t, total);
    for (size_t i = 0, place = 0; i < count && !arena->failed; i++)
        for (size_t copy = 0; copy < copies[i]; copy++, place++) {
            rows[place] = order[i];
            ids[place] = frame->ids ? tt_random_stream(copy, frame->ids[order[i]]).state : 0;
        }
    if (!arena->failed)
        *drawn = (topotip_prepared){.frame = {frame->time,
                                              tt_copy_rows(frame->cloud, rows, total, arena),
                                              frame->ids ? ids : NULL},
                                    .rows = rows};
    return TOPOTIP_OK;
}

static topotip_status load_redrawn(const void *context, size_t number, topotip_prepared **frame,
                                   topotip_error *error) {
    const bootstrap *b = context;
    topotip_prepared *original, drawn = {0};
    TT_TRY(b->source.load(b->source.context, number, &original, error));
    tt_arena arena = {0};
    const topotip_status status = redraw(&original->frame, number, b->seed, &arena, &drawn);
    topotip_prepared_free(original);
    return tt_hand_over(status, drawn, arena, frame, error);
}

/* Lengths are measured in scales, so that their squares stay in range. */
static double unit_of(const bootstrap *b, topotip_indicator indicator) {
    return TT_INDICATORS[indicator].is_length ? b->series->scale : 1;
}

static topotip_status keep_row(void *context, const topotip_row *row, topotip_error *error) {
    (void)error;
    bootstrap *b = context;
    memcpy(b->values + b->row++ * TOPOTIP_INDICATORS, row->values, sizeof row->values);
    return TOPOTIP_OK;
}

static void transcribe(tt_tape *tape, void *context) {
    const bootstrap *b = context;
    tt_transfer(tape, b->values, b->series->row_count * TOPOTIP_INDICATORS * sizeof(double));
}

static topotip_status replicate(bootstrap *b, const topotip_schedule *schedule,
                                const topotip_settings *settings, topotip_error *error) {
    const uint64_t identity[] = {b->fingerprint,      b->seed,
                                 schedule->reference, schedule->steps,
                                 schedule->keyframes, settings->geodesic,
                                 settings->match,     settings->pace};
    tt_question question;
    tt_ask(&question, schedule->memo, "replicate", settings, b->series->scale);
    tt_add_bytes(&question, identity, sizeof identity);
    if (tt_recall(&question, transcribe, b, &(tt_arena){0}))
        return TOPOTIP_OK;
    const topotip_schedule quietly = {schedule->reference, schedule->steps, schedule->keyframes,
                                      .sink = keep_row, .sink_context = b};
    b->row = 0;
    topotip_series *again;
    TT_TRY(topotip_series_run((topotip_source){b->source.frame_count, load_redrawn, b}, &quietly,
                              settings, &again, error));
    topotip_series_free(again);
    return tt_remember(&question, transcribe, b, error);
}

static topotip_status resample(bootstrap *b, const topotip_schedule *schedule,
                               const topotip_settings *settings, size_t replicates,
                               topotip_error *error) {
    if (schedule->memo)
        TT_TRY(tt_fingerprint(b->source, &b->fingerprint, error));
    for (size_t done = 0; done < replicates;) {
        b->seed = tt_random_stream(settings->seed, done++).state;
        TT_TRY(replicate(b, schedule, settings, error));
        for (size_t i = 0; i < b->series->row_count * TOPOTIP_INDICATORS; i++) {
            const topotip_indicator k = (topotip_indicator)(i % TOPOTIP_INDICATORS);
            const double deviation =
                (b->values[i] - b->series->rows[i / TOPOTIP_INDICATORS].values[k]) / unit_of(b, k);
            b->sums[i] += deviation;
            b->squares[i] += deviation * deviation;
        }
        if (schedule->progress && !schedule->progress(schedule->context, done, replicates))
            return TT_FAIL(error, TOPOTIP_CANCELLED, "cancelled");
    }
    return TOPOTIP_OK;
}

static void draw_bands(const bootstrap *b, double replicates, topotip_band *bands) {
    const double freedom = replicates - 1, quantile = tt_student_quantile(0.95, (size_t)freedom);
    for (size_t i = 0; i < b->series->row_count; i++)
        for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
            const size_t place = i * TOPOTIP_INDICATORS + k;
            const double scatter =
                fmax(b->squares[place] - tt_square(b->sums[place]) / replicates, 0);
            const double reach = quantile *
                                 sqrt(scatter / freedom * b->series->rows[i].profile.dependence) *
                                 unit_of(b, k);
            const double value = b->series->rows[i].values[k];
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
    bootstrap b = {.series = series, .source = source};
    b.sums = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    b.squares = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    b.values = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    const topotip_status status =
        arena.failed ? TOPOTIP_NO_MEMORY : resample(&b, schedule, settings, replicates, error);
    if (status == TOPOTIP_OK)
        draw_bands(&b, (double)replicates, bands);
    tt_release(arena);
    return tt_explain(status, error);
}
