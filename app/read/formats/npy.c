/* From an array to rows. */
#include <stdlib.h>

#include "app/read/formats/array.h"
#include "app/read/formats/formats.h"
#include "app/read/formats/numeric.h"
#include "topotip/series.h"

/* In Fortran's order a point's coordinates lie far apart, so the array is read whole. */
static bool read_whole(const numpy_array *array, const input_series *series, const size_t sizes[3],
                       buffer *whole, topotip_error *error) {
    enum { STEP = 1 << 16 };
    const double count = (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
    const double limit = series->options->settings.memory_limit
                             ? (double)series->options->settings.memory_limit
                             : 1e15;
    if (16 * count > limit)
        return TOO_LARGE(
            error,
            "%s is in Fortran's order, so it is read whole, in %.3g GB of memory, and %.3g "
            "GB is available; save it through numpy.ascontiguousarray",
            array->name, 16 * count / 1e9, limit / 1e9);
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

static bool collect_frames(const numpy_array *array, const size_t sizes[3], const double *times,
                           numeric_rows *rows, topotip_error *error) {
    buffer whole = {0};
    double *values = calloc(sizes[2], sizeof *values);
    bool ok = (values || OUT_OF_MEMORY(error)) &&
              (!array->fortran || read_whole(array, rows->series, sizes, &whole, error));
    for (size_t frame = 0; ok && frame < sizes[0]; frame++) {
        ok = begin_numeric_frame(rows, times ? &times[frame] : NULL, error);
        for (size_t point = 0; ok && point < sizes[1]; point++) {
            for (size_t k = 0; whole.data && k < sizes[2]; k++)
                values[k] = ((const double *)whole.data)[frame + sizes[0] * (point + sizes[1] * k)];
            ok = (array->fortran || read_array_values(array, values, sizes[2], error)) &&
                 collect_numeric_row(rows, values, error);
        }
    }
    free(values);
    free(whole.data);
    return ok;
}

bool collect_array(const numpy_array *array, const double *times, const char *time_name,
                   input_series *series, topotip_error *error) {
    if (!check_numeric(array, error))
        return false;
    if (array->rank < 1 || array->rank > 3)
        return BAD_INPUT(error,
                         "%s has %zu axes, but must be frames x points x coordinates, or points x "
                         "coordinates",
                         array->name, array->rank);
    const size_t first = array->rank == 3;
    const size_t sizes[] = {first ? array->shape[0] : 1, array->shape[first],
                            array->rank > 1 ? array->shape[first + 1] : 1};
    if (!sizes[0] || !sizes[1] || !sizes[2])
        return BAD_INPUT(error, "%s is an empty array", array->name);
    if (first && (reads_signals(series->options) || series->options->columns.time))
        return BAD_INPUT(
            error, "%s has three axes, so its first is the time; %s is for an array of two",
            array->name,
            series->options->columns.time ? OPT("time=") : OPT("delay=") " or " OPT("window="));
    if (sizes[0] > TOPOTIP_MAX_ROWS)
        return TOO_LARGE(error, "%s has %zu frames, past the limit of %d; split the series",
                         array->name, sizes[0], TOPOTIP_MAX_ROWS);
    numeric_rows rows;
    const bool ok =
        open_numeric_rows(array->name, NULL, sizes[2], time_name, series, &rows, error) &&
        (series->options->columns.time || series->options->columns.groups ||
         check_frame_size(series, sizes[1], sizes[2], true, error)) &&
        collect_frames(array, sizes, times, &rows, error);
    close_numeric_rows(&rows);
    return ok;
}

bool read_npy(byte_source *source, input_series *series, topotip_error *error) {
    numpy_array array = {.name = source->path, .read = read_from_bytes, .source = source};
    return open_array(&array, error) && collect_array(&array, NULL, NULL, series, error);
}
