#include "location/sides.h"

#include <math.h>

#include "base/numbers.h"
#include "events/curves.h"

/* In a long series neighbours are much alike, so the frames are spread over one part in so many. */
enum { PARTS_OF_A_SERIES = 8 };

/* A drift may fill the series, so a part in so many at each of its ends counts as beside it. */
enum { PARTS_OF_A_DRIFT = 4 };

/* A frame is typical of its side if its evidence is within this share of the change from its level.
 */
static const double TYPICAL = 0.25;

/* The frames that are evidence, with one side's direction of time made the rising one. */
typedef struct frame_list {
    const topotip_series *series;
    const topotip_row **rows;
    size_t count;
    bool backwards;
} frame_list;

static const topotip_row *row_at(const frame_list *frames, size_t place) {
    return frames->rows[frames->backwards ? frames->count - 1 - place : place];
}

static size_t place_of(const frame_list *frames, double time) {
    size_t place = 0;
    while (place + 1 < frames->count && frames->rows[place]->time < time)
        place++;
    return frames->backwards ? frames->count - 1 - place : place;
}

/* The last frame that an event has not touched, and the first that it has done with. */
typedef struct bounds {
    size_t last_old, first_new;
} bounds;

static bounds bounds_of(const frame_list *frames, const topotip_event *event) {
    const size_t earliest = place_of(frames, event->frame_before),
                 latest = place_of(frames, event->frame_after);
    return (bounds){tt_min(earliest, latest), tt_max(earliest, latest)};
}

static size_t slack_of(const topotip_event *event, bounds own) {
    return event->gradual ? (own.first_new - own.last_old) / PARTS_OF_A_DRIFT : 0;
}

/* From the end of the event to the start of the next. A drift that runs through it is no limit. */
static tt_span side_of(const frame_list *frames, const topotip_findings *findings,
                       const topotip_event *event) {
    const bounds own = bounds_of(frames, event);
    const size_t reach = tt_max(TT_POOLED_FRAMES, frames->count / PARTS_OF_A_SERIES);
    size_t end = tt_min(own.first_new + reach, frames->count);
    for (size_t i = 0; i < findings->event_count; i++) {
        const topotip_event *other = &findings->events[i];
        const bounds next = bounds_of(frames, other);
        const bool is_later =
            other->gradual ? next.last_old >= own.first_new : next.first_new > own.first_new;
        if (is_later)
            end = tt_min(end, tt_max(next.last_old + slack_of(other, next), own.first_new) + 1);
    }
    const size_t missing = TT_POOLED_FRAMES - tt_min(end - own.first_new, TT_POOLED_FRAMES);
    return (tt_span){own.first_new - (missing > 0 ? slack_of(event, own) : 0), end};
}

static double evidence_in(const topotip_series *series, const topotip_event *event,
                          const topotip_row *row) {
    return event->moment ? row->moments[event->moment - series->moments].value
                         : row->values[event->evidence];
}

/* The nearest typical frame, or else the most typical. The one at the very end of an event may be
 * odd, or may lack the feature that came. */
static size_t choose_shown(const frame_list *frames, const topotip_event *event, size_t end) {
    double level = frames->backwards ? event->before : event->after;
    double tolerance = TYPICAL * fabs(event->after - event->before);
    if (event->kind == TOPOTIP_TOPOLOGICAL) {
        level = (double)(frames->backwards ? event->features_before : event->features_after);
        tolerance = TYPICAL;
    }
    size_t best = bounds_of(frames, event).first_new;
    double least = INFINITY;
    for (size_t place = best; place < end && least > tolerance; place++) {
        const double gap = fabs(evidence_in(frames->series, event, row_at(frames, place)) - level);
        if (gap < least) {
            least = gap;
            best = place;
        }
    }
    return best;
}

static tt_side_rows choose_side(const frame_list *frames, const topotip_findings *findings,
                                const topotip_event *event) {
    const tt_span span = side_of(frames, findings, event);
    const size_t shown = choose_shown(frames, event, span.end), others = tt_length(span) - 1;
    tt_side_rows side = {{row_at(frames, shown)}, tt_min(1 + others, TT_POOLED_FRAMES)};
    for (size_t i = 1; i < side.count; i++) {
        const size_t place = span.start + (i - 1) * others / (side.count - 1);
        side.rows[i] = row_at(frames, place < shown ? place : place + 1);
    }
    return side;
}

topotip_status tt_choose_sides(const topotip_series *series, const topotip_findings *findings,
                               const topotip_event *event, tt_arena *arena, tt_side_rows *sides) {
    frame_list frames = {.series = series,
                         .rows = TT_NEW(arena, const topotip_row *, series->row_count)};
    if (!frames.rows)
        return TOPOTIP_NO_MEMORY;
    for (size_t i = 0; i < series->row_count; i++)
        if (tt_is_evidence(&series->rows[i]))
            frames.rows[frames.count++] = &series->rows[i];
    sides[TT_AFTER] = choose_side(&frames, findings, event);
    frames.backwards = true;
    sides[TT_BEFORE] = choose_side(&frames, findings, event);
    return TOPOTIP_OK;
}
