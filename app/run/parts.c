/* A part is a short series of its own: the reference, and a run of frames. Its solves have the keys
 * that the whole series will ask for, and whatever is missing is then solved there. */
#include "app/commands/pipeline.h"
#include "app/run/compute.h"
#include "app/store/journal.h"

typedef struct frame_range {
    topotip_source whole;
    size_t first, count, reference;
} frame_range;

static topotip_status load(const void *context, size_t number, topotip_prepared **frame,
                           topotip_error *error) {
    const frame_range *e = context;
    const size_t place = number - (e->reference < e->first);
    return e->whole.load(e->whole.context, place < e->count ? e->first + place : e->reference,
                         frame, error);
}

static topotip_status discard(void *context, const topotip_row *row, topotip_error *error) {
    (void)context, (void)row, (void)error;
    return TOPOTIP_OK;
}

static topotip_status solve_range(const group_results *result, const run_request *request,
                                  size_t part, size_t parts, const topotip_memo *memo,
                                  topotip_error *error) {
    const size_t frames = result->group.frame_count, first = part * frames / parts,
                 end = (part + 1) * frames / parts;
    if (first == end || request->schedule.keyframes > 0)
        return TOPOTIP_OK;
    const frame_range e = {source_of(&result->group), first,
                           end - first + (request->schedule.steps > 0 && end < frames),
                           result->reference};
    const bool apart = e.reference < first || e.reference >= first + e.count;
    topotip_schedule schedule = {.steps = request->schedule.steps, .sink = discard, .memo = memo};
    schedule.reference = !apart ? e.reference - first : e.reference < first ? 0 : e.count;
    topotip_series *series = NULL;
    const topotip_status status = topotip_series_run((topotip_source){e.count + apart, load, &e},
                                                     &schedule, &request->settings, &series, error);
    topotip_series_free(series);
    return status;
}

topotip_status solve_part(const input_series *input, const run_request *request, size_t part,
                          size_t parts, topotip_error *error) {
    run_results run = {.input = input, .request = *request};
    journal j = {0};
    topotip_status status = check_groups(&run, error);
    if (status == TOPOTIP_OK)
        status = status_of(open_journal(request->output, (const char *[]){NULL, NULL},
                                        request->output, &j, error));
    for (size_t g = 0; g < run.group_count && status == TOPOTIP_OK && part < parts; g++)
        status = solve_range(&run.groups[g], &run.request, part, parts, &j.memo, error);
    close_journal(&j);
    free_results(&run);
    return status;
}
