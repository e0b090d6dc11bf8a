#include "app/read/formats/npy.h"

#include <stdlib.h>
#include <strings.h>

#include "app/frames/frame_times.h"
#include "app/read/formats/formats.h"
#include "app/read/formats/numeric.h"
#include "topotip/series.h"

typedef struct array_sizes {
    size_t frames, points, coordinates;
} array_sizes;

static array_sizes sizes_of(const numpy_array *array) {
    const size_t *shape = array->shape;
    if (array->rank == 3)
        return (array_sizes){.frames = shape[0], .points = shape[1], .coordinates = shape[2]};
    return (array_sizes){
        .frames = 1, .points = shape[0], .coordinates = array->rank == 2 ? shape[1] : 1};
}

/* In Fortran's order a point's coordinates lie far apart, so the array is read whole. */
static bool read_whole(const numpy_array *array, const input_series *series, array_sizes sizes,
                       buffer *whole, topotip_error *error) {
    enum { STEP = 1 << 16 };
    const double count = (double)sizes.frames * (double)sizes.points * (double)sizes.coordinates;
    const double bytes = 2 * sizeof(double) * count; /* the buffer doubles as it grows */
    const size_t memory_limit = series->options->settings.memory_limit;
    const double limit = memory_limit > 0 ? (double)memory_limit : 1e15;
    if (bytes > limit)
        return TOO_LARGE(
            error,
            "%s is in Fortran's order, so it is read whole, in %.3g GB of memory, and %.3g "
            "GB is available; save it through numpy.ascontiguousarray",
            array->name, bytes / 1e9, limit / 1e9);
    for (size_t left = (size_t)count; left > 0;) { /* only what is really there takes memory */
        const size_t step = left < STEP ? left : STEP;
        if (!reserve(whole, step * sizeof(double), error) ||
            !read_array_values(array, (double *)(whole->data + whole->size), step, error))
            return false;
        whole->size += step * sizeof(double);
        left -= step;
    }
    return true;
}

/* `whole` has the array in Fortran's order, with the first axis fastest, or else is NULL. */
static bool read_point(const numpy_array *array, const double *whole, size_t frame, size_t point,
                       double *values, topotip_error *error) {
    const array_sizes sizes = sizes_of(array);
    if (!whole)
        return read_array_values(array, values, sizes.coordinates, error);
    for (size_t k = 0; k < sizes.coordinates; k++)
        values[k] = whole[frame + sizes.frames * (point + sizes.points * k)];
    return true;
}

/* Numbers the frame, unless it or its rows have times. */
static bool find_frame_time(const numpy_array *array, const array_times *times, size_t frame,
                            input_series *series, array_time *time, topotip_error *error) {
    if (!times || times->are_per_row) {
        *time = (array_time){.value = number_frame(series)};
        return true;
    }
    *time = times->items[frame];
    if (!isfinite(time->value))
        return BAD_INPUT(error, "%s: frame %zu has the time %g", array->name, frame, time->value);
    if (frame > 0 && time->value == times->items[frame - 1].value &&
        time->remainder != times->items[frame - 1].remainder)
        return reject_close_times(series, time->value, error);
    return check_new_time(series, time->value, array->name, error);
}

static bool find_row_time(const numpy_array *array, const array_times *times, size_t row,
                          const input_series *series, array_time *time, topotip_error *error) {
    if (!times || !times->are_per_row)
        return true;
    *time = times->items[row];
    if (isfinite(time->value))
        return true;
    time->value = NAN;
    return series->options->drop_missing ||
           BAD_INPUT(error, "%s, row %zu (from 0) has a missing time" DROP_MISSING_ADVICE,
                     array->name, row);
}

static bool collect_frames(const numpy_array *array, array_sizes sizes, const array_times *times,
                           numeric_rows *rows, topotip_error *error) {
    double *values = calloc(sizes.coordinates, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    buffer whole = {0};
    bool ok = !array->fortran || read_whole(array, rows->series, sizes, &whole, error);
    for (size_t frame = 0; ok && frame < sizes.frames; frame++) {
        array_time time;
        begin_numeric_frame(rows);
        ok = find_frame_time(array, times, frame, rows->series, &time, error);
        for (size_t point = 0; ok && point < sizes.points; point++)
            ok = read_point(array, (const double *)whole.data, frame, point, values, error) &&
                 find_row_time(array, times, point, rows->series, &time, error) &&
                 collect_numeric_row(rows, values, time, error);
    }
    free(values);
    free(whole.data);
    return ok;
}

/* "frame" asks for what an array's frames have anyway: their numbers. An archive's reader has taken
 * any other name of one of its arrays. */
static column_request columns_wanted(const command_options *options, const array_times *times) {
    column_request request = options->columns;
    if (times || (request.time && strcasecmp(request.time, "frame") == 0))
        request.time = NULL;
    return request;
}

bool collect_array(const numpy_array *array, const array_times *times, input_series *series,
                   topotip_error *error) {
    if (!check_numeric(array, error))
        return false;
    if (array->rank < 1 || array->rank > 3)
        return BAD_INPUT(error,
                         "%s has %zu axes, but must be frames x points x coordinates, or points x "
                         "coordinates",
                         array->name, array->rank);
    const array_sizes sizes = sizes_of(array);
    const column_request columns = columns_wanted(series->options, times);
    if (sizes.frames == 0 || sizes.points == 0 || sizes.coordinates == 0)
        return BAD_INPUT(error, "%s is an empty array", array->name);
    if (array->rank == 3 && (reads_signals(series->options) || columns.time))
        return BAD_INPUT(
            error, "%s has three axes, so its first is the time; %s is for an array of two",
            array->name, columns.time ? OPT("time=") : OPT("delay=") " or " OPT("window="));
    if (sizes.frames > TOPOTIP_MAX_ROWS)
        return TOO_LARGE(error, "%s has %zu frames, past the limit of %d; split the series",
                         array->name, sizes.frames, TOPOTIP_MAX_ROWS);
    const bool has_known_frames =
        !columns.time && !columns.groups && !(times && times->are_per_row);
    numeric_rows rows;
    const bool ok = open_numeric_rows(array->name, sizes.coordinates, columns,
                                      times ? times->name : NULL, series, &rows, error) &&
                    (!has_known_frames ||
                     check_frame_size(series, sizes.points, sizes.coordinates, true, error)) &&
                    collect_frames(array, sizes, times, &rows, error);
    close_numeric_rows(&rows);
    return ok;
}

bool read_npy(byte_source *source, input_series *series, topotip_error *error) {
    numpy_array array = {.name = source->path, .read = read_from_bytes, .source = source};
    return open_array(&array, error) && collect_array(&array, NULL, series, error);
}
