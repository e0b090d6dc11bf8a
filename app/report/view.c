#include "app/report/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/compare.h"
#include "topotip/cloud.h"

/* The principal axes are those of a sample, which is smaller in many dimensions. */
enum { MOST_SAMPLED = 10000, LEAST_SAMPLED = 100, SAMPLED_VALUES = 200000 };

void include(range *r, double value) {
    *r = (range){fmin(r->low, value), fmax(r->high, value)};
}

void include_corners(range *r, const periodic_cell *cell, size_t axis) {
    for (size_t corner = 0; axis < cell->size && axis < SPACE_AXES && corner < CELL_CORNERS;
         corner++)
        include(r, corner_position(cell, corner, axis));
}

static bool load_shown(const group_view *view, size_t number, shown_frame *frame,
                       topotip_error *error) {
    if (!load_stored_frame(&view->results, number, &frame->stored, error)) {
        frame->stored.points = NULL;
        return false;
    }
    wrap_frame(&view->results, number, &frame->stored, &frame->cell);
    return true;
}

bool load_view_frame(const group_view *view, size_t number, shown_frame *frame) {
    return load_shown(view, number, frame, view->load_failure);
}

void free_shown(shown_frame *frame) {
    free(frame->stored.points);
}

static const double *coordinates_of(const group_view *view, const stored_frame *frame,
                                    size_t point) {
    return frame->points + point * (view->results.dimension + POINT_EXTRAS);
}

double field_at(const group_view *view, const shown_frame *frame, size_t point) {
    return coordinates_of(view, &frame->stored, point)[view->results.dimension + POINT_FIELD];
}

double cluster_at(const group_view *view, const shown_frame *frame, size_t point) {
    return coordinates_of(view, &frame->stored, point)[view->results.dimension + POINT_CLUSTER];
}

bool cut_edge(const group_view *view, const shown_frame *frame, const stored_edge *edge,
              double cuts[2][MOST_COLUMN_AXES]) {
    const double *const ends[] = {coordinates_of(view, &frame->stored, edge->ends[0]),
                                  coordinates_of(view, &frame->stored, edge->ends[1])};
    return cut_at_faces(&frame->cell, ends, cuts);
}

double position(const group_view *view, const shown_frame *frame, size_t number, size_t axis) {
    const double *point = coordinates_of(view, &frame->stored, number);
    if (axis >= view->principal_count + view->results.dimension)
        return 0;
    if (axis >= view->principal_count)
        return point[axis - view->principal_count];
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
    return coordinate_name(view, axis - view->principal_count);
}

const char *coordinate_name(const group_view *view, size_t coordinate) {
    const json_t *names =
        json_object_get(json_object_get(view->results.record, "columns"), "coordinates");
    const char *name = json_string_value(json_array_get(names, coordinate));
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

const json_t *setting_of(const group_view *view, const char *name) {
    return json_object_get(json_object_get(view->results.record, "settings"), name);
}

bool is_set(const group_view *view, const char *flag) {
    return json_is_true(setting_of(view, flag));
}

bool is_track_of_event(const group_view *view, double track) {
    for (size_t row = 0; row < view->results.events.rows; row++)
        if (view->results.located[row].track == track)
            return true;
    return false;
}

size_t leading_drivers(const group_view *view, const stored_event *event,
                       driver drivers[MOST_DRIVERS]) {
    const stored_table rows = rows_at(&view->results.drivers, (double)event->number);
    size_t count = 0;
    for (size_t k = 0; k < rows.rows && k < view->results.dimension; k++) {
        const driver next = {.coordinate = k, .share = number_at(&rows, k, DRIVER_SHARE)};
        size_t place = count < MOST_DRIVERS ? count++ : MOST_DRIVERS;
        for (; place > 0 && drivers[place - 1].share < next.share; place--)
            if (place < MOST_DRIVERS)
                drivers[place] = drivers[place - 1];
        if (place < MOST_DRIVERS)
            drivers[place] = next;
    }
    return count;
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
static double include_frame(group_view *view, const shown_frame *frame) {
    double sum = 0;
    for (size_t point = 0; point < frame->stored.point_count; point++) {
        for (size_t axis = 0; axis < view->axis_count; axis++)
            include(&view->extents[axis], position(view, frame, point, axis));
        view->has_clusters = view->has_clusters || !isnan(cluster_at(view, frame, point));
        sum += field_at(view, frame, point);
    }
    for (size_t axis = 0; axis < view->axis_count; axis++)
        include_corners(&view->extents[axis], &frame->cell, axis);
    for (size_t bar = 0; bar < frame->stored.bar_count; bar++)
        include(&view->deaths, frame->stored.bars[bar].death);
    return sum;
}

/* The values are far from 0, which the diagonal is near, and one odd frame has a row of its own. So
 * the scale leaves out the diagonal, and a twentieth of the rest at each end. */
static bool find_pair_scale(group_view *view, topotip_error *error) {
    const size_t side = view->results.paired;
    double *values = calloc(side * side, sizeof *values);
    if (!values)
        return OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < side * side; i++)
        if (i / side != i % side || side == 1)
            values[count++] = view->results.pairs[i];
    qsort(values, count, sizeof *values, ascending);
    view->pair_scale = (range){values[count / 20], values[count - 1 - count / 20]};
    if (view->pair_scale.low == view->pair_scale.high)
        view->pair_scale.low = 0;
    free(values);
    return true;
}

static bool may_show_field(const stored_results *results, size_t frame) {
    return results->events.rows == 0 || frame == results->located->frames[BEFORE] ||
           frame == results->located->frames[AFTER];
}

static bool make_view(const stored_results *results, group_view *view, topotip_error *error) {
    view->results = *results;
    const size_t d = view->results.dimension;
    view->principal_count =
        d > 2 && results->boxes.rows == 0 && !is_set(view, "distances") ? MOST_PRINCIPAL_AXES : 0;
    view->axis_count = view->principal_count + (d < MOST_COLUMN_AXES ? d : MOST_COLUMN_AXES);
    for (size_t number = 0; number < results->curves.rows; number++) {
        view->point_count += results->frames[number].point_count;
        view->edge_count += results->frames[number].edge_count;
    }
    if (view->principal_count > 0 && !find_principal_axes(view, error))
        return false;
    for (size_t axis = 0; axis < view->axis_count; axis++)
        view->extents[axis] = EMPTY_RANGE;
    double most = -1;
    for (size_t number = 0; number < results->curves.rows; number++) {
        shown_frame frame;
        if (!load_shown(view, number, &frame, error))
            return false;
        const double field = include_frame(view, &frame);
        free_shown(&frame);
        if (field > most && may_show_field(results, number)) {
            view->field_frame = number;
            most = field;
        }
    }
    return !results->pairs || find_pair_scale(view, error);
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

bool has_changed_more(const group_view *view, const group_view *other) {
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
