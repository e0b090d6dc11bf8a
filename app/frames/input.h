/* From the user's files to frames. */
#ifndef APP_FRAMES_INPUT_H
#define APP_FRAMES_INPUT_H

#include "app/base/paths.h"
#include "app/frames/frame_store.h"
#include "app/read/table/values.h"

typedef enum embedding { NOT_EMBEDDED, JOINT_UMAP, SEPARATE_UMAP } embedding;

/* The counts are 0 where they were not given. */
typedef struct input_request {
    column_request columns;
    const char *array; /* the member of an NPZ file */
    const char *box;   /* its sides between commas, or "none" */
    size_t delay[2];   /* how many samples, and how far apart */
    size_t window, every, max_points, landmarks;
    size_t memory_limit, threads;
    const volatile int *cancel;
    uint64_t seed;
    embedding embed;
    bool drop_missing, distances, standardize;
} input_request;

typedef struct input_series {
    const input_request *request;
    path_list files;
    const char *format; /* of the first file, such as "table" */
    /* NULL where there is none. Without a time, frames are numbered as they come. */
    char *time_name, *id_name, *weight_name;
    const char *time_unit;    /* where the file gives one apart from the name; or NULL */
    column_list chosen;       /* the columns that were read as coordinates */
    column_list axes;         /* the coordinates of the points that are written */
    name_list unused_columns; /* the other columns */
    time_kind kind;
    size_t spelling;       /* of the dates */
    size_t dropped;        /* rows with a missing value */
    size_t dropped_frames; /* frames that had no other rows */
    size_t frames_found;   /* before --every */
    double *box;           /* from --box; it stands for the files' */
    frame_store store;

    size_t file;                 /* the one being read */
    frame_store announced_times; /* the times that frames have announced, without rows */
    size_t numbered;             /* how many frames have been numbered */
    input_frame *last;           /* that the last row went to */
} input_series;

static inline bool reads_signals(const input_request *request) {
    return request->delay[0] > 0 || request->window > 0;
}

/* Refuses options that contradict each other. */
bool check_request(const input_request *request, topotip_error *error);

/* The request must outlive the series. Free the series on failure too. */
bool read_series(char *const *paths, size_t path_count, const input_request *request,
                 input_series *series, topotip_error *error);

/* As read_series, for a file that must hold one frame. */
bool read_cloud(char *path, const input_request *request, input_series *cloud,
                topotip_error *error);

/* How many frames --max-points thins. */
size_t count_sampled(const input_series *series);

/* The last step of read_series, for rows that were collected in another way. */
bool finish_series(input_series *series, topotip_error *error);
void free_series(input_series *series);

#endif
