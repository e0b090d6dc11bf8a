#include "events/permutation.h"

#include <math.h>
#include <stdlib.h>

#include "base/budget.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/work.h"
#include "events/pool.h"
#include "profile/shape.h"
#include "series/crew.h"

/* Per look, so that the least p-value is under 0.01. Deals are made a round at a time, and stop
 * once the frames cannot differ any more. */
enum { DEALS_PER_LOOK = 125, ROUND = 25 };

typedef struct trial {
    const tt_pair_test *test;
    const topotip_settings *settings;
    tt_pool pool;
    size_t done;
    /* Per deal and profile indicator, the difference of the two frames in standard errors. Deal 0
     * leaves the points where they were. */
    tt_matrix deviates;
} trial;

/* The prominence of the bar that came or went, which unlike the count does not level off. Of n
 * loops or gaps, that is the nth most prominent. */
static topotip_status measure_prominence(const trial *t, topotip_cloud cloud, tt_arena *arena,
                                         topotip_profile *profile) {
    const topotip_row *const *rows = t->test->rows;
    const topotip_indicator k = t->test->family;
    const size_t bars =
        (size_t)lround(fmax(rows[0]->profile.values[k], rows[1]->profile.values[k])) -
        (k == TOPOTIP_CLUSTERS);
    topotip_settings settings = *t->settings;
    settings.dimensions = 1u << k;
    settings.incidence = TOPOTIP_INCIDENCE_BINARY;
    settings.threshold = INFINITY; /* the pool is in other units */
    topotip_network *network;
    TT_TRY(topotip_network_create(cloud, &settings, &network, NULL));
    const size_t count = tt_max(network->bar_count, bars);
    double *prominences = TT_NEW(arena, double, count);
    for (size_t i = 0; prominences && i < network->bar_count; i++)
        prominences[i] = network->bars[i].prominence;
    topotip_network_free(network);
    if (!prominences)
        return TOPOTIP_NO_MEMORY;
    qsort(prominences, count, sizeof *prominences, tt_ascending);
    profile->values[k] = prominences[count - bars];
    profile->variances[k] = 1;
    return TOPOTIP_OK;
}

/* Fills the part of the profile that the test reads. */
static topotip_status profile_of(const trial *t, topotip_cloud cloud, tt_arena *arena,
                                 topotip_profile *profile) {
    if (t->test->family < TOPOTIP_SIZE)
        return measure_prominence(t, cloud, arena, profile);
    tt_sorted_cloud sorted;
    TT_TRY(tt_sort_cloud(cloud, arena, &sorted));
    return tt_measure_shape(&sorted, profile, NULL);
}

static double deviate(const topotip_profile *a, const topotip_profile *b, topotip_indicator k) {
    return fabs(tt_to_signal(k, b->values[k]) - tt_to_signal(k, a->values[k])) /
           sqrt(a->variances[k] + b->variances[k]);
}

static topotip_status measure_deal(const trial *t, size_t number, tt_arena *arena) {
    tt_random random = tt_random_stream(t->settings->seed, number);
    topotip_cloud dealt[2];
    TT_TRY(tt_deal(&t->pool, number > 0 ? &random : NULL, arena, dealt));
    topotip_profile profiles[2];
    for (size_t side = 0; side < 2; side++)
        TT_TRY(profile_of(t, dealt[side], arena, &profiles[side]));
    /* Dealing makes a trajectory's points independent, so the frames' own difference is discounted.
     */
    const topotip_row *const *rows = t->test->rows;
    const double discount =
        number > 0 ? 1 : sqrt(fmax(rows[0]->profile.dependence, rows[1]->profile.dependence));
    for (topotip_indicator k = t->test->family; k < tt_family_end(t->test->family); k++)
        tt_row(t->deviates, number)[k] = deviate(&profiles[0], &profiles[1], k) / discount;
    return TOPOTIP_OK;
}

static topotip_status deal_task(void *context, size_t number, topotip_error *error) {
    const trial *t = context;
    tt_arena arena = {0};
    const topotip_status status = measure_deal(t, number, &arena);
    tt_release(arena);
    return tt_explain(status, error);
}

/* Each indicator is put on the scale of its own deals, which matters where points are paired.
 * Writes the frames' scores, and returns how many deals reach their highest. Identical frames score
 * 0. */
static size_t rank_frames(const trial *t, double *scores) {
    double spreads[TOPOTIP_PROFILE_SIZE] = {0}, highest = 0;
    for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++) {
        for (size_t deal = 0; deal < t->done; deal++)
            spreads[k] += tt_square(tt_row(t->deviates, deal)[k]) / (double)t->done;
        spreads[k] = sqrt(spreads[k]) + 1e-6;
        scores[k] = t->deviates.values[k] / spreads[k];
        highest = fmax(highest, scores[k]);
    }
    size_t reaching = 0;
    for (size_t deal = 0; deal < t->done; deal++) {
        bool reaches = false;
        for (size_t k = 0; k < TOPOTIP_PROFILE_SIZE; k++)
            reaches |= tt_row(t->deviates, deal)[k] / spreads[k] >= highest - 1e-3;
        reaching += reaches;
    }
    return reaching;
}

/* Two frames show no order, nor the noise of the paper's indicators: one of those counts as moved
 * where it changed by a third of its larger value. */
static void describe(const tt_pair_test *test, const double *scores, topotip_event *event) {
    const topotip_profile *a = &test->rows[0]->profile, *b = &test->rows[1]->profile;
    event->evidence = test->family;
    for (topotip_indicator k = test->family; k < tt_family_end(test->family); k++)
        event->evidence = scores[k] > scores[event->evidence] ? k : event->evidence;
    event->before = a->values[event->evidence];
    event->after = b->values[event->evidence];
    event->effect = sqrt(2) * deviate(a, b, event->evidence);
    for (topotip_indicator k = 0; k < TOPOTIP_INDICATORS; k++) {
        const double x = test->rows[0]->values[k], y = test->rows[1]->values[k];
        const bool moved =
            k < TOPOTIP_LONGEST_BAR ? deviate(a, b, k) > 3 : fabs(y - x) > fmax(x, y) / 3;
        if (k == event->evidence || (moved && tt_is_listed(k)))
            event->moved[event->moved_count++] = k;
    }
}

static topotip_status run_trial(trial *t, tt_arena *arena, topotip_event *event) {
    const tt_pair_test *test = t->test;
    const size_t deals = DEALS_PER_LOOK * test->looks;
    t->deviates = tt_new_matrix(arena, deals, TOPOTIP_PROFILE_SIZE);
    TT_TRY(tt_make_pool(test->rows, test->family, t->settings, arena, &t->pool));
    tt_crew crew = {.threads =
                        tt_affordable_threads(t->settings, tt_homology_bytes(TT_POOL_FRAME))};
    double scores[TOPOTIP_PROFILE_SIZE] = {0}, p_value = 0;
    while (t->done < deals && p_value <= TOPOTIP_EVENT_LEVEL) {
        TT_TRY(tt_run_tasks(&crew, (tt_tasks){deal_task, NULL, t, t->done, t->done + ROUND, false},
                            NULL));
        if (tt_is_cancelled(t->settings))
            return TOPOTIP_CANCELLED;
        t->done += ROUND;
        p_value = (double)rank_frames(t, scores) / DEALS_PER_LOOK;
    }
    if (p_value <= TOPOTIP_EVENT_LEVEL) {
        event->p_value = p_value;
        describe(test, scores, event);
    }
    return TOPOTIP_OK;
}

topotip_status tt_test_pair(const tt_pair_test *test, const topotip_settings *settings,
                            topotip_event *event) {
    const topotip_row *a = test->rows[0], *b = test->rows[1];
    *event = (topotip_event){.kind = tt_kind_of(test->family),
                             .time = (a->time + b->time) / 2,
                             .earliest = a->time,
                             .latest = b->time,
                             .p_value = 1};
    const double change = fabs(b->profile.values[test->family] - a->profile.values[test->family]);
    if (event->kind == TOPOTIP_TOPOLOGICAL && change < TT_LEAST_COUNT_CHANGE)
        return TOPOTIP_OK;
    tt_arena arena = {0};
    trial t = {.test = test, .settings = settings};
    const topotip_status status = run_trial(&t, &arena, event);
    tt_release(arena);
    return status;
}
