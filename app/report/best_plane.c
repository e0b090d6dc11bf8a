#include "app/report/best_plane.h"

#include <math.h>

enum { TRIED_DRIVERS = 4, MOST_TRIED = TRIED_DRIVERS + MOST_PRINCIPAL_AXES };
enum { MOST_COMPARED = 1000, BINS = 5 };

/* How much better a later plane must be, since the earlier ones are easier to read. */
static const double MARGIN = 1.15;

/* The leading drivers, and then the principal axes. A box in space is seen along its own. */
static size_t list_axes(const group_view *view, const stored_event *event, size_t *axes) {
    const bool is_boxed = view->results.boxes.rows > 0;
    size_t count = 0;
    if (is_boxed && view->results.dimension == SPACE_AXES) {
        for (; count < SPACE_AXES; count++)
            axes[count] = count;
        return count;
    }
    driver drivers[MOST_DRIVERS];
    const size_t driver_count = leading_drivers(view, event, drivers);
    for (size_t i = 0; i < driver_count && count < TRIED_DRIVERS; i++)
        if (!is_boxed || drivers[i].coordinate < MOST_COLUMN_AXES) /* the rest are not wrapped */
            axes[count++] = view->principal_count + drivers[i].coordinate;
    for (size_t axis = 0; axis < view->principal_count; axis++)
        axes[count++] = axis;
    return count;
}

/* From the frame's first point and in deaths of the loop, so that its square is of a usual size. */
static double scaled_position(const group_view *view, const scored_frame *scored, size_t point,
                              size_t axis) {
    return (position(view, &scored->frame, point, axis) - position(view, &scored->frame, 0, axis)) /
           scored->frame.stored.bars[scored->cycle].death;
}

/* The room that the event's own loop takes in the plane, from its points' covariance. */
static double loop_area(const group_view *view, const scored_frame *scored, const size_t axes[2]) {
    const stored_frame *frame = &scored->frame.stored;
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < 2 * frame->edge_count; i++) {
        if (frame->edges[i / 2].cycle != scored->cycle)
            continue;
        const double a = scaled_position(view, scored, frame->edges[i / 2].ends[i % 2], axes[0]);
        const double b = scaled_position(view, scored, frame->edges[i / 2].ends[i % 2], axes[1]);
        n++;
        x += a;
        y += b;
        xx += a * a;
        xy += a * b;
        yy += b * b;
    }
    if (n == 0)
        return 0;
    return sqrt(fmax((xx - x * x / n) * (yy - y * y / n) - pow(xy - x * y / n, 2), 0)) / n;
}

typedef struct histogram {
    double counts[BINS * BINS], total;
} histogram;

/* The squared Hellinger distance, from 0 for alike to 1 for apart. */
static double separation(const histogram *a, const histogram *b) {
    double shared = 0;
    for (size_t i = 0; i < BINS * BINS; i++)
        shared += sqrt(a->counts[i] * b->counts[i]);
    return a->total > 0 && b->total > 0 ? 1 - shared / sqrt(a->total * b->total) : 0;
}

static size_t step_through(const scored_frame *scored) {
    return 1 + scored->frame.stored.point_count / MOST_COMPARED;
}

static void count_point(histogram *h, size_t bin) {
    h->counts[bin]++;
    h->total++;
}

static size_t bin_of(double value, range extent) {
    return (size_t)fmin(fmax(BINS * (value - extent.low) / (extent.high - extent.low), 0),
                        BINS - 1);
}

/* How unlike the frames are in the plane, and their significant points and the rest. */
static double contrast(const group_view *view, const scored_frame frames[SIDES],
                       const size_t axes[2]) {
    range extents[2] = {EMPTY_RANGE, EMPTY_RANGE};
    for (const scored_frame *f = frames; f < frames + SIDES; f++)
        for (size_t i = 0; i < f->frame.stored.point_count; i += step_through(f))
            for (size_t k = 0; k < 2; k++)
                include(&extents[k], position(view, &f->frame, i, axes[k]));
    const size_t brighter =
        frames[AFTER].significant_count >= frames[BEFORE].significant_count ? AFTER : BEFORE;
    histogram all[SIDES] = {0}, lit = {0}, unlit = {0};
    for (size_t side = 0; side < SIDES; side++) {
        const scored_frame *f = &frames[side];
        for (size_t i = 0; i < f->frame.stored.point_count; i += step_through(f)) {
            const size_t bin = BINS * bin_of(position(view, &f->frame, i, axes[0]), extents[0]) +
                               bin_of(position(view, &f->frame, i, axes[1]), extents[1]);
            count_point(&all[side], bin);
            if (side == brighter)
                count_point(f->scores[i].is_significant ? &lit : &unlit, bin);
        }
    }
    return separation(&all[BEFORE], &all[AFTER]) + separation(&lit, &unlit);
}

/* A loop that is wrapped lies in pieces, so its spread says nothing. */
static double merit_of(const group_view *view, const scored_frame frames[SIDES],
                       const size_t axes[2]) {
    for (const scored_frame *f = frames; f < frames + SIDES; f++)
        if (f->cycle < f->frame.stored.bar_count && view->results.boxes.rows == 0)
            return loop_area(view, f, axes);
    return contrast(view, frames, axes);
}

void choose_plane(const group_view *view, const stored_event *event,
                  const scored_frame frames[SIDES], size_t axes[2]) {
    axes[0] = 0;
    axes[1] = 1;
    if (view->results.dimension <= 2 || is_set(view, "distances"))
        return;
    size_t tried[MOST_TRIED];
    const size_t count = list_axes(view, event, tried);
    double best = -1;
    for (size_t j = 1; j < count; j++)
        for (size_t i = 0; i < j; i++) {
            /* A principal axis may nearly repeat a coordinate. */
            if ((tried[i] < view->principal_count) != (tried[j] < view->principal_count))
                continue;
            const double merit = merit_of(view, frames, (const size_t[]){tried[i], tried[j]});
            if (merit > MARGIN * best) {
                best = merit;
                axes[0] = tried[i];
                axes[1] = tried[j];
            }
        }
}
