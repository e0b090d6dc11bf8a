/* The Poisson bootstrap: each point is repeated a Poisson number of times, drawn from its id, so a
 * tracked point has the same weight in every frame. Repeats shift the indicators, since they add no
 * edges, so only the replicates' spread is used, and the band is centred on the estimate. */
#include "topotip/bands.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/random.h"
#include "network/network.h"

typedef struct bootstrap {
    const topotip_series *series;
    const topotip_frame *frames;
    size_t frame_count;
    topotip_schedule schedule;
    topotip_settings settings;
    topotip_frame *drawn;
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
static topotip_status redraw(const bootstrap *b, const topotip_row *row, uint64_t seed,
                             tt_arena *arena) {
    const topotip_frame *frame = &b->frames[row->frame];
    const size_t count = frame->cloud.count;
    const size_t *order = tt_network_of(row->network)->sorted.rows;
    size_t *copies = TT_NEW(arena, size_t, count), total = 0;
    if (!copies)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const uint64_t key =
            frame->ids ? frame->ids[order[i]] : row->frame * TOPOTIP_MAX_POINTS + i;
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
        b->drawn[row->frame] = (topotip_frame){
            frame->time, tt_copy_rows(frame->cloud, rows, total, arena), frame->ids ? ids : NULL};
    return arena->failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
}

/* Lengths are measured in scales, so that their squares stay in range. */
static double unit_of(const bootstrap *b, topotip_indicator indicator) {
    return indicator == TOPOTIP_SIZE || indicator == TOPOTIP_LONGEST_BAR ? b->series->scale : 1;
}

static topotip_status replicate(const bootstrap *b, size_t number, tt_arena *arena,
                                topotip_error *error) {
    const uint64_t seed = tt_random_stream(b->settings.seed, number).state;
    for (size_t i = 0; i < b->series->row_count; i++)
        if (b->series->rows[i].observed)
            TT_TRY(redraw(b, &b->series->rows[i], seed, arena));
    topotip_series *again;
    TT_TRY(topotip_series_run(b->drawn, b->frame_count, &b->schedule, &b->settings, &again, error));
    for (size_t i = 0; i < again->row_count; i++)
        for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
            const double deviation = (topotip_row_value(&again->rows[i], k) -
                                      topotip_row_value(&b->series->rows[i], k)) /
                                     unit_of(b, k);
            b->sums[i * TOPOTIP_INDICATORS + k] += deviation;
            b->squares[i * TOPOTIP_INDICATORS + k] += deviation * deviation;
        }
    topotip_series_free(again);
    return TOPOTIP_OK;
}

static void draw_bands(const bootstrap *b, double replicates, topotip_band *bands) {
    /* Student's 97.5% point, by the first terms of its series in 1 / freedom. */
    const double freedom = replicates - 1,
                 quantile = 1.96 + 2.37 / freedom + 2.82 / tt_square(freedom);
    for (size_t i = 0; i < b->series->row_count; i++)
        for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
            const size_t place = i * TOPOTIP_INDICATORS + k;
            const double scatter =
                fmax(b->squares[place] - tt_square(b->sums[place]) / replicates, 0);
            const double reach = quantile * sqrt(scatter / freedom) * unit_of(b, k);
            const double value = topotip_row_value(&b->series->rows[i], k);
            const bool is_share = k == TOPOTIP_COMPACTNESS || k == TOPOTIP_CLUMPING ||
                                  (k >= TOPOTIP_HE_V && k <= TOPOTIP_HE_SYM);
            bands[i].low[k] = fmax(value - reach, 0);
            bands[i].high[k] = is_share ? fmin(value + reach, 1) : value + reach;
        }
}

topotip_status topotip_bootstrap(const topotip_series *series, const topotip_frame *frames,
                                 size_t frame_count, const topotip_schedule *schedule,
                                 const topotip_settings *settings, size_t replicates,
                                 topotip_band *bands, topotip_error *error) {
    if (replicates < 2 || replicates > TOPOTIP_MOST_REPLICATES)
        return TT_FAIL(error, TOPOTIP_BAD_SETTING, "bootstrap is %zu, but must be between 2 and %d",
                       replicates, TOPOTIP_MOST_REPLICATES);
    tt_arena arena = {0};
    bootstrap b = {series,    frames,    frame_count,
                   *schedule, *settings, .drawn = TT_NEW(&arena, topotip_frame, frame_count)};
    b.schedule.progress = NULL;
    b.sums = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    b.squares = TT_NEW(&arena, double, series->row_count *TOPOTIP_INDICATORS);
    topotip_status status = arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
    if (status ==
        TOPOTIP_OK) /* frames that keyframes hide are not redrawn, and give only their times */
        memcpy(b.drawn, frames, frame_count * sizeof *frames);
    for (size_t done = 0; done < replicates && status == TOPOTIP_OK;) {
        tt_arena scratch = {0};
        status = replicate(&b, done++, &scratch, error);
        tt_release(scratch);
        if (status == TOPOTIP_OK && schedule->progress &&
            !schedule->progress(schedule->context, done, replicates))
            status = TT_FAIL(error, TOPOTIP_CANCELLED, "cancelled");
    }
    if (status == TOPOTIP_OK)
        draw_bands(&b, (double)replicates, bands);
    tt_release(arena);
    return tt_explain(status, error);
}
