/* Each frame is tested against the next. Where none differs, the first is tested against the last,
 * for a drift too slow to show in one gap. */
#include "events/few_frames.h"

#include <math.h>

#include "base/error.h"
#include "events/permutation.h"

typedef struct job {
    const tt_record *record;
    tt_list *events;
} job;

/* Whether `later` takes up where `drift` ended, and moves its evidence further the same way. */
static bool continues(const topotip_event *drift, const topotip_event *later,
                      const tt_pair_test *test) {
    const double onwards = test->rows[1]->profile.values[drift->evidence] - drift->after;
    return drift->kind == TOPOTIP_GEOMETRIC && later->kind == TOPOTIP_GEOMETRIC &&
           drift->latest == later->earliest && onwards != 0 &&
           (onwards > 0) == (drift->after > drift->before);
}

static void extend(topotip_event *drift, const topotip_event *later, const tt_pair_test *test) {
    drift->latest = later->latest;
    drift->time = (drift->earliest + drift->latest) / 2;
    drift->p_value = fmin(drift->p_value, later->p_value);
    drift->gradual = true;
    const topotip_indicator k = drift->evidence;
    const double start = tt_to_signal(k, drift->before), after = test->rows[1]->profile.values[k];
    drift->effect *= (tt_to_signal(k, after) - start) / (tt_to_signal(k, drift->after) - start);
    drift->after = after;
    for (size_t i = 0; i < later->moved_count; i++) {
        size_t place = 0;
        while (place < drift->moved_count && drift->moved[place] != later->moved[i])
            place++;
        if (place == drift->moved_count)
            drift->moved[drift->moved_count++] = later->moved[i];
    }
}

/* The shape is tested only where no count changed. */
static topotip_status compare(const job *j, size_t from, size_t to) {
    const topotip_row *a = j->record->rows[from], *b = j->record->rows[to];
    const size_t pairs = j->record->frames > 2 ? j->record->frames : 1;
    tt_pair_test test = {{a, b},

                         TOPOTIP_CLUSTERS,
                         (j->record->counts + 1) * pairs * j->record->settings->groups};
    topotip_event event = {.p_value = 1};
    for (; test.family <= TOPOTIP_SIZE && event.p_value == 1; test.family++)
        if (topotip_is_measured(test.family, j->record->settings))
            TT_TRY(tt_test_pair(&test, j->record->settings, &event));
    if (event.p_value == 1)
        return TOPOTIP_OK;
    event.gradual = to > from + 1;
    topotip_event *last =
        j->events->count > 0 ? (topotip_event *)j->events->items + j->events->count - 1 : NULL;
    if (last && continues(last, &event, &test)) {
        extend(last, &event, &test);
        return TOPOTIP_OK;
    }
    last = TT_APPEND(j->events, topotip_event);
    if (last)
        *last = event;
    return last ? TOPOTIP_OK : TOPOTIP_NO_MEMORY;
}

topotip_status tt_compare_frames(const tt_record *record, tt_list *events) {
    const job j = {record, events};
    for (size_t t = 1; t < record->frames; t++)
        TT_TRY(compare(&j, t - 1, t));
    return record->frames > 2 && events->count == 0 ? compare(&j, 0, record->frames - 1)
                                                    : TOPOTIP_OK;
}
