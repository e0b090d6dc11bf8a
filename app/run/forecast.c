/* The constants are rough estimates. The time of a row, which is most of a run's, is the pilot's.
 */
#include "app/run/forecast.h"

#include <math.h>
#include <omp.h>

#include "app/prepare/groups.h"
#include "app/run/compute.h"

enum { PILOT_FRAMES = 3, FIRST_PILOT = 125, LAST_PILOT = FIRST_PILOT << (MOST_PILOTS - 1) };

/* A run that a rough guess puts under the first has no pilot. The pilots of another may take a
 * share of that guess, and no more than the last. */
static const double SHORT_RUN = 4, PILOT_SHARE = 0.1, PILOT_SECONDS = 2;

/* For that guess: per row, per point and per pair of points. A point takes longer where the
 * kernel's rank is high, and everything with cavities or a weak regularisation. */
static const double ROW_SECONDS = 1e-3, POINT_SECONDS = 2e-5, PAIR_SECONDS = 1e-7;
static const double HIGH_RANK = 10, HARD_SETTINGS = 10;

/* Writing a value, sorting a row to sample it, and measuring it from one landmark. */
static const double VALUE_SECONDS = 2e-7, SAMPLING_SECONDS = 4e-7, LANDMARK_SECONDS = 3e-10;

/* A frame is cut down so often: twice to check the series, on one thread, and once to measure it.
 */
static const double CHECKS = 2;

/* As shares of a row's time. */
static const double REPLICATE_SHARE = 0.7, PAIR_SHARE = 0.4;

/* A plan on more points is not stored, and each sweep then makes it anew. */
static const double STORED_POINTS = 22000, UNSTORED_FACTOR = 1.5;

frame_reduction reduction_of(const command_options *options) {
    return (frame_reduction){options->max_points, options->landmarks};
}

static size_t points_kept(const input_frame *frame, frame_reduction reduction) {
    const size_t most = reduction.landmarks > 0 ? reduction.landmarks : reduction.max_points;
    return most > 0 && most < frame->count ? most : frame->count;
}

size_t most_points_kept(const input_series *input, frame_reduction reduction) {
    size_t most = 0;
    for (size_t i = 0; i < input->store.frame_count; i++)
        if (points_kept(input->store.frames[i], reduction) > most)
            most = points_kept(input->store.frames[i], reduction);
    return most;
}

/* To cut every frame down once. */
static double reducing_seconds(const input_series *input, frame_reduction reduction) {
    double seconds = 0;
    for (size_t i = 0; i < input->store.frame_count; i++) {
        const input_frame *frame = input->store.frames[i];
        const double width = input->options->distances ? 1 : (double)frame->width;
        if (points_kept(frame, reduction) < frame->count)
            seconds += (double)frame->count *
                       (SAMPLING_SECONDS + LANDMARK_SECONDS * width * (double)reduction.landmarks);
    }
    return seconds;
}

bool is_slow_to_plan(const input_series *input) {
    return reducing_seconds(input, reduction_of(input->options)) > SHORT_RUN;
}

static double guess_row_seconds(const input_series *input, double points) {
    const input_frame *frame = input->store.frames[0];
    const bool is_high_rank = frame->width > 3 || frame->box || input->box;
    return ROW_SECONDS +
           points * (POINT_SECONDS * (is_high_rank ? HIGH_RANK : 1) + PAIR_SECONDS * points);
}

/* A pilot's time, as a constant plus a power of the points. The exact solver's power is 3. */
static double row_seconds(const time_forecast *forecast, double points) {
    if (forecast->pilot_count == 0)
        return guess_row_seconds(forecast->input, points);
    size_t k = 0;
    while (k + 1 < forecast->pilot_count && (double)forecast->pilots[k].points < points)
        k++;
    const pilot_timing last = forecast->pilots[k],
                       before = k > 0 ? forecast->pilots[k - 1] : (pilot_timing){0};
    const double power = forecast->input->options->settings.eps_points == 0 ? 3 : 2;
    const double growth = (last.seconds - before.seconds) /
                          (1 - pow((double)before.points / (double)last.points, power));
    const double growing = fmin(fmax(growth, last.seconds / 2), last.seconds);
    return (last.seconds + growing * (pow(points / (double)last.points, power) - 1)) *
           (points > STORED_POINTS ? UNSTORED_FACTOR : 1);
}

double expected_seconds(const time_forecast *forecast, frame_reduction reduction) {
    const input_series *input = forecast->input;
    const command_options *options = input->options;
    const double frames = (double)input->store.frame_count, groups = (double)count_groups(input);
    double measuring = 0, writing = 0;
    for (size_t i = 0; i < input->store.frame_count; i++) {
        const input_frame *frame = input->store.frames[i];
        const double points = (double)points_kept(frame, reduction);
        measuring += row_seconds(forecast, points);
        writing += VALUE_SECONDS * points * (options->distances ? 4 : 4 + (double)frame->width);
    }
    const double gaps = frames - groups, rows = frames + gaps * (double)options->steps;
    const bool matches = rows > frames && options->settings.match != TOPOTIP_MATCH_ID;
    const double threads = (double)forecast->threads;
    const double series = ceil((rows + (matches ? gaps : 0)) / threads) *
                          (1 + REPLICATE_SHARE * (double)options->bootstrap),
                 pairs = options->all_pairs ? PAIR_SHARE * rows * rows / groups / 2 / threads : 0;
    return (measuring * (series + pairs) + writing * rows) / frames +
           reducing_seconds(input, reduction) * (CHECKS + 1 / threads);
}

static double guess_seconds(const time_forecast *untimed) {
    const command_options *options = untimed->input->options;
    const topotip_settings *settings = &options->settings, usual = topotip_default_settings();
    const bool is_hard = (settings->dimensions & TOPOTIP_H2) || settings->cycles > usual.cycles ||
                         settings->eps_points < usual.eps_points;
    return expected_seconds(untimed, reduction_of(options)) * (is_hard ? HARD_SETTINGS : 1);
}

typedef struct pilot_frames {
    topotip_prepared *prepared[PILOT_FRAMES];
    size_t count;
    topotip_preparation sampling;
} pilot_frames;

/* The first, middle and last of the first group's frames. */
static bool load_pilot_frames(const input_series *input, pilot_frames *frames) {
    input_group group = group_from(input, 0);
    group.preparation.max_points = LAST_PILOT;
    group.preparation.landmarks = 0;
    frames->count = group.frame_count < PILOT_FRAMES ? group.frame_count : PILOT_FRAMES;
    frames->sampling = group.preparation;
    topotip_error ignored;
    for (size_t i = 0; i < frames->count; i++) {
        const size_t number = i == 0 ? 0 : i * (group.frame_count - 1) / (frames->count - 1);
        if (!load_prepared(&group, number, &frames->prepared[i], &ignored))
            return false;
    }
    return true;
}

static topotip_status load_sample(const void *context, size_t number, topotip_prepared **sample,
                                  topotip_error *error) {
    const pilot_frames *frames = context;
    return topotip_prepare_frame(&frames->prepared[number]->frame, &frames->sampling, sample,
                                 error);
}

static bool time_pilot(pilot_frames *frames, size_t points, topotip_settings settings,
                       pilot_timing *timing) {
    settings.threads = 1;
    frames->sampling.max_points = points;
    const double start = omp_get_wtime();
    topotip_series *series;
    const topotip_status status =
        topotip_series_run((topotip_source){frames->count, load_sample, frames},
                           &(topotip_schedule){.sink = discard_details}, &settings, &series, NULL);
    topotip_series_free(series);
    *timing = (pilot_timing){points, (omp_get_wtime() - start) / (double)frames->count};
    return status == TOPOTIP_OK;
}

static void run_pilots(pilot_frames *frames, double deadline, time_forecast *forecast) {
    const command_options *options = forecast->input->options;
    const size_t most = most_points_kept(forecast->input, reduction_of(options));
    for (size_t points = FIRST_PILOT; points <= LAST_PILOT; points *= 2) {
        pilot_timing *timing = &forecast->pilots[forecast->pilot_count];
        if (!time_pilot(frames, points < most ? points : most, options->settings, timing))
            return;
        forecast->pilot_count++;
        const double next = (double)frames->count * row_seconds(forecast, 2 * (double)points);
        if (points >= most || omp_get_wtime() + next > deadline)
            return;
    }
}

bool forecast_time(const input_series *input, size_t threads, time_forecast *forecast) {
    *forecast = (time_forecast){.input = input, .threads = threads};
    const double guess = guess_seconds(forecast);
    if (guess < SHORT_RUN)
        return false;
    pilot_frames frames = {0};
    if (load_pilot_frames(input, &frames))
        run_pilots(&frames, omp_get_wtime() + fmin(PILOT_SHARE * guess, PILOT_SECONDS), forecast);
    for (size_t i = 0; i < frames.count; i++)
        topotip_prepared_free(frames.prepared[i]);
    return forecast->pilot_count > 0;
}
