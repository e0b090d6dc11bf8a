#include "io/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/labels.h"
#include "io/numbers.h"

static bool copy_name(const input_table *t, size_t column, char **name) {
    return column == NO_COLUMN || (*name = strdup(t->names[column])) != NULL;
}

static bool adopt_columns(const input_table *t, const column_roles *roles, input_series *series) {
    series->coordinate_names = calloc(roles->dimension, sizeof(char *));
    if (!series->coordinate_names)
        return false;
    series->dimension = roles->dimension;
    for (size_t k = 0; k < roles->dimension; k++)
        if (!copy_name(t, roles->coordinates[k], &series->coordinate_names[k]))
            return false;
    return copy_name(t, roles->time, &series->time_name) &&
           copy_name(t, roles->id, &series->id_name);
}

/* Puts a later file's coordinates in the first file's order. */
static bool agree_on_columns(const input_table *t, column_roles *roles, const input_series *series,
                             topotip_error *error) {
    bool same = roles->dimension == series->dimension &&
                (roles->time != NO_COLUMN) == (series->time_name != NULL);
    for (size_t k = 0; same && k < roles->dimension; k++) {
        size_t place = k;
        while (place < roles->dimension &&
               strcasecmp(t->names[roles->coordinates[place]], series->coordinate_names[k]) != 0)
            place++;
        same = place < roles->dimension;
        if (same) {
            const size_t column = roles->coordinates[place];
            roles->coordinates[place] = roles->coordinates[k];
            roles->coordinates[k] = column;
        }
    }
    return same ||
           FAIL(error, "%s has the columns %s, but %s has the coordinates %s and %s time column",
                t->path, list_names(t->names, t->width).text, series->files.paths[0],
                list_names(series->coordinate_names, series->dimension).text,
                series->time_name ? "a" : "no");
}

static bool is_distance_matrix(const double *entries, size_t rows, size_t columns) {
    bool spread = false;
    if (rows != columns || rows < 3)
        return false;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j <= i; j++) {
            const double entry = entries[i * rows + j],
                         mirrored = i == j ? 0 : entries[j * rows + i];
            if (!(fabs(entry - mirrored) <= 1e-9 * fabs(entry)))
                return false;
            spread |= entry != 0;
        }
    return spread;
}

static bool append_points(const table_values *values, size_t count, size_t file,
                          input_series *series) {
    const size_t first = series->point_count, row_bytes = series->dimension * sizeof(double);
    input_point *points = reallocarray(series->points, first + count, sizeof *points);
    series->points = points ? points : series->points;
    double *coordinates = reallocarray(series->coordinates, first + count, row_bytes);
    series->coordinates = coordinates ? coordinates : series->coordinates;
    if (!points || !coordinates)
        return false;
    memcpy(coordinates + first * series->dimension, values->coordinates, count * row_bytes);
    for (size_t i = 0; i < count; i++) {
        const double time = series->time_name ? values->times[i] : (double)file;
        points[first + i] = (input_point){.time = time, .file = file, .order = first + i};
    }
    series->point_count += count;
    series->kind = values->kind;
    series->spelling = values->spelling;
    return true;
}

/* Gives the last rows read their ids and groups. */
static bool read_labels(const input_table *t, const column_roles *roles, bool allow_missing,
                        input_series *series, topotip_error *error) {
    input_point *point = series->points + series->point_count - t->row_count;
    bool ok = true;
    for (size_t row = 0; ok && row < t->row_count; row++, point++)
        ok = (roles->id == NO_COLUMN ||
              read_label(t, row, &roles->id, 1, allow_missing, &point->id, error)) &&
             (roles->group_count == 0 || read_label(t, row, roles->groups, roles->group_count,
                                                    allow_missing, &point->group, error));
    return ok;
}

static bool read_file(size_t file, const input_request *request, input_series *series,
                      topotip_error *error) {
    input_table t;
    column_roles roles = {0};
    table_values values = {0};
    bool ok = read_table(series->files.paths[file], &t, error) &&
              choose_columns(&t, request->columns, &roles, error) &&
              (file == 0 ? adopt_columns(&t, &roles, series) || OUT_OF_MEMORY(error)
                         : agree_on_columns(&t, &roles, series, error)) &&
              read_values(&t, &roles, request->drop_missing, &values, error);
    if (ok && !request->columns.coordinates && !series->time_name &&
        is_distance_matrix(values.coordinates, t.row_count, roles.dimension))
        ok = FAIL(error,
                  "%s is square and symmetric with a zero diagonal, so it seems to hold distances "
                  "and not points. This version has no --distances; give coordinates, or name the "
                  "columns with --columns if these are",
                  t.path);
    ok = ok && (append_points(&values, t.row_count, file, series) || OUT_OF_MEMORY(error));
    ok = ok && read_labels(&t, &roles, request->drop_missing, series, error);
    free_values(&values);
    free(roles.coordinates);
    free_table(&t);
    return ok;
}

static int compare_groups(const input_point *a, const input_point *b) {
    return compare_naturally(a->group ? a->group : "", b->group ? b->group : "");
}

static bool in_one_frame(const input_point *a, const input_point *b) {
    return a->time == b->time && compare_groups(a, b) == 0;
}

/* Rows without a time go last in their group. */
static int by_frame(const void *left, const void *right) {
    const input_point *a = left, *b = right;
    const double x = isnan(a->time) ? INFINITY : a->time, y = isnan(b->time) ? INFINITY : b->time;
    const int groups = compare_groups(a, b);
    return groups   ? groups
           : x != y ? (x > y) - (x < y)
                    : (a->order > b->order) - (a->order < b->order);
}

static bool is_complete(const input_series *series, const input_point *point) {
    for (size_t k = 0; k < series->dimension; k++)
        if (isnan(series->coordinates[point->order * series->dimension + k]))
            return false;
    return !isnan(point->time) && (point->id || !series->id_name) &&
           (point->group || !series->grouped);
}

static bool number_rows(input_series *series, topotip_error *error) {
    for (input_point *point = series->points + 1; point < series->points + series->point_count;
         point++) {
        if (!in_one_frame(point, point - 1))
            continue;
        point->row = point[-1].row + 1;
        if (point->file != point[-1].file)
            return FAIL(error, "%s and %s both have rows at %s = %s",
                        series->files.paths[point[-1].file], series->files.paths[point->file],
                        series->time_name, format_number(point->time).text);
    }
    return true;
}

/* Moves the complete points into `sorted`, and makes a frame of each time. */
static void gather_frames(input_series *series, double *sorted) {
    const size_t d = series->dimension, read = series->point_count;
    series->point_count = 0;
    for (size_t i = 0; i < read; i++) {
        const input_point point = series->points[i];
        series->dropped_frames +=
            point.row == 0 && !isnan(point.time) && (point.group || !series->grouped);
        if (!is_complete(series, &point)) {
            free(point.id);
            free(point.group);
            continue;
        }
        uint64_t *id = point.id ? &series->ids[series->point_count] : NULL;
        if (id)
            *id = hash_label(point.id);
        double *place = sorted + series->point_count * d;
        memcpy(place, series->coordinates + point.order * d, d * sizeof(double));
        if (series->frame_count == 0 ||
            !in_one_frame(&point, &series->points[series->point_count - 1]))
            series->frames[series->frame_count++] =
                (topotip_frame){point.time, {.coordinates = place, .dimension = d}, id};
        series->frames[series->frame_count - 1].cloud.count++;
        series->points[series->point_count++] = point;
    }
    series->dropped_frames -= series->frame_count;
    series->dropped = read - series->point_count;
    free(series->coordinates);
    series->coordinates = sorted;
}

bool read_series(char *const *paths, size_t path_count, const input_request *request,
                 input_series *series, topotip_error *error) {
    *series = (input_series){.grouped = request->columns.groups != NULL};
    if (!expand_paths(paths, path_count, &series->files, error))
        return false;
    for (size_t file = 0; file < series->files.count; file++)
        if (!read_file(file, request, series, error))
            return false;
    if (series->point_count == 0)
        return FAIL(error, "there is no input");
    qsort(series->points, series->point_count, sizeof *series->points, by_frame);
    if (!number_rows(series, error))
        return false;
    series->frames = calloc(series->point_count, sizeof *series->frames);
    series->ids = calloc(series->point_count, sizeof *series->ids);
    double *sorted = series->frames && series->ids
                         ? calloc(series->point_count, series->dimension * sizeof(double))
                         : NULL;
    if (!sorted)
        return OUT_OF_MEMORY(error);
    gather_frames(series, sorted);
    return series->frame_count > 0 || FAIL(error, "%s: every row has a missing value", paths[0]);
}

bool read_cloud(char *path, const input_request *request, input_series *cloud,
                topotip_error *error) {
    if (!read_series(&path, 1, request, cloud, error))
        return false;
    if (cloud->frame_count == 1)
        return true;
    if (!cloud->time_name)
        return FAIL(error, "%s holds %zu files, not one cloud; use `topotip run` for a series",
                    path, cloud->frame_count);
    return FAIL(error,
                "%s holds %zu frames by its column \"%s\", not one cloud; use `topotip run` for a "
                "series, or name that column in --columns if it is a coordinate",
                path, cloud->frame_count, cloud->time_name);
}

const input_point *points_of_frame(const input_series *series, size_t frame) {
    const size_t offset = (size_t)(series->frames[frame].cloud.coordinates - series->coordinates);
    return series->points + offset / series->dimension;
}

input_series group_from(const input_series *series, size_t first_frame) {
    input_series group = *series;
    group.frames += first_frame;
    group.frame_count = 1;
    while (first_frame + group.frame_count < series->frame_count &&
           compare_groups(points_of_frame(&group, 0), points_of_frame(&group, group.frame_count)) ==
               0)
        group.frame_count++;
    return group;
}

size_t count_groups(const input_series *series) {
    size_t count = 0;
    for (size_t first = 0; first < series->frame_count; count++)
        first += group_from(series, first).frame_count;
    return count;
}

const char *group_name(const input_series *group) {
    return points_of_frame(group, 0)->group;
}

void free_series(input_series *series) {
    for (size_t k = 0; k < series->dimension; k++)
        free(series->coordinate_names[k]);
    free(series->coordinate_names);
    free(series->time_name);
    free(series->id_name);
    for (size_t i = 0; i < series->point_count; i++) {
        free(series->points[i].id);
        free(series->points[i].group);
    }
    free(series->ids);
    free(series->frames);
    free(series->points);
    free(series->coordinates);
    free_paths(&series->files);
}
