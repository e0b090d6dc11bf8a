#include "base/budget.h"

#include <math.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "topotip/transport.h"

/* The sizes that are advised past a fixed limit, since one just under it would take hours. */
enum { QUICK_POINTS = 4000, QUICK_H2_POINTS = 500 };

/* A smaller sample has no shape, and is not advised. */
enum { FEWEST_POINTS = 10 };

/* An advised size leaves some memory over, since the next attempt may find a little less. */
static const double ADVISED_SHARE = 0.95;

double tt_memory_share(const topotip_settings *settings) {
    return settings->memory_limit > 0 ? (double)settings->memory_limit / omp_get_num_threads()
                                      : INFINITY;
}

bool tt_fits(const tt_workload *work) {
    return (work->stage == TT_HOMOLOGY || tt_rank_of(work) <= TOPOTIP_MAX_RANK) &&
           tt_peak_bytes(work, 1) <= tt_memory_share(work->settings);
}

size_t tt_most_points(const tt_workload *work) {
    if (work->settings->dimensions & TOPOTIP_H2)
        return TOPOTIP_MAX_H2_POINTS;
    if (work->stage != TT_HOMOLOGY && !tt_has_unknown_rank(work) &&
        tt_rank_bound(work) > TOPOTIP_MAX_RANK)
        return TOPOTIP_MAX_RANK;
    return work->few_edges ? TOPOTIP_MAX_POINTS : TOPOTIP_MAX_DENSE_POINTS;
}

size_t tt_most_rank(tt_workload work) {
    size_t low = 0, high = work.points;
    while (low < high) {
        work.rank = high - (high - low) / 2;
        if (tt_fits(&work))
            low = work.rank;
        else
            high = work.rank - 1;
    }
    return low;
}

size_t tt_threads_within_memory(const tt_workload *work) {
    size_t threads = tt_thread_count(work->settings);
    while (threads > 1 && tt_peak_bytes(work, threads) > tt_memory_share(work->settings))
        threads--;
    return threads;
}

/* The most points, up to `high`, that fit whatever the cloud is, since other frames may cost more
 * than this one. A network is as a rule made to be compared, so its size allows for that. */
static size_t advised_points(tt_workload work, size_t high) {
    work.stage = work.stage == TT_SERIES ? TT_SERIES : TT_COMPARISON;
    const double available = ADVISED_SHARE * tt_memory_share(work.settings);
    size_t low = 0;
    high = tt_min(high, TOPOTIP_MAX_RANK);
    while (low < high) {
        const tt_workload worst = tt_worst_workload(work, high - (high - low) / 2);
        if (tt_peak_bytes(&worst, 1) <= available)
            low = worst.points;
        else
            high = worst.points - 1;
    }
    return low;
}

/* Ends the message with a size of at most `most`, or with what else to cut where none is small
 * enough. */
static topotip_status advise(const tt_workload *work, size_t most, topotip_remedy remedy,
                             const topotip_error *cause, topotip_error *error) {
    const size_t points = advised_points(*work, most);
    if (points >= FEWEST_POINTS)
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, remedy,
                         "%s; keep %sat most %zu points per frame", cause->message,
                         remedy == TOPOTIP_TAKE_SAMPLE ? "a sample of " : "", points);
    tt_workload short_series = *work;
    short_series.rows = tt_min(work->rows, 2);
    if (advised_points(short_series, FEWEST_POINTS) == FEWEST_POINTS)
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_FRAMES,
                         "%s; no sample is small enough for %zu frames, so keep fewer",
                         cause->message, work->rows);
    return TT_FAIL(error, TOPOTIP_TOO_LARGE,
                   "%s; no sample is small enough, so give fewer rows or columns", cause->message);
}

topotip_status tt_check_size(const tt_workload *work, topotip_error *error) {
    const size_t most = tt_most_points(work);
    if (work->points <= most)
        return TOPOTIP_OK;
    topotip_error cause;
    if (most == TOPOTIP_MAX_H2_POINTS) {
        tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                     "a frame of %zu points is past the limit of %zu for dimension 2", work->points,
                     most);
        return advise(work, QUICK_H2_POINTS, TOPOTIP_TAKE_SAMPLE, &cause, error);
    }
    if (most == TOPOTIP_MAX_POINTS)
        tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                     "a frame of %zu points is past the limit of %zu", work->points, most);
    else
        tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                     "a frame of %zu points is past the limit of %zu for this kind of cloud and "
                     "these settings, and would need %.0f GB of memory or more",
                     work->points, most, 16 * tt_square((double)work->points) / 1e9);
    return advise(work, QUICK_POINTS, TOPOTIP_TAKE_FEWER_POINTS, &cause, error);
}

topotip_status tt_check_budget(const tt_workload *work, topotip_error *error) {
    TT_TRY(tt_check_size(work, error));
    if (tt_fits(work))
        return TOPOTIP_OK;
    const double needed = tt_peak_bytes(work, 1), available = tt_memory_share(work->settings);
    topotip_error cause;
    if (needed <= available)
        tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                     "a frame of %zu points has a kernel of rank about %zu, past the limit of %d",
                     work->points, tt_rank_of(work), TOPOTIP_MAX_RANK);
    else if (work->pairs_rows)
        tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                     "all pairs of %zu frames of %zu points need about %.3g GB of memory, and %.3g "
                     "GB is available",
                     work->rows, work->points, needed / 1e9, available / 1e9);
    else
        tt_set_error(
            &cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
            "a frame of %zu points needs about %.3g GB of memory, and %.3g GB is available",
            work->points, needed / 1e9, available / 1e9);
    return advise(work, work->points, TOPOTIP_TAKE_SAMPLE, &cause, error);
}

topotip_status tt_refuse_midway(const tt_workload *work, const char *parts, topotip_error *error) {
    topotip_error cause;
    tt_set_error(&cause, TOPOTIP_TOO_LARGE, TOPOTIP_NO_REMEDY,
                 "a frame of %zu points has %s do not fit in memory", work->points, parts);
    /* Classes can outnumber any estimate, and then no size is sure to fit. */
    if (advised_points(*work, work->points) == work->points)
        return TT_ADVISE(error, TOPOTIP_TOO_LARGE, TOPOTIP_TAKE_FEWER_POINTS,
                         "%s; keep far fewer points per frame", cause.message);
    return advise(work, work->points, TOPOTIP_TAKE_FEWER_POINTS, &cause, error);
}
