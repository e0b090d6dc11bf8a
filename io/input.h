/* From the user's files to frames. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include "io/paths.h"
#include "io/values.h"
#include "topotip/series.h"

typedef struct input_request {
    column_request columns;
    bool drop_missing;
} input_request;

/* A point as its table had it. */
typedef struct input_point {
    double time;
    size_t file, order; /* which file, and its place among all the rows read */
    size_t row;         /* its number within its frame, counting dropped rows too */
    char *id, *group;   /* NULL without such columns */
} input_point;

typedef struct input_series {
    path_list files;
    char *time_name; /* NULL where each file is a frame, timed 0, 1, 2... */
    char *id_name;   /* or NULL */
    char **coordinate_names;
    size_t dimension;
    bool grouped;
    time_kind kind;
    size_t spelling;       /* of the dates */
    size_t dropped;        /* rows with a missing value */
    size_t dropped_frames; /* frames that had no other rows */

    topotip_frame *frames; /* by group, and then in ascending time */
    size_t frame_count;
    input_point *points; /* frame after frame */
    double *coordinates;
    uint64_t *ids; /* hashes of the points' ids */
    size_t point_count;
} input_series;

/* Free the series on failure too. */
bool read_series(char *const *paths, size_t path_count, const input_request *request,
                 input_series *series, topotip_error *error);

/* As read_series, for a file that must hold one frame. */
bool read_cloud(char *path, const input_request *request, input_series *cloud,
                topotip_error *error);
void free_series(input_series *series);

/* The frames of one group, from `first_frame` on, as a view that must not be freed. Without groups
 * that is all of them. */
input_series group_from(const input_series *series, size_t first_frame);
size_t count_groups(const input_series *series);

/* Of a view; NULL without groups. */
const char *group_name(const input_series *group);

const input_point *points_of_frame(const input_series *series, size_t frame);

#endif
