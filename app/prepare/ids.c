#include "app/prepare/ids.h"

#include <stdlib.h>

#include "app/base/compare.h"
#include "app/base/escapes.h"
#include "app/frames/times.h"

typedef struct keyed_point {
    uint64_t id;
    size_t point;
} keyed_point;

static int by_id(const void *left, const void *right) {
    const keyed_point *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return compare_counts(a->point, b->point);
}

static bool reject_twins(const input_series *series, const input_frame *frame,
                         const loaded_frame *loaded, size_t first, size_t second,
                         topotip_error *error) {
    const char *id = loaded->labels[first];
    set_failure(error, TOPOTIP_BAD_INPUT,
                "two points at %s = %s have the same id, \"%.*s\"; remove one, or give them "
                "different ids",
                series->time_name ? series->time_name : unnamed_time(series),
                describe_time(series, frame->time).text, cut_length(id, 60), id);
    const char *source = series->sources.paths[frame->source];
    if (series->in_memory || line_of(loaded, first) == 0)
        locate_failure(error, "%s, rows %zu and %zu of a frame (from 0)", source,
                       loaded->numbers[first], loaded->numbers[second]);
    else
        locate_failure(error, "%s, line %zu and line %zu", source, line_of(loaded, first),
                       line_of(loaded, second));
    return false;
}

static bool check_frame(const input_series *series, const input_frame *frame,
                        const loaded_frame *loaded, topotip_error *error) {
    keyed_point *points = calloc(frame->count, sizeof *points);
    if (!points)
        return OUT_OF_MEMORY(error);
    for (size_t i = 0; i < frame->count; i++)
        points[i] = (keyed_point){loaded->ids[i], i};
    qsort(points, frame->count, sizeof *points, by_id);
    bool ok = true;
    for (size_t i = 1; ok && i < frame->count; i++)
        if (points[i].id == points[i - 1].id)
            ok = reject_twins(series, frame, loaded, points[i - 1].point, points[i].point, error);
    free(points);
    return ok;
}

bool check_ids(const input_series *series, topotip_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && series->id_name && i < series->store.frame_count; i++) {
        const input_frame *frame = series->store.frames[i];
        loaded_frame loaded;
        ok = load_labels(&series->store, frame, &loaded, error) &&
             check_not_cancelled(series->options->settings.cancel, error) &&
             check_frame(series, frame, &loaded, error);
        free_loaded(&loaded);
    }
    return ok;
}
