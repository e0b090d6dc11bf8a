#include "app/frames/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/numbers.h"
#include "app/prepare/embedding.h"
#include "app/prepare/signals.h"
#include "app/read/formats/formats.h"

/* Writes up to `room` sides, and returns how many there are; 0 if the text is not such a list. */
static size_t parse_sides(const char *text, double *sides, size_t stride, size_t room) {
    size_t count = 0;
    for (char *end;; text = end + 1) {
        const double side = strtod(text, &end);
        if (end == text || !(side >= 0) || (*end && *end != ','))
            return 0;
        if (count < room)
            sides[count * stride] = isinf(side) ? 0 : side;
        count++;
        if (!*end)
            return count;
    }
}

static bool has_box(const input_request *request) {
    return request->box && strcasecmp(request->box, "none") != 0;
}

bool check_request(const input_request *r, topotip_error *error) {
    const bool signals = reads_signals(r), boxed = has_box(r);
    const struct {
        bool holds;
        const char *reason;
    } conflicts[] = {
        {r->distances && boxed, "--box wraps coordinates, and --distances gives none"},
        {r->distances && r->standardize,
         "--standardize rescales coordinates, and --distances gives none"},
        {r->distances && signals, "--delay and --window read signals, and not --distances"},
        {r->distances && r->drop_missing, "--drop-missing would leave a matrix of --distances "
                                          "without some of its rows; remove those "
                                          "items' rows and columns"},
        {boxed && r->standardize, "--standardize needs means, and points in a --box have none"},
        {signals && r->columns.id, "--id tracks points, and those of --delay and --window are "
                                   "samples; to tell signals apart, "
                                   "use --group"},
        {signals && r->columns.weights,
         "--weights are per row, and a point of --delay or --window is made from a run of rows"},
        {r->embed != NOT_EMBEDDED && (r->distances || boxed),
         "--embed needs coordinates in open space, without --distances or --box"},
        {r->landmarks > 0 && r->max_points > 0,
         "--landmarks and --max-points both thin large frames; give one of them"},
        {r->window == 1, "--window is 1, but a frame needs at least 2 points to have a shape"},
    };
    for (size_t i = 0; i < sizeof conflicts / sizeof *conflicts; i++)
        if (conflicts[i].holds)
            return FAIL(error, "%s", conflicts[i].reason);
    return !boxed || parse_sides(r->box, NULL, 0, 0) > 0 ||
           FAIL(error, "--box is \"%s\", but must be sides such as 10,10, with 0 for an open one",
                r->box);
}

static bool make_box(input_series *series, topotip_error *error) {
    const size_t d = series->axes.width;
    series->box = calloc(d, d * sizeof *series->box);
    if (!series->box)
        return OUT_OF_MEMORY(error);
    const size_t count = parse_sides(series->request->box, series->box, d + 1, d);
    for (size_t k = 1; k < d && count == 1; k++)
        series->box[k * (d + 1)] = series->box[0];
    return count == 1 || count == d ||
           FAIL(error, "--box has %zu sides, but the points have the %zu coordinates %s", count, d,
                list_names(series->axes.names, d).text);
}

static bool is_distance_matrix(const double *entries, size_t size) {
    bool spread = false;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++) {
            const double entry = entries[i * size + j],
                         mirrored = i == j ? 0 : entries[j * size + i];
            if (!(fabs(entry - mirrored) <= 1e-6 * fabs(entry) + 1e-12 * fabs(entries[1])))
                return false;
            spread |= entry != 0;
        }
    return spread;
}

static bool check_are_points(const input_series *series, topotip_error *error) {
    const input_frame *first = series->store.frames[0];
    if (series->request->columns.coordinates || first->count != first->width || first->count < 3)
        return true;
    loaded_frame loaded;
    const bool ok =
        load_frame(&series->store, first, &loaded, error) &&
        (!is_distance_matrix(loaded.values, first->count) ||
         FAIL(error,
              "%s is square and symmetric with a zero diagonal, so it seems to hold distances and "
              "not points. Add --distances, or name the columns with --columns if these are points",
              series->files.paths[first->file]));
    free_loaded(&loaded);
    return ok;
}

/* A distance matrix is shown by classical scaling. */
static bool name_axes(input_series *series, topotip_error *error) {
    static const char *const scaled[] = {"mds1", "mds2", "mds3"};
    return series->request->distances
               ? copy_names(&series->axes, scaled, sizeof scaled / sizeof *scaled, error)
               : copy_names(&series->axes, (const char *const *)series->chosen.names,
                            series->chosen.width, error);
}

static bool check_has_rows(const input_series *series, topotip_error *error) {
    return series->store.frame_count > 0 ||
           FAIL(error, "%s%s", series->files.paths[0],
                series->dropped > 0 ? ": every row has a missing value" : " has no points");
}

bool finish_series(input_series *series, topotip_error *error) {
    const input_request *request = series->request;
    if (!finish_store(&series->store, &series->dropped_frames, error) ||
        !check_has_rows(series, error))
        return false;
    if (!(reads_signals(request) ? embed_signals(series, error) && check_has_rows(series, error)
                                 : name_axes(series, error) &&
                                       (request->distances || check_are_points(series, error))))
        return false;
    series->frames_found = series->store.frame_count;
    if (request->every > 1 && request->window == 0)
        thin_store(&series->store, request->every);
    if (request->embed != NOT_EMBEDDED)
        return embed_frames(series, error);
    return !has_box(request) || make_box(series, error);
}

bool read_series(char *const *paths, size_t path_count, const input_request *request,
                 input_series *series, topotip_error *error) {
    *series = (input_series){.request = request};
    if (!expand_paths(paths, path_count, &series->files, error))
        return false;
    for (; series->file < series->files.count; series->file++)
        if (!read_any_format(series->files.paths[series->file], series, error))
            return false;
    series->file = 0;
    return finish_series(series, error);
}

bool read_cloud(char *path, const input_request *request, input_series *cloud,
                topotip_error *error) {
    if (!read_series(&path, 1, request, cloud, error))
        return false;
    const size_t frames = cloud->store.frame_count;
    if (frames == 1)
        return true;
    if (!cloud->time_name || strcmp(cloud->format, "table") != 0)
        return FAIL(error, "%s holds %zu %s, not one cloud; use `topotip run` for a series", path,
                    frames, cloud->files.count > 1 ? "files" : "frames");
    return FAIL(error,
                "%s holds %zu frames by its column \"%s\", not one cloud; use `topotip run` for a "
                "series, or name that column in --columns if it is a coordinate",
                path, frames, cloud->time_name);
}

size_t count_sampled(const input_series *series) {
    size_t count = 0;
    for (size_t i = 0; i < series->store.frame_count && series->request->max_points > 0; i++)
        count += series->store.frames[i]->count > series->request->max_points;
    return count;
}

void free_series(input_series *series) {
    free_names(&series->chosen);
    free_names(&series->axes);
    free(series->time_name);
    free(series->id_name);
    free(series->weight_name);
    free(series->box);
    free_store(&series->store);
    free_store(&series->announced_times);
    free_paths(&series->files);
}
