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

bool load_view_frame(const group_view *view, size_t number, stored_frame *frame) {
    return load_stored_frame(&view->results, number, frame, view->load_failure);
}

static const double *coordinates_of(const group_view *view, const stored_frame *frame,
                                    size_t point) {
    return frame->points + point * (view->results.dimension + 1);
}

double field_at(const group_view *view, const stored_frame *frame, size_t point) {
    return coordinates_of(view, frame, point)[view->results.dimension];
}

double position(const group_view *view, const stored_frame *frame, size_t number, size_t axis) {
    const double *point = coordinates_of(view, frame, number);
    if (axis >= view->principal_count)
        return axis < view->axis_count ? point[axis - view->principal_count] : 0;
    double sum = 0;
    for (size_t k = 0; k < view->results.dimension; k++)
        sum += view->principal[axis * view->results.dimension + k] * point[k];
    return sum;
}

const char *axis_name(const group_view *view, size_t axis) {
    static const char *const principal[] = {"principal axis 1", "principal axis 2",
                                            "principal axis 3"};
    if (axis < view->principal_count)
        return principal[axis];
    const json_t *names =
        json_object_get(json_object_get(view->results.record, "columns"), "coordinates");
    const char *name = json_string_value(json_array_get(names, axis - view->principal_count));
    return name ? name : "";
}

const char *time_name(const group_view *view) {
    const json_t *columns = json_object_get(view->results.record, "columns");
    const char *name = json_string_value(json_object_get(columns, "time"));
    const char *unit = json_string_value(json_object_get(columns, "time_unit"));
    if (name)
        return name;
    return unit ? unit : "";
}

/* Takes `count` points, evenly spaced through all the frames. */
static bool take_sample(const group_view *view, size_t count, double *sample,
                        topotip_error *error) {
    const size_t d = view->results.dimension;
    size_t taken = 0, passed = 0;
    for (size_t number = 0; taken < count; number++) {
        stored_frame frame;
        if (!load_stored_frame(&view->results, number, &frame, error))
            return false;
        for (; taken < count; taken++) {
            const size_t point = taken * view->point_count / count - passed;
            if (point >= frame.point_count)
                break;
            memcpy(sample + d * taken, coordinates_of(view, &frame, point), d * sizeof *sample);
        }
        passed += frame.point_count;
        free(frame.points);
    }
    return true;
}

/* One set for the whole series, so that the picture holds still. */
static bool find_principal_axes(group_view *view, topotip_error *error) {
    const size_t d = view->results.dimension;
    const size_t count =
        (size_t)fmin((double)view->point_count,
                     fmin(fmax(SAMPLED_VALUES / (double)d, LEAST_SAMPLED), MOST_SAMPLED));
    double *sample = calloc(count, d * sizeof *sample);
    view->principal = calloc(view->principal_count, d * sizeof *sample);
    if (!sample || !view->principal) {
        free(sample);
        return OUT_OF_MEMORY(error);
    }
    const topotip_cloud cloud = {.coordinates = sample, .count = count, .dimension = d};
    const bool ok =

        take_sample(view, count, sample, error) &&
        topotip_principal_axes(cloud, view->principal_count, view->principal, error) == TOPOTIP_OK;
    free(sample);
    return ok;
}

/* Grows the view's ranges to hold the frame, and returns the frame's summed field. */
static double include_frame(group_view *view, const stored_frame *frame) {
    double sum = 0;
    for (size_t point = 0; point < frame->point_count; point++) {
        for (size_t axis = 0; axis < view->axis_count; axis++)
            include(&view->extents[axis], position(view, frame, point, axis));
        include(&view->field, field_at(view, frame, point));
        sum += field_at(view, frame, point);
    }
    for (size_t bar = 0; bar < frame->bar_count; bar++)
        include(&view->deaths, frame->bars[bar].death);
    return sum;
}

static bool make_view(const stored_results *results, group_view *view, topotip_error *error) {
    view->results = *results;
    const size_t d = view->results.dimension;
    view->principal_count = d > 2 ? MOST_PRINCIPAL_AXES : 0;
    view->axis_count = view->principal_count + (d < MOST_COLUMN_AXES ? d : MOST_COLUMN_AXES);
    for (size_t number = 0; number < results->curves.rows; number++) {
        view->point_count += results->frames[number].point_count;
        view->edge_count += results->frames[number].edge_count;
    }
    if (view->principal_count > 0 && !find_principal_axes(view, error))
        return false;
    for (size_t axis = 0; axis < view->axis_count; axis++)
        view->extents[axis] = EMPTY_RANGE;
    double most = 0;
    for (size_t number = 0; number < results->curves.rows; number++) {
        stored_frame frame;
        if (!load_stored_frame(results, number, &frame, error))
            return false;
        const double field = include_frame(view, &frame);
        free(frame.points);
        if (field > most) {
            view->strongest = number;
            most = field;
        }
    }
    return true;
}

range range_over_groups(const report_data *report, size_t column) {
    range values = EMPTY_RANGE;
    for (size_t g = 0; g < report->folder.group_count; g++)
        for (size_t row = 0; row < report->views[g].results.curves.rows; row++)
            include(&values, number_at(&report->views[g].results.curves, row, column));
    return values;
}

static double last_geom(const group_view *view) {
    const stored_table *curves = &view->results.curves;
    return number_at(curves, curves->rows - 1, column_named(curves, "geom"));
}

static double least_p_value(const group_view *view) {
    return view->results.events.rows > 0 ? number_at(&view->results.events, 0, EVENT_P_VALUE) : 1;
}

/* By the surest event, and then by how far the last frame has moved. */
static bool has_changed_more(const group_view *view, const group_view *other) {
    if (least_p_value(view) != least_p_value(other))
        return least_p_value(view) < least_p_value(other);
    return last_geom(view) > last_geom(other);
}

bool open_report_data(const char *path, const volatile int *cancel, report_data *report,
                      topotip_error *error) {
    *report = (report_data){0};
    if (!open_folder(path, cancel, &report->folder, error))
        return false;
    report->lead = report->views = calloc(report->folder.group_count, sizeof *report->views);
    if (!report->views)
        return OUT_OF_MEMORY(error);
    for (size_t g = 0; g < report->folder.group_count; g++) {
        report->views[g].load_failure = &report->load_failure;
        if (!make_view(&report->folder.groups[g], &report->views[g], error))
            return false;
        if (has_changed_more(&report->views[g], report->lead))
            report->lead = &report->views[g];
    }
    return true;
}

void close_report_data(report_data *report) {
    for (size_t g = 0; report->views && g < report->folder.group_count; g++)
        free(report->views[g].principal);
    free(report->views);
    close_folder(&report->folder);
}
