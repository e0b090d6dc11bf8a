#include "app/run/locations.h"

#include <stdlib.h>

/* The significant point with the highest score, of which there is one. */
static size_t find_peak(const topotip_changed_frame *frame, size_t count) {
    size_t peak = 0;
    while (!frame->significant[peak])
        peak++;
    for (size_t i = peak; i < count; i++)
        if (frame->significant[i] && frame->scores[i] > frame->scores[peak])
            peak = i;
    return peak;
}

/* In the frame that has more significant points. */
static bool note_peak(const group_results *result, located_event *located, topotip_error *error) {
    const topotip_changed_frame *frame = &located->location->after;
    if (located->location->before.significant_count > frame->significant_count)
        frame = &located->location->before;
    if (frame->significant_count == 0)
        return true;
    const topotip_row *row = &result->series->rows[frame->row];
    topotip_prepared *prepared;
    located->peak_row = frame->row;
    const bool ok =
        load_prepared(&result->group, row->frame, &prepared, error) &&
        load_place(&result->group, row->frame, prepared->rows[find_peak(frame, row->points)],
                   PLACE_COORDINATES, located->peak, error);
    topotip_prepared_free(prepared);
    return ok;
}

bool locate_events(const topotip_schedule *schedule, const topotip_settings *settings,
                   group_results *result, topotip_error *error) {
    const size_t count = result->findings->event_count;
    result->locations = calloc(count + 1, sizeof *result->locations);
    if (!result->locations)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (topotip_locate_event(result->series, source_of(&result->group), schedule, settings,
                                 result->findings, i, &result->locations[i].location,
                                 error) != TOPOTIP_OK ||
            !note_peak(result, &result->locations[i], error))
            return false;
    return true;
}

void free_locations(group_results *result) {
    for (size_t i = 0; result->locations && i < result->findings->event_count; i++)
        topotip_location_free(result->locations[i].location);
    free(result->locations);
}
