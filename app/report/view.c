#include "app/report/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "topotip/cloud.h"

/* The principal axes are those of a sample, which is smaller in many dimensions. */
enum { MOST_SAMPLED = 10000, LEAST_SAMPLED = 100, SAMPLED_VALUES = 200000 };

void include(range *r, double value) {
    *r = (range){fmin(r->low, value), fmax(r->high, value)};
}

static const double *coordinates_of(const group_view *s, const stored_frame *frame, size_t point) {
    return frame->points + point * (s->results.dimension + 1);
}

double field_at(const group_view *s, const stored_frame *frame, size_t point) {
    return coordinates_of(s, frame, point)[s->results.dimension];
}

double position(const group_view *s, const stored_frame *frame, size_t number, size_t axis) {
    const double *point = coordinates_of(s, frame, number);
    if (axis >= s->principal_count)
        return axis < s->axis_count ? point[axis - s->principal_count] : 0;
    double sum = 0;
    for (size_t k = 0; k < s->results.dimension; k++)
        sum += s->principal[axis * s->results.dimension + k] * point[k];
    return sum;
}

const char *axis_name(const group_view *s, size_t axis) {
    static const char *const principal[] = {"principal axis 1", "principal axis 2",
                                            "principal axis 3"};
    if (axis < s->principal_count)
        return principal[axis];
    const json_t *names =
        json_object_get(json_object_get(s->results.record, "columns"), "coordinates");
    const char *name = json_string_value(json_array_get(names, axis - s->principal_count));
    return name ? name : "";
}

const char *time_name(const group_view *s) {
    const json_t *columns = json_object_get(s->results.record, "columns");
    const char *name = json_string_value(json_object_get(columns, "time")),
               *unit = json_string_value(json_object_get(columns, "time_unit"));
    return name ? name : unit ? unit : "";
}

/* Every so many points, through all the frames. */
static bool draw_sample(const group_view *s, size_t count, double *sample) {
    const size_t d = s->results.dimension;
    for (size_t number = 0, passed = 0, taken = 0; taken < count; number++) {
        stored_frame frame;
        const bool loaded = load_stored_frame(&s->results, number, &frame);
        for (size_t point; loaded && taken < count &&
                           (point = taken * s->point_count / count - passed) < frame.point_count;)
            memcpy(sample + d * taken++, coordinates_of(s, &frame, point), d * sizeof *sample);
        passed += frame.point_count;
        free(frame.points);
        if (!loaded)
            return false;
    }
    return true;
}

/* One set for the whole series, so that the picture holds still. */
static bool find_principal_axes(group_view *s, topotip_error *error) {
    const size_t d = s->results.dimension;
    const size_t count =
        (size_t)fmin((double)s->point_count,
                     fmin(fmax(SAMPLED_VALUES / (double)d, LEAST_SAMPLED), MOST_SAMPLED));
    double *sample = calloc(count, d * sizeof *sample);
    s->principal = calloc(s->principal_count, d * sizeof *sample);
    const topotip_cloud cloud = {.coordinates = sample, .count = count, .dimension = d};
    const bool ok =
        ((sample && s->principal && draw_sample(s, count, sample)) || OUT_OF_MEMORY(error)) &&
        topotip_principal_axes(cloud, s->principal_count, s->principal, error) == TOPOTIP_OK;
    free(sample);
    return ok;
}

/* Returns the frame's summed field. */
static double take_in(group_view *s, const stored_frame *frame) {
    double sum = 0;
    for (size_t point = 0; point < frame->point_count; point++) {
        for (size_t axis = 0; axis < s->axis_count; axis++)
            include(&s->extents[axis], position(s, frame, point, axis));
        include(&s->field, field_at(s, frame, point));
        sum += field_at(s, frame, point);
    }
    for (size_t bar = 0; bar < frame->bar_count; bar++)
        include(&s->deaths, frame->bars[bar].death);
    return sum;
}

static bool make_view(const stored_results *results, group_view *s, topotip_error *error) {
    s->results = *results;
    const size_t d = s->results.dimension;
    s->principal_count = d > 2 ? MOST_PRINCIPAL_AXES : 0;
    s->axis_count = s->principal_count + (d < MOST_COLUMN_AXES ? d : MOST_COLUMN_AXES);
    for (size_t number = 0; number < results->curves.rows; number++) {
        s->point_count += results->frames[number].point_count;
        s->edge_count += results->frames[number].edge_count;
    }
    if (s->principal_count > 0 && !find_principal_axes(s, error))
        return false;
    for (size_t axis = 0; axis < s->axis_count; axis++)
        s->extents[axis] = EMPTY_RANGE;
    double most = 0;
    for (size_t number = 0; number < results->curves.rows; number++) {
        stored_frame frame;
        const bool loaded = load_stored_frame(results, number, &frame);
        const double field = loaded ? take_in(s, &frame) : 0;
        free(frame.points);
        if (!loaded)
            return OUT_OF_MEMORY(error);
        s->strongest = field > most ? number : s->strongest;
        most = fmax(field, most);
    }
    return true;
}

range range_over_groups(const report_data *a, size_t column) {
    range values = EMPTY_RANGE;
    for (size_t g = 0; g < a->folder.group_count; g++)
        for (size_t row = 0; row < a->views[g].results.curves.rows; row++)
            include(&values, number_at(&a->views[g].results.curves, row, column));
    return values;
}

static double last_geom(const group_view *s) {
    const stored_table *curves = &s->results.curves;
    return number_at(curves, curves->rows - 1, column_named(curves, "geom"));
}

static double least_p_value(const group_view *s) {
    return s->results.events.rows > 0 ? number_at(&s->results.events, 0, EVENT_P_VALUE) : 1;
}

bool open_report_data(const char *path, const volatile int *cancel, report_data *a,
                      topotip_error *error) {
    *a = (report_data){0};
    if (!open_folder(path, cancel, &a->folder, error))
        return false;
    a->lead = a->views = calloc(a->folder.group_count, sizeof *a->views);
    if (!a->views)
        return OUT_OF_MEMORY(error);
    for (size_t g = 0; g < a->folder.group_count; g++) {
        if (!make_view(&a->folder.groups[g], &a->views[g], error))
            return false;
        const group_view *s = &a->views[g];
        if (least_p_value(s) < least_p_value(a->lead) ||
            (least_p_value(s) == least_p_value(a->lead) && last_geom(s) > last_geom(a->lead)))
            a->lead = s;
    }
    return true;
}

void close_report_data(report_data *a) {
    for (size_t g = 0; a->views && g < a->folder.group_count; g++)
        free(a->views[g].principal);
    free(a->views);
    close_folder(&a->folder);
}
