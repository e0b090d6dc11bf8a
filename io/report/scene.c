#include "io/report/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "topotip/cloud.h"

enum { SAMPLED_POINTS = 20000 };

void include(range *r, double value) {
    *r = (range){fmin(r->low, value), fmax(r->high, value)};
}

static const double *coordinates_of(const scene *s, size_t row) {
    return s->results.points.numbers + row * s->results.points.columns + POINT_COORDINATES;
}

double position(const scene *s, size_t row, size_t axis) {
    const double *point = coordinates_of(s, row);
    if (axis >= s->principal_count)
        return axis < s->axis_count ? point[axis - s->principal_count] : 0;
    double sum = 0;
    for (size_t k = 0; k < s->results.dimension; k++)
        sum += s->principal[axis * s->results.dimension + k] * point[k];
    return sum;
}

const char *axis_name(const scene *s, size_t axis) {
    static const char *const principal[] = {"principal axis 1", "principal axis 2",
                                            "principal axis 3"};
    if (axis < s->principal_count)
        return principal[axis];
    const json_t *names =
        json_object_get(json_object_get(s->results.record, "columns"), "coordinates");
    const char *name = json_string_value(json_array_get(names, axis - s->principal_count));
    return name ? name : "";
}

const char *time_name(const scene *s) {
    const char *name =
        json_string_value(json_object_get(json_object_get(s->results.record, "columns"), "time"));
    return name ? name : "file";
}

/* One set for the whole series, so that the picture holds still. */
static bool find_principal_axes(scene *s, topotip_error *error) {
    const size_t d = s->results.dimension, rows = s->results.points.rows;
    const size_t count = rows < SAMPLED_POINTS ? rows : SAMPLED_POINTS;
    double *sample = calloc(count, d * sizeof *sample);
    s->principal = calloc(s->principal_count, d * sizeof *sample);
    bool ok = (sample && s->principal) || OUT_OF_MEMORY(error);
    for (size_t i = 0; ok && i < count; i++)
        memcpy(sample + i * d, coordinates_of(s, i * rows / count), d * sizeof *sample);
    ok = ok && topotip_principal_axes(
                   (topotip_cloud){.coordinates = sample, .count = count, .dimension = d},
                   s->principal_count, s->principal, error) == TOPOTIP_OK;
    free(sample);
    return ok;
}

static bool set_scene(const stored_results *results, scene *s, topotip_error *error) {
    s->results = *results;
    const size_t d = s->results.dimension;
    s->principal_count = d > 2 ? MOST_PRINCIPAL_AXES : 0;
    s->axis_count = s->principal_count + (d < MOST_COLUMN_AXES ? d : MOST_COLUMN_AXES);
    if (s->principal_count > 0 && !find_principal_axes(s, error))
        return false;
    for (size_t axis = 0; axis < s->axis_count; axis++) {
        s->extents[axis] = EMPTY_RANGE;
        for (size_t row = 0; row < s->results.points.rows; row++)
            include(&s->extents[axis], position(s, row, axis));
    }
    for (size_t row = 0; row < s->results.points.rows; row++)
        include(&s->field, number_at(&s->results.points, row, s->results.field_column));
    return true;
}

static double least_p_value(const scene *s) {
    return s->results.events.rows > 0 ? number_at(&s->results.events, 0, EVENT_P_VALUE) : 1;
}

bool open_album(const char *path, album *a, topotip_error *error) {
    *a = (album){0};
    if (!open_folder(path, &a->folder, error))
        return false;
    a->lead = a->scenes = calloc(a->folder.group_count, sizeof *a->scenes);
    if (!a->scenes)
        return OUT_OF_MEMORY(error);
    for (size_t g = 0; g < a->folder.group_count; g++) {
        if (!set_scene(&a->folder.groups[g], &a->scenes[g], error))
            return false;
        a->lead = least_p_value(&a->scenes[g]) < least_p_value(a->lead) ? &a->scenes[g] : a->lead;
    }
    return true;
}

void close_album(album *a) {
    for (size_t g = 0; a->scenes && g < a->folder.group_count; g++)
        free(a->scenes[g].principal);
    free(a->scenes);
    close_folder(&a->folder);
}
