#include "app/frames/frame_times.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "app/base/numbers.h"

bool check_new_time(input_series *series, double time, const char *place, topotip_error *error) {
    input_frame *frame;
    if (!find_frame(&series->announced_times, NULL, time, &frame, error))
        return false;
    if (frame->seen > 0)
        return BAD_INPUT(
            error,
            "%s: a second frame at %s = %s; remove one, or number the frames with " OPT(
                "time='frame'"),
            place, series->time_name, format_number(time).text);
    frame->seen++;
    return true;
}

/* An announced frame of a trajectory has its line in `piece`, and its place in the list of them in
 * `count`. Those of arrays have no line. */

/* Any other key, such as a temperature, may fall as well as rise. */
static bool is_clock(const char *name) {
    return strcasestr(name, "time") || strcasestr(name, "step") || strcasestr(name, "iter") ||
           strcasestr(name, "frame") || strcmp(name, "t") == 0 || strcmp(name, "i") == 0;
}

static const char *path_of(const input_series *series, const input_frame *frame) {
    return series->sources.paths[frame->source];
}

static bool in_one_trajectory(const input_frame *a, const input_frame *b) {
    return a->source == b->source && a->piece > 0 && b->piece > 0;
}

/* The frame before it in its file, or NULL. */
static const input_frame *frame_before(const frame_store *times, const input_frame *frame) {
    const input_frame *before = frame->count > 0 ? times->frames[frame->count - 1] : NULL;
    return before && in_one_trajectory(before, frame) ? before : NULL;
}

/* A restart begins with the frame that the run before it ended with, in that file or another. */
static bool may_be_repeated(const input_series *series, const input_frame *frame) {
    const frame_store *times = &series->announced_times;
    if (frame->piece == 0)
        return false;
    if (frame->count + 1 == times->frame_count)
        return true;
    return frame->source != series->source &&
           (!frame_before(times, frame) ||
            !in_one_trajectory(frame, times->frames[frame->count + 1]));
}

bool reject_second_frame(const input_series *series, const input_frame *first, size_t line,
                         topotip_error *error) {
    set_failure(error, TOPOTIP_BAD_INPUT, "%s, line %zu: a second frame at %s = %s",
                series->sources.paths[series->source], line, series->time_name,
                format_number(first->time).text);
    if (first->piece > 0)
        extend_failure(error, ", after that of %s, line %zu", path_of(series, first), first->piece);
    if (first->source != series->source)
        extend_failure(error, ". If each file has a part of the atoms, as one per processor does, "
                              "dump them all to one file");
    extend_failure(error, ". If the run started again, " NUMBER_FRAMES
                          "; if it repeats a stretch, remove one of the two");
    return false;
}

static bool reject_turn(const input_series *series, const input_frame *before,
                        const input_frame *frame, topotip_error *error) {
    set_failure(error, TOPOTIP_BAD_INPUT, "%s, line %zu: %s goes back to %s, from %s",
                path_of(series, frame), frame->piece, series->time_name,
                format_number(frame->time).text, format_number(before->time).text);
    if (before->source != frame->source)
        extend_failure(error, " in %s", path_of(series, before));
    extend_failure(error, ". If the run started again, " NUMBER_FRAMES);
    return false;
}

bool check_next_time(input_series *series, double time, size_t line, input_frame **announced,
                     topotip_error *error) {
    frame_store *times = &series->announced_times;
    if (!find_frame(times, NULL, time, announced, error))
        return false;
    input_frame *frame = *announced;
    if (frame->seen++ > 0)
        return may_be_repeated(series, frame) || reject_second_frame(series, frame, line, error);
    frame->source = series->source;
    frame->piece = line;
    frame->count = times->frame_count - 1;
    const input_frame *before = frame_before(times, frame);
    if (!before)
        return true;
    const input_frame *earlier = frame_before(times, before);
    const bool rises = time > before->time;
    const bool goes_on =
        earlier ? rises == (before->time > earlier->time) : rises || !is_clock(series->time_name);
    return goes_on || reject_turn(series, before, frame, error);
}

/* The frames at the ends of a file. */
typedef struct file_span {
    const input_frame *first, *last;
} file_span;

static double lowest(const file_span *span) {
    return fmin(span->first->time, span->last->time);
}

static double highest(const file_span *span) {
    return fmax(span->first->time, span->last->time);
}

static size_t find_spans(const frame_store *times, file_span *spans) {
    size_t count = 0;
    for (size_t i = 0; i < times->frame_count; i++) {
        const input_frame *frame = times->frames[i];
        if (frame->piece == 0)
            continue;
        if (!frame_before(times, frame))
            spans[count++].first = frame;
        spans[count - 1].last = frame;
    }
    return count;
}

/* By how much the number in `b` is above that in `a`, where the names differ in numbers alone; and
 * otherwise 0. So too for run1.10 and run1.2, which have no sure order. */
static double step_between_names(const char *a, const char *b) {
    double step = 0;
    for (const char *start = a; *a || *b;) {
        if (!isdigit((unsigned char)*a) || !isdigit((unsigned char)*b)) {
            if (*a++ != *b++)
                return 0;
            continue;
        }
        const bool is_fraction = a - start >= 2 && a[-1] == '.' && isdigit((unsigned char)a[-2]);
        char *after_a, *after_b;
        const double difference =
            (double)strtoull(b, &after_b, 10) - (double)strtoull(a, &after_a, 10);
        if (step == 0 && difference != 0 && is_fraction)
            return 0;
        step = step == 0 ? difference : step;
        a = after_a;
        b = after_b;
    }
    return step;
}

/* The times of numbered files go one way. A clock's may fall only if the numbers do not count the
 * files, as when T300 was written before T200. */
static bool check_numbered_files(const input_series *series, const file_span *spans, size_t count,
                                 topotip_error *error) {
    int direction = 0;
    for (size_t i = 1; i < count; i++) {
        const input_frame *before = spans[i - 1].last, *frame = spans[i].first;
        const double step = step_between_names(path_of(series, before), path_of(series, frame));
        const int way = step == 0 ? 0 : compare_numbers(frame->time, before->time);
        if (way * direction < 0 || (way < 0 && step == 1 && is_clock(series->time_name))) {
            reject_turn(series, before, frame, error);
            extend_failure(error, "; if the times are right, name the files in their order");
            return false;
        }
        direction = way;
    }
    return true;
}

static int by_lowest(const void *a, const void *b) {
    return compare_numbers(lowest(a), lowest(b));
}

static bool check_are_apart(const input_series *series, file_span *spans, size_t count,
                            topotip_error *error) {
    qsort(spans, count, sizeof *spans, by_lowest);
    for (size_t i = 1; i < count; i++) {
        const file_span *a = &spans[i - 1], *b = &spans[i];
        if (lowest(b) > highest(a))
            continue;
        if (a->first->source < b->first->source)
            return reject_turn(series, a->last, b->first, error);
        return reject_turn(series, b->last, a->first, error);
    }
    return true;
}

bool check_order_of_files(const input_series *series, topotip_error *error) {
    if (series->announced_times.frame_count == 0)
        return true;
    file_span *spans = calloc(series->sources.count, sizeof *spans);
    if (!spans)
        return OUT_OF_MEMORY(error);
    const size_t count = find_spans(&series->announced_times, spans);
    const bool ok = check_numbered_files(series, spans, count, error) &&
                    check_are_apart(series, spans, count, error);
    free(spans);
    return ok;
}
