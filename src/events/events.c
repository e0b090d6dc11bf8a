#include "topotip/events.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/numbers.h"
#include "events/changes.h"
#include "events/few_frames.h"
#include "events/warning.h"
#include "series/timeline.h"

typedef struct findings {
    topotip_findings public;
    tt_list events;
    tt_arena arena;
} findings;

static int strongest_first(const void *left, const void *right) {
    const topotip_event *a = left, *b = right;
    if (a->p_value != b->p_value)
        return TT_COMPARE(a->p_value, b->p_value);
    if (a->kind != b->kind)
        return TT_COMPARE(a->kind, b->kind);
    return a->effect != b->effect ? TT_COMPARE(b->effect, a->effect) : TT_COMPARE(a->time, b->time);
}

static topotip_status search(const topotip_series *series, const topotip_settings *settings,
                             tt_arena *scratch, findings *f) {
    tt_record record;
    TT_TRY(tt_gather_record(series, settings, scratch, &record));
    TT_TRY(record.frames >= TT_SHORTEST_SERIES ? tt_find_changes(&record, scratch, &f->events)
                                               : tt_compare_frames(&record, &f->events));
    if (f->events.count > 1)
        qsort(f->events.items, f->events.count, sizeof(topotip_event), strongest_first);
    double *warnings = TT_NEW(&f->arena, double, series->row_count);
    if (!warnings)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0, observed = 0; i < series->row_count; i++)
        warnings[i] = series->rows[i].observed ? tt_warning(&record, observed++) : warnings[i - 1];
    f->public = (topotip_findings){f->events.count, f->events.items, warnings};
    return TOPOTIP_OK;
}

topotip_status topotip_find_events(const topotip_series *series, const topotip_settings *settings,
                                   topotip_findings **result, topotip_error *error) {
    *result = NULL;
    TT_TRY(topotip_check_settings(settings, error));
    tt_arena arena = {0}, scratch = {0};
    findings *f = TT_NEW(&arena, findings, 1);
    if (!f)
        return tt_explain(TOPOTIP_NO_MEMORY, error);
    f->arena = arena;
    const topotip_status status = search(series, settings, &scratch, f);
    tt_release(scratch);
    if (status == TOPOTIP_OK)
        *result = &f->public;
    else
        topotip_findings_free(&f->public);
    return tt_explain(status, error);
}

void topotip_findings_free(topotip_findings *result) {
    if (!result)
        return;
    free(((findings *)result)->events.items);
    tt_release(((findings *)result)->arena);
}
