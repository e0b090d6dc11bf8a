#include "signals/trial.h"

#include "base/arena.h"
#include "base/error.h"

/* Transport is most of a frame's cost and has little say in its verdict. With so much
 * regularisation it takes a step or two. */
static const double BLURRED_TRANSPORT = 1;

typedef struct window_source {
    topotip_signal signal;
    topotip_windows windows;
    topotip_preparation preparation;
    size_t count, *numbers; /* of the windows that have points */
} window_source;

static topotip_status load_window(const void *context, size_t number, topotip_prepared **frame,
                                  topotip_error *error) {
    const window_source *source = context;
    topotip_prepared *window;
    TT_TRY(topotip_window_frame(source->signal, source->windows, source->numbers[number], &window,
                                error));
    const topotip_status status =
        topotip_prepare_frame(&window->frame, &source->preparation, frame, error);
    topotip_prepared_free(window);
    return status;
}

/* `moments` has room for the first window's means and deviations, or is NULL. */
static topotip_status list_windows(window_source *source, size_t all, double *moments,
                                   topotip_error *error) {
    for (size_t number = 0; number < all; number++) {
        topotip_prepared *window;
        TT_TRY(topotip_window_frame(source->signal, source->windows, number, &window, error));
        const topotip_cloud cloud = window->frame.cloud;
        topotip_status status = TOPOTIP_OK;
        if (cloud.count > 0)
            source->numbers[source->count++] = number;
        if (cloud.count > 0 && source->count == 1 && moments) {
            source->preparation.means = moments;
            source->preparation.deviations = moments + cloud.dimension;
            status = topotip_cloud_moments(cloud, moments, moments + cloud.dimension, error);
        }
        topotip_prepared_free(window);
        TT_TRY(status);
    }
    return TOPOTIP_OK;
}

static topotip_status discard_row(void *context, const topotip_row *row, topotip_error *error) {
    (void)context;
    (void)row;
    (void)error;
    return TOPOTIP_OK;
}

static bool has_loop(const topotip_row *row) {
    return row->profile.scores[1][0] > 0;
}

static tt_trial summarise(const topotip_series *series, const topotip_findings *findings) {
    tt_trial trial = {.verdict = findings->event_count > 0 ? TT_SHAPE_CHANGED : TT_NO_EVENT};
    for (size_t i = 0; i < findings->event_count; i++)
        if (findings->events[i].evidence == TOPOTIP_LOOPS)
            trial.verdict = TT_LOOP_NAMED;
    for (size_t i = 1; trial.verdict == TT_LOOP_NAMED && i < series->row_count; i++)
        if (has_loop(&series->rows[i]) != has_loop(&series->rows[i - 1]))
            trial.flicker += 1 / (double)series->row_count;
    return trial;
}

static topotip_status judge(const window_source *windows, const topotip_signal_plan *plan,
                            const topotip_settings *settings, tt_trial *trial,
                            topotip_error *error) {
    const topotip_source source = {windows->count, load_window, windows};
    const topotip_schedule schedule = {.sink = discard_row, .windowing = plan->windowing};
    topotip_series *series;
    topotip_settings blurred = *settings;
    blurred.eps_points = BLURRED_TRANSPORT;
    TT_TRY(topotip_series_run(source, &schedule, &blurred, &series, error));
    topotip_findings *findings;
    const topotip_status status =
        topotip_find_signal_events(series, plan, settings, &findings, error);
    if (status == TOPOTIP_OK)
        *trial = summarise(series, findings);
    topotip_findings_free(findings);
    topotip_series_free(series);
    return status;
}

topotip_status tt_try_plan(topotip_signal signal, const topotip_signal_plan *plan,
                           const topotip_signal_request *request, const topotip_settings *settings,
                           tt_trial *trial, topotip_error *error) {
    tt_arena arena = {0};
    window_source source = {.signal = signal,
                            .windows = plan->windows,
                            .preparation = request->preparation,
                            .numbers = TT_NEW(&arena, size_t, plan->window_count)};
    double *moments = TT_NEW(&arena, double, 2 * plan->windows.delays * signal.channels);
    *trial = (tt_trial){0};
    topotip_status status = arena.failed ? TOPOTIP_NO_MEMORY : TOPOTIP_OK;
    if (status == TOPOTIP_OK)
        status =
            list_windows(&source, plan->window_count, request->standardize ? moments : NULL, error);
    if (status == TOPOTIP_OK && source.count > 1)
        status = judge(&source, plan, settings, trial, error);
    tt_release(arena);
    return status;
}

bool tt_is_clearer(tt_trial a, tt_trial b) {
    return a.verdict != b.verdict ? a.verdict > b.verdict : a.flicker < b.flicker;
}
