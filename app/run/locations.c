#include "app/run/locations.h"

#include <math.h>
#include <stdlib.h>

/* Points with the same neighbours have the same score, up to rounding. */
static const double SCORES_TIE_WITHIN = 1e-9;

static double highest_score(const topotip_changed_frame *frame, size_t count) {
    double highest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        if (frame->significant[i])
            highest = fmax(highest, frame->scores[i]);
    return highest;
}

static bool is_highest(const topotip_changed_frame *frame, size_t point, double highest) {
    return frame->significant[point] && frame->scores[point] >= highest - SCORES_TIE_WITHIN;
}

/* The significant point with the highest score, of which there is one. All of a small, separate
 * group can tie, and it is then the one nearest their centre. */
static size_t find_peak(const topotip_changed_frame *frame, topotip_cloud cloud) {
    const size_t axes = cloud.dimension < PLACE_COORDINATES ? cloud.dimension : PLACE_COORDINATES;
    const double highest = highest_score(frame, cloud.count);
    double sums[PLACE_COORDINATES] = {0}, tied = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        if (!is_highest(frame, i, highest))
            continue;
        for (size_t k = 0; k < axes; k++)
            sums[k] += cloud.coordinates[i * cloud.dimension + k];
        tied++;
    }
    size_t peak = SIZE_MAX;
    double nearest = INFINITY;
    for (size_t i = 0; i < cloud.count; i++) {
        if (!is_highest(frame, i, highest))
            continue;
        double distance = 0;
        for (size_t k = 0; k < axes; k++)
            distance = hypot(distance, cloud.coordinates[i * cloud.dimension + k] - sums[k] / tied);
        if (peak == SIZE_MAX || distance < nearest) {
            peak = i;
            nearest = distance;
        }
    }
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
    const bool ok = load_prepared(&result->group, row->frame, &prepared, error) &&
                    load_place(&result->group, row->frame,
                               prepared->rows[find_peak(frame, prepared->frame.cloud)],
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
